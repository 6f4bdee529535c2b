import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join, resolve } from "node:path";
import { announce, run } from "./shell.ts";
import type { Toolchain } from "./toolchain.ts";

async function cmake(tools: Toolchain, folder: string, configure: [string, ...string[]]): Promise<void> {
  const [command, ...args] = configure;
  args.push("-S", resolve("."), "-B", folder, "-G", "Ninja", "--log-level=WARNING", "-DDESCENT_WERROR=ON");
  args.push(`-DCMAKE_PREFIX_PATH=${tools.prefix}`);
  // Written last, so that an interrupted or outdated configuration is made afresh.
  const configured = join(folder, "configured-with");
  if (!existsSync(configured) || readFileSync(configured, "utf8") !== args.join("\n")) {
    rmSync(folder, { recursive: true, force: true });
    await run(command, args, { env: tools.env });
    writeFileSync(configured, args.join("\n"));
  }
  await run("cmake", ["--build", folder, "--parallel", String(availableParallelism())], { env: tools.env });
}

export async function compileWasm(tools: Toolchain): Promise<void> {
  announce(
    "Compiling the core to WebAssembly. The first time, Emscripten builds its own libraries too, for a minute or two.",
  );
  await cmake(tools, "build/wasm", ["emcmake", "cmake"]);
}

const sanitized = [
  "cmake",
  "-DCMAKE_CXX_COMPILER=clang++",
  "-DCMAKE_BUILD_TYPE=Debug",
  "-DDESCENT_SANITIZE=ON",
] as const;

export async function compileNative(tools: Toolchain): Promise<void> {
  announce("Compiling the core and its tests natively, with AddressSanitizer and UndefinedBehaviorSanitizer");
  await cmake(tools, "build/native", [...sanitized, "-DCMAKE_CXX_FLAGS_DEBUG=-gline-tables-only"]);
}

export async function compileFuzzers(tools: Toolchain): Promise<void> {
  announce("Compiling the fuzzers, with AddressSanitizer and UndefinedBehaviorSanitizer");
  await cmake(tools, "build/fuzz", [
    ...sanitized,
    "-DCMAKE_CXX_FLAGS_DEBUG=-O1 -gline-tables-only",
    "-DDESCENT_FUZZ=ON",
  ]);
}
