import { formatCount } from "../draw/format.ts";
import { isMissing, isNumber, markOf, numberIn, type DecimalMark } from "./cells.ts";
import { DataError, type Column, type Table } from "./table.ts";

export interface Reading {
  /** For numbers that could be read either way. */
  decimal?: DecimalMark;
  /** Whether rows with an empty cell are left out, rather than refused. */
  skipsEmpty?: boolean;
}

/** A fault that one of the options of `Reading` would mend. */
export class Undecided extends DataError {
  constructor(
    message: string,
    readonly option: keyof Reading,
  ) {
    super(message);
  }
}

/** The mark that some cells must have, if none must have the other. */
function markAmong(cells: string[]): DecimalMark | "both" | undefined {
  // Only a cell with a mark in it can need that mark, unless the other parts its thousands more than once.
  const needs = (mark: DecimalMark, other: RegExp) =>
    cells.some((cell) => (cell.includes(mark) || other.test(cell)) && markOf(cell) === mark);
  const [point, comma] = [needs(".", /,.*,/), needs(",", /\..*\./)];
  return point && comma ? "both" : point ? "." : comma ? "," : undefined;
}

/** How to read the likes of 1.234: as the rest of its column shows, or else the rest of the table. */
function markFor({ columns, delimiter }: Table, column: Column): DecimalMark | undefined {
  const numeric = columns.filter(({ isNumeric }) => isNumeric);
  const shown = markAmong(column.cells) ?? markAmong(numeric.flatMap(({ cells }) => cells.slice(0, 1000)));
  if (shown) return shown === "both" ? undefined : shown;
  // Where commas or spaces part the cells, a point is a decimal point.
  return ", ".includes(delimiter) && !column.cells.some((cell) => cell.includes(",")) ? "." : undefined;
}

/** The words of a column that has just two, with the one that stands for 0 first. */
export function classesOf({ cells, isNumeric }: Column): [string, string] | undefined {
  const words = new Set<string>();
  for (const cell of isNumeric ? [] : cells) if (!isMissing(cell) && words.add(cell.toLowerCase()).size > 2) break;
  return words.size === 2 && ![...words].some(isNumber) ? ([...words].sort() as [string, string]) : undefined;
}

function numbersOf(table: Table, column: Column, rows: number[], reading: Reading, notes: string[]): Float64Array {
  const classes = classesOf(column);
  if (classes) notes.push(`In column ${column.label}, "${classes[0]}" is 0 and "${classes[1]}" is 1.`);
  if (column.cells.some((cell) => cell.endsWith("%"))) notes.push(`In column ${column.label}, 50% is read as 0.5.`);
  const mark = reading.decimal ?? markFor(table, column);
  const valueAt = (row: number) => {
    const cell = column.cells[row] ?? "";
    const at = () => `Row ${table.rowNumbers[row]}, column ${column.label}`;
    if (isMissing(cell))
      throw new Undecided(`${at()}: the cell ${cell ? `has no value ("${cell}")` : "is empty"}.`, "skipsEmpty");
    if (classes) return classes.indexOf(cell.toLowerCase());
    const value = numberIn(cell, mark ?? ".");
    if (mark && !Number.isNaN(value)) return value;
    const other = numberIn(cell, mark === "," ? "." : ",");
    if (Number.isNaN(value) && Number.isNaN(other))
      throw new DataError(`${at()}: "${cell.slice(0, 40)}" is not a number.`);
    if (Number.isNaN(value) || Number.isNaN(other) || value === other) return Number.isNaN(value) ? other : value;
    throw new Undecided(`${at()}: "${cell}" could be ${value} or ${other}.`, "decimal");
  };
  return Float64Array.from(rows, valueAt);
}

/** The numbers in some of a table's columns, and all that a reader should be told about how they were read. */
export function valuesOf(
  table: Table,
  columns: Column[],
  reading: Reading,
): { values: Float64Array[]; notes: string[] } {
  const notes = [...table.notes];
  const isKept = (row: number) => !reading.skipsEmpty || !columns.some(({ cells }) => isMissing(cells[row] ?? ""));
  const rows = [...table.rowNumbers.keys()].filter(isKept);
  const skipped = table.rowNumbers.length - rows.length;
  if (rows.length === 0) throw new DataError("Every row has an empty cell.");
  if (skipped > 0)
    notes.push(
      `${formatCount(skipped)} ${skipped === 1 ? "row with an empty cell is" : "rows with empty cells are"} left out.`,
    );
  return { values: columns.map((column) => numbersOf(table, column, rows, reading, notes)), notes };
}
