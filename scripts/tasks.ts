import { readdirSync } from "node:fs";
import { findChromium, findFirefox, findWebKit } from "./browsers.ts";
import { bundle } from "./bundle.ts";
import { compileNative, compileWasm } from "./compile.ts";
import { fuzz } from "./fuzz.ts";
import { generate } from "./generate.ts";
import { format, lint } from "./lint.ts";
import { serve } from "../web/cli/serve.ts";
import { announce, run, TaskError } from "./shell.ts";
import { toolchain, type Toolchain } from "./toolchain.ts";

async function build(tools: Toolchain): Promise<void> {
  await compileWasm(tools);
  await generate(tools);
  await bundle();
}

function node(args: string[], settings: Record<string, string> = {}): Promise<void> {
  return run(process.execPath, ["--import", "tsx", ...args], { env: { ...process.env, ...settings } });
}

async function testFolder(folder: string, settings?: Record<string, string>): Promise<void> {
  announce(`Running ${folder}`);
  const files = readdirSync(folder).filter((name) => name.endsWith(".test.mjs"));
  // Packing rebuilds what the other full tests read, so they go in turn.
  const atOnce = folder === "tests/full" ? 1 : 2;
  await node(
    ["--test", "--test-reporter=spec", `--test-concurrency=${atOnce}`, ...files.map((name) => `${folder}/${name}`)],
    settings,
  );
}

async function test(tools: Toolchain): Promise<void> {
  const CHROMIUM = await findChromium();
  const READERS = await tools.forTests("readers");
  // Linking the wasm keeps only one core busy.
  await Promise.all([build(tools), compileNative(tools)]);
  announce("Running tests/core");
  await run("build/native/tests/core/core_tests", [], { env: tools.env });
  await testFolder("tests/library", { READERS });
  await testFolder("tests/browser", { CHROMIUM, READERS });
  await lint(tools);
}

const tasks: Record<string, (tools: Toolchain) => Promise<void>> = {
  build,
  format,
  test,
  async start(tools) {
    await build(tools);
    const { url } = await serve("dist/site", Number(process.env.PORT ?? 8080));
    announce(`Descent Lab is at ${url} (Ctrl+C stops it)`);
  },
  async lint(tools) {
    await build(tools);
    await compileNative(tools);
    await lint(tools);
  },
  async "test:full"(tools) {
    const browsers = {
      CHROMIUM: await findChromium(),
      FIREFOX: await findFirefox(),
      WEBKIT_DRIVER: await findWebKit(),
    };
    await test(tools);
    const programs = { READERS: await tools.forTests("readers"), PUBLISHERS: await tools.forTests("publishers") };
    await testFolder("tests/full", { ...browsers, ...programs });
  },
  async fuzz(tools) {
    await build(tools);
    await fuzz(tools, Number(process.env.FUZZ_SECONDS ?? 600));
  },
  async bench(tools) {
    const CHROMIUM = await findChromium();
    await build(tools);
    for (const name of ["contours", "runs", "fits", "surveys", "own", "page", "breadth"])
      await node(["--expose-gc", `tests/bench/${name}.mjs`], { CHROMIUM });
  },
};

try {
  const task = tasks[process.argv[2] ?? ""];
  if (!task) throw new TaskError(`The tasks are ${Object.keys(tasks).join(", ")}.`);
  await task(await toolchain());
} catch (error) {
  if (!(error instanceof TaskError)) throw error;
  console.error(error.message);
  process.exitCode = 1;
}
