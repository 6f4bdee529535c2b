import { compileWasm } from "./compile.ts";
import { toolchain } from "./toolchain.ts";
await compileWasm(await toolchain());
