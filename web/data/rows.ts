import { range } from "d3-array";
import type { Columns } from "../../wasm/scene.ts";

export const rowCountOf = (columns: Columns): number => Object.values(columns)[0]?.length ?? 0;

/** Every row, or an even sample of at `most` so many. */
export const evenRows = (columns: Columns, most: number): number[] =>
  range(0, rowCountOf(columns), Math.max(1, Math.ceil(rowCountOf(columns) / most)));

export const pickRows = (columns: Columns, rows: number[]): Columns =>
  Object.fromEntries(Object.entries(columns).map(([name, column]) => [name, rows.map((row) => column[row] ?? NaN)]));
