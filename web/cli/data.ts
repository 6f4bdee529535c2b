import type { Engine } from "../../wasm/engine.ts";
import { borrowing, Landscape, namesOf } from "../../wasm/handles.ts";
import type { Columns, FitProblem, NetworkProblem } from "../../wasm/scene.ts";
import { gistOf } from "../data/names.ts";
import { DataError, readTable, type Column, type Table } from "../data/table.ts";
import { Undecided, valuesOf } from "../data/values.ts";
import { UsageError, type Options } from "./command.ts";

export const dataOptions = {
  data: { type: "string" },
  decimal: { type: "string" },
  "skip-empty": { type: "boolean" },
} as const;

export const dataHelp = `  --data FILE.csv   replaces the data of a "fit" or a "network"
  --decimal point|comma   how to read a number such as 1.234, where the file does not show it
  --skip-empty      leaves out the rows that have an empty cell`;

const cures = {
  decimal: "Say which mark is the decimal one, with --decimal point or --decimal comma.",
  skipsEmpty: "Fill it in, or leave such rows out with --skip-empty.",
};

/** By its exact header if any has that, and otherwise by what is left without case, spaces and units. */
function columnFor(key: string, { columns }: Table): Column {
  const tests = [
    ({ header }: Column) => header === key,
    ({ header }: Column) => gistOf(key) !== "" && gistOf(header) === gistOf(key),
    ({ name }: Column) => name === key,
  ];
  const [found, twin] = tests.map((test) => columns.filter(test)).find((some) => some.length > 0) ?? [];
  if (twin) throw new DataError(`The columns ${found?.label} and ${twin.label} could both be "${key}".`);
  if (found) return found;
  const names = columns.map(({ name, header, label }) => (name === header ? name : `${name} (${label})`));
  throw new DataError(`There is no column "${key}". The columns are ${names.join(", ")}.`);
}

/** The names of the columns that a problem reads, with the target last. */
function keysOf(engine: Engine, problem: FitProblem | NetworkProblem, table: Table): string[] {
  const { target = "y" } = problem;
  if (problem.kind === "network") {
    const others = () => table.columns.filter((column) => column.isNumeric && column !== columnFor(target, table));
    return [...(problem.inputs ?? others().map(({ name }) => name)), target];
  }
  const { model, parameters } = problem;
  // The core says what is wrong with a model or its parameters.
  if (typeof model !== "string" || !Array.isArray(parameters)) return [target];
  const words = new Set(model.match(/\p{L}[\p{L}\d_]*/gu));
  const spellings = [
    ...table.columns
      .flatMap(({ name, header }) => [name, header])
      .filter((name) => words.has(name) || name.length === 1),
    ...[...words].filter((word) => table.columns.some(({ header }) => gistOf(header) === gistOf(word))),
  ];
  const known = [...new Set([...Object.keys(problem.data ?? {}), ...spellings])].filter(
    (name) => name && !parameters.includes(name),
  );
  const unknown = namesOf(engine, model, [...(parameters as string[]), ...known]).variables;
  const data = Object.fromEntries([...known, ...unknown, target].map((name) => [name, [0]]));
  const features = borrowing(
    new Landscape(engine, { ...problem, data, validation: undefined }),
    ({ facts }) => facts.features,
  );
  return [...new Set([...features, target])];
}

/** The columns of a file that `problem` needs. Whatever was left out or read in a special way is said on standard error. */
export function dataFor(engine: Engine, problem: FitProblem | NetworkProblem, text: string, options: Options): Columns {
  const { data: source, decimal } = options;
  if (decimal !== undefined && decimal !== "point" && decimal !== "comma")
    throw new UsageError("--decimal must be point or comma.");
  try {
    const table = readTable(text);
    const keys = keysOf(engine, problem, table);
    const numeric = table.columns.filter(({ isNumeric }) => isNumeric);
    const isByPlace = !table.hasHeader && keys.length === 2 && numeric.length === 2;
    const { values, notes } = valuesOf(table, isByPlace ? numeric : keys.map((key) => columnFor(key, table)), {
      decimal: decimal && (decimal === "point" ? "." : ","),
      skipsEmpty: options["skip-empty"] === true,
    });
    for (const note of notes) console.error(`${source}: ${note}`);
    return Object.fromEntries(keys.map((key, index) => [key, values[index] ?? []]));
  } catch (error) {
    if (!(error instanceof DataError)) throw error;
    const message = error.message.replace(/^Row/, "row");
    throw new UsageError(
      `${source}${message === error.message ? ":" : ","} ${message}${error instanceof Undecided ? ` ${cures[error.option]}` : ""}`,
    );
  }
}
