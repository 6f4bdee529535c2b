import { range } from "d3-array";
import type { Outcomes } from "../../wasm/findings.ts";
import { encode } from "../../wasm/protocol.ts";
import type { Scene } from "../../wasm/scene.ts";
import type { Watch } from "../../wasm/surveys.ts";
import { clamp } from "../draw/scale.ts";
import { formatShare, statusWords } from "../surveys/questions.ts";
import { UsageError, type Command, type Options } from "./command.ts";
import { dataHelp, dataOptions } from "./data.ts";
import { sceneFrom } from "./input.ts";
import { formatIn } from "./printers.ts";

/** An answer in each format. */
export interface Printable {
  table: () => string;
  json: unknown;
  columns: Record<string, ArrayLike<number | string>>;
}

interface SurveyCommand {
  about: string;
  /** Each option's name, with its placeholder and what it does. */
  options: Record<string, [placeholder: string, help: string]>;
  ask(scene: Scene, options: Options, watch: Watch): Promise<Printable>;
}

export const runOption: SurveyCommand["options"] = {
  run: ["N", "which of the scene's runs, from 0; by default the selected one"],
};

/** The numbers of an option such as `--size 256x128`, if it was given. */
export function numbersIn(options: Options, name: string, separator = ","): number[] | undefined {
  const text = options[name];
  if (typeof text !== "string") return undefined;
  const values = text.split(separator).map((part) => (part.trim() === "" ? NaN : Number(part)));
  if (!values.every(Number.isFinite))
    throw new UsageError(`--${name} must be numbers with "${separator}" between them, not "${text}".`);
  return values;
}

export function numberIn(options: Options, name: string): number | undefined {
  const text = options[name];
  if (typeof text !== "string") return undefined;
  if (!/^\d+$/.test(text)) throw new UsageError(`--${name} must be a whole number, not "${text}".`);
  return Number(text);
}

export function sizeIn(options: Options, usual: number): [number, number] {
  const [nx = usual, ny = nx, ...more] = numbersIn(options, "size", "x") ?? [];
  if (more.length > 0) throw new UsageError("--size must be one number, or two as in 256x128.");
  return [nx, ny];
}

export function runIn(scene: Scene, options: Options): number {
  const last = Array.isArray(scene.runs) ? scene.runs.length - 1 : 0;
  const run = numberIn(options, "run") ?? clamp(scene.view?.run ?? 0, 0, last);
  if (last >= 0 && run > last) throw new UsageError(`--run must be from 0 to ${last}, since runs count from 0.`);
  return run;
}

export function statusShares({ status }: Outcomes): string {
  const shares = Object.entries(statusWords).flatMap(([key, words]) => {
    const count = status.filter((each) => each === key).length;
    return count > 0 ? [`${formatShare(count / status.length)} ${words}`] : [];
  });
  return shares.join(", ");
}

/** Column `axis` of rows that lie one after another. */
export const columnOf = (rows: Float64Array, width: number, axis: number): Float64Array =>
  rows.filter((_, index) => index % width === axis);

export const endColumns = ({ end, dimension }: { end: Float64Array; dimension: number }): Printable["columns"] =>
  Object.fromEntries(range(dimension).map((axis) => [`end${axis + 1}`, columnOf(end, dimension, axis)]));

function* csvOf(columns: Printable["columns"]): Generator<string> {
  const values = Object.values(columns);
  const count = values[0]?.length ?? 0;
  const cell = (value: number | string | undefined) => (Number.isNaN(value) ? "" : value);
  yield `${Object.keys(columns).join()}\n`;
  for (const first of range(0, count, 10_000)) {
    const rows = range(first, Math.min(first + 10_000, count));
    yield rows.map((row) => `${values.map((column) => cell(column[row])).join()}\n`).join("");
  }
}

/** Only on a terminal, where it can be wiped again. */
function showProgress(share: number): void {
  const width = 30;
  const bar = `${"█".repeat(share * width).padEnd(width, "░")} ${Math.floor(100 * share)}%`;
  if (process.stderr.isTTY) process.stderr.write(`\r\x1b[K${share < 1 ? bar : ""}`);
}

/** A command that puts a question to many runs of a scene. */
export function surveyCommand(command: SurveyCommand): Command {
  const listed = Object.entries({
    ...command.options,
    format: ["table|json|csv", "a summary (the default), the library's result, or a row for each entry"],
  });
  return {
    usage: `SCENE ${listed.map(([name, [placeholder]]) => `[--${name} ${placeholder}]`).join(" ")} [--data FILE.csv]`,
    help: `${command.about}\n\n${listed.map(([name, [, help]]) => `  --${name.padEnd(8)} ${help}`).join("\n")}\n${dataHelp}`,
    takes: ["one scene"],
    options: { ...Object.fromEntries(listed.map(([name]) => [name, { type: "string" as const }])), ...dataOptions },
    async run([source = ""], options) {
      const format = formatIn(options);
      const { table, json, columns } = await command.ask(await sceneFrom(source, options), options, {
        onProgress: showProgress,
      });
      const pieces = format === "csv" ? csvOf(columns) : [format === "json" ? `${encode(json)}\n` : table()];
      for (const piece of pieces) process.stdout.write(piece);
    },
  };
}
