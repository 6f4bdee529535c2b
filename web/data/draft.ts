import type { Engine } from "../../wasm/engine.ts";
import { isInputError } from "../../wasm/protocol.ts";
import { Memo } from "../lab/memo.ts";
import { models } from "./models.ts";
import { preview, type Plan } from "./plan.ts";
import { DataError, type Column, type Table } from "./table.ts";
import { classesOf, Undecided, valuesOf, type Reading } from "./values.ts";

export type Role = "input" | "target" | "unused";

/** What the choices so far come to. */
export interface Outlook {
  plan?: Plan;
  fault?: string;
  notes: string[];
  parameters?: readonly string[];
  /** As the data is, and standardised. */
  kappas?: (number | undefined)[];
}

const isCounter = ({ name, cells }: Column) =>
  /^(id|no|nr|index|row|column1)$/.test(name) &&
  cells.slice(0, 50).every((cell, row) => Number(cell) === Number(cells[0]) + row);

/** The two values of a column of classes, lower first. */
function twoValuesOf(values: Float64Array): number[] | undefined {
  const found = new Set<number>();
  for (const value of values) if (found.add(value).size > 2) return undefined;
  return found.size === 2 ? [...found].sort((a, b) => a - b) : undefined;
}

/** A table, and the choices that will make a scene of it. */
export class Draft {
  readonly roles: Map<Column, Role>;
  /** A key of `models`, or none once a formula has been typed. */
  model: string | undefined = "linear";
  typed = "";
  /** Until it is chosen, it follows the target. */
  loss: Plan["loss"] | undefined;
  holdOut = 0;
  seed = 1;
  standardises = false;
  reading: Reading = {};
  /** The options of `reading` that this table has called for. */
  readonly questions = new Set<keyof Reading>();
  readonly #values = new Memo<ReturnType<typeof valuesOf>>();
  readonly #outlook = new Memo<Outlook>();

  constructor(
    readonly engine: Engine,
    readonly table: Table,
  ) {
    const usable = table.columns.filter((column) => (column.isNumeric && !isCounter(column)) || classesOf(column));
    const numeric = usable.filter(({ isNumeric }) => isNumeric);
    const target =
      usable.find(({ name }) => /^(y|target|label|class)$/.test(name)) ??
      (usable.at(-1) === table.columns.at(-1) ? usable : numeric).at(-1);
    const roleOf = (column: Column): Role =>
      column === target ? "target" : numeric.includes(column) ? "input" : "unused";
    this.roles = new Map(table.columns.map((column) => [column, roleOf(column)]));
  }

  get inputs(): Column[] {
    return this.table.columns.filter((column) => this.roles.get(column) === "input");
  }

  get target(): Column | undefined {
    return this.table.columns.find((column) => this.roles.get(column) === "target");
  }

  /** None for a network. */
  get formula(): string | undefined {
    return this.model === undefined ? this.typed : models[this.model]?.formula?.(this.inputs.map(({ name }) => name));
  }

  get outlook(): Outlook {
    const { roles, formula, loss, holdOut, seed, standardises, reading } = this;
    return this.#outlook.get([[...roles.values()].join(), formula, loss, holdOut, seed, standardises, reading], () => {
      try {
        return this.#assess();
      } catch (error) {
        if (error instanceof Undecided) this.questions.add(error.option);
        if (!(error instanceof DataError) && !isInputError(error)) throw error;
        return { fault: isInputError(error) ? error.reason : error.message, notes: [] };
      }
    });
  }

  /** There is one target, so the old one takes the new one's role. */
  assign(column: Column, role: Role): void {
    const { target } = this;
    if (role === "target" && target) this.roles.set(target, this.roles.get(column) ?? "unused");
    this.roles.set(column, role);
    if (this.model !== "network" && this.formula === undefined) this.model = "linear";
  }

  #assess(): Outlook {
    const { inputs, target, formula, holdOut, seed, standardises, reading } = this;
    if (!target || inputs.length === 0) throw new DataError("Choose a target, and at least one input.");
    const columns = [...inputs, target];
    const read = this.#values.get([reading, ...columns], () => valuesOf(this.table, columns, reading));
    const data = Object.fromEntries(columns.map(({ name }, index) => [name, read.values[index] ?? new Float64Array()]));
    const notes = [...read.notes];
    const targets = data[target.name] ?? new Float64Array();
    const classes = twoValuesOf(targets);
    const loss = this.loss ?? (classes && targets.length > 4 && this.model !== "sigmoid" ? "logistic" : "squared");
    if (loss === "logistic" && !classes)
      throw new DataError(`The logistic loss needs a target of two classes, and ${target.label} is not one.`);
    if (loss === "logistic" && classes?.join() !== "0,1") {
      data[target.name] = targets.map((value) => Number(value === classes?.[1]));
      notes.push(`In column ${target.label}, ${classes?.[0]} is class 0 and ${classes?.[1]} is class 1.`);
    }
    const plan = { data, formula, loss, holdOut, seed, standardises };
    const { parameters, kappa } = preview(this.engine, plan);
    const kappas = [false, true].map((each) =>
      each === standardises ? kappa : this.#kappaOf({ ...plan, standardises: each }),
    );
    return { plan, notes, parameters, kappas };
  }

  /** A model may suit the data only as it is, as a power law does. */
  #kappaOf(plan: Plan): number | undefined {
    try {
      return preview(this.engine, plan).kappa;
    } catch (error) {
      if (error instanceof DataError) return undefined;
      throw error;
    }
  }
}
