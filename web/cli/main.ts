import { readFileSync } from "node:fs";
import { parseArgs } from "node:util";
import manifest from "../../package.json" with { type: "json" };
import { isInputError } from "../../wasm/protocol.ts";
import type { Scene } from "../../wasm/scene.ts";
import { readColumns } from "./data.ts";
import { UsageError } from "./errors.ts";
import { formats, runAndFormat } from "./results.ts";

const usage = `Usage: descent-lab run SCENE [--data FILE.csv] [--format table|json|csv] [--loss-every N]

Runs a scene and prints the result. SCENE is a JSON file, or - for standard input.

  --data FILE.csv   replaces the data of a "fit" problem; the first row names the columns
  --format table    each run's outcome, with its first and last points (the default)
  --format json     the whole result, as the library's run() gives it
  --format csv      every point of every run, at full precision
  --loss-every N    records the full loss at every Nth point only
  --help, --version`;

function readText(path: string): string {
  try {
    return new TextDecoder().decode(readFileSync(path === "-" ? 0 : path));
  } catch (error) {
    throw new UsageError(`Cannot read ${path}: ${(error as Error).message}`);
  }
}

function readScene(path: string, dataPath: string | undefined): Scene {
  const text = readText(path);
  let scene: Scene | null;
  try {
    scene = JSON.parse(text) as Scene | null;
  } catch (error) {
    throw new UsageError(`${path === "-" ? "Standard input" : path} is not valid JSON: ${(error as Error).message}`);
  }
  if (dataPath === undefined) return scene as Scene;
  if (scene?.problem?.kind !== "fit") throw new UsageError('--data needs a scene whose problem is of kind "fit".');
  return { ...scene, problem: { ...scene.problem, data: readColumns(readText(dataPath), dataPath) } };
}

async function main(): Promise<void> {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      data: { type: "string" },
      format: { type: "string", default: "table" },
      "loss-every": { type: "string", default: "1" },
      help: { type: "boolean", short: "h" },
      version: { type: "boolean" },
    },
  });
  const [command, path, ...rest] = positionals;
  if (values.version) return console.log(manifest.version);
  if (values.help) return console.log(usage);
  if (command !== "run") throw new UsageError(`${command ? `There is no command "${command}".\n\n` : ""}${usage}`);
  if (path === undefined || rest.length > 0) throw new UsageError(`run takes one scene.\n\n${usage}`);
  const format = formats.find((name) => name === values.format);
  if (!format) throw new UsageError(`--format must be table, json or csv, not "${values.format}".`);
  const lossEvery = Number(values["loss-every"]);
  if (!Number.isInteger(lossEvery) || lossEvery < 1)
    throw new UsageError("--loss-every must be a whole number from 1 up.");
  for (const piece of await runAndFormat(readScene(path, values.data), format, lossEvery)) process.stdout.write(piece);
}

// A reader such as `head` may close the pipe early, which is no fault.
process.stdout.on("error", (error: NodeJS.ErrnoException) => process.exit(error.code === "EPIPE" ? 0 : 1));

try {
  await main();
} catch (error) {
  const isArgumentFault = (error as NodeJS.ErrnoException).code?.startsWith("ERR_PARSE_ARGS");
  if (!isArgumentFault && !isInputError(error) && !(error instanceof UsageError)) throw error;
  console.error((error as Error).message);
  process.exitCode = 1;
}
