import { greatest, mode, range } from "d3-array";
import Papa from "papaparse";
import { isMissing, isNumber } from "./cells.ts";
import { lettersOf, namesFor } from "./names.ts";

/** A fault in a table, whose message is all that the user needs to see. */
export class DataError extends Error {
  override readonly name = "DataError";
}

export interface Column {
  /** As the file has it, or empty. */
  header: string;
  /** For formulas. */
  name: string;
  /** For messages. */
  label: string;
  cells: string[];
  isNumeric: boolean;
}

export interface Table {
  columns: Column[];
  /** The number that a spreadsheet gives each row. */
  rowNumbers: number[];
  delimiter: string;
  hasHeader: boolean;
  /** What was left out, apart from blank rows and titles. */
  notes: string[];
}

interface Row {
  cells: string[];
  number: number;
}

const largestTable = 200e6;
const mostColumns = 2000;
/** Rows that are looked at to tell the layout. */
const sampleSize = 300;

const filled = ({ cells }: Row) => cells.filter(Boolean).length;
const hasNumber = ({ cells }: Row) => cells.some(isNumber);

function parse(text: string, delimiter: string, preview = 0): { rows: Row[]; fault?: Papa.ParseError } {
  const source = delimiter === " " ? text.replace(/^#? +| +$/gm, "").replace(/ +/g, " ") : text;
  const { data, errors } = Papa.parse<string[]>(source, { delimiter, preview, newline: "\n" });
  const tidy = (cell: string) => (cell.includes('"') ? cell.trim().replace(/^=?"(.*)"$/, "$1") : cell.trim());
  return {
    rows: data
      .map((cells, index) => ({ cells: cells.map(tidy), number: index + 1 }))
      .filter(({ cells }) => cells.some(Boolean)),
    fault: errors.find(({ type }) => type === "Quotes"),
  };
}

/** The comma comes late, since it parts decimals in files of every other kind. */
function delimiterOf(text: string): string {
  const parts = (delimiter: string) => {
    const rows = parse(text.slice(0, 1e6), delimiter, sampleSize).rows.filter(({ cells }) => /\d/.test(cells.join("")));
    return 2 * rows.filter((row) => row.cells.length > 1 && hasNumber(row)).length >= Math.max(1, rows.length);
  };
  return ["\t", ";", "|", ",", " "].find(parts) ?? ",";
}

function holdsNumbers(cells: string[]): boolean {
  const given = cells.filter((cell) => !isMissing(cell));
  return given.length > 0 && 2 * given.filter(isNumber).length >= given.length;
}

/** The row that names the columns, if any, and the index of the first row of data. */
function findHeader(rows: Row[]): { header?: Row; first: number } {
  const sample = rows.slice(0, sampleSize);
  const body = sample.filter(hasNumber);
  const width = mode(body, filled) ?? 0;
  const typical = body.filter((row) => filled(row) >= width);
  const numeric = range(typical.at(-1)?.cells.length ?? 0).filter((column) =>
    holdsNumbers(typical.map(({ cells }) => cells[column] ?? "")),
  );
  const numbersIn = ({ cells }: Row) => numeric.filter((column) => isNumber(cells[column] ?? "")).length;
  const wordsIn = ({ cells }: Row) => cells.filter((cell) => !isMissing(cell)).length;
  const whole = sample.findIndex((row) => numbersIn(row) === numeric.length);
  const above = sample.slice(0, whole < 0 ? undefined : whole);
  const isUnits = ({ cells }: Row) =>
    cells.every((cell) => /^([([].*[)\]]|[kcmµn]?[msgl]|°?[CKFVA%]|min|h|N|Hz|-|)$/.test(cell));
  const wordy = above.filter((row) => numbersIn(row) === 0 && 2 * wordsIn(row) >= width);
  // Of rows that are as full as each other, a title comes before the header, and units come after it.
  const candidates = wordy.filter(
    (row, index) => index === 0 || !isUnits(row) || filled(row) > filled(wordy[index - 1] ?? row),
  );
  const header = greatest(candidates.toReversed(), filled);
  const isTitle = header && width > 1 && filled(header) === 1 && header.cells[0];
  const next = header ? rows.indexOf(header) + 1 : 0;
  const lead = rows.slice(next).findIndex((row) => hasNumber(row) || !(header ? isUnits(row) : wordsIn(row) === 1));
  return { header: isTitle ? undefined : header, first: next + Math.max(0, lead) };
}

const summaryWord = /^(grand |sub)?(totals?|sum|summe|gesamt|mean|average|avg|median|count|std\.? ?dev\.?|Σ):?$/i;

/** Without comments, a header that comes again, and the totals and remarks at the foot. */
function rowsOfData(rows: Row[], header: Row | undefined, notes: string[]): Row[] {
  const leaveOut = (row: Row, what: string) => notes.push(`Row ${row.number} is left out, as ${what}.`);
  const kept = rows.filter((row) => {
    const [first = ""] = row.cells;
    const isComment = /^#(?![A-Z/0]+[!?]?$)/.test(first) && !hasNumber(row);
    const isHeader = first === header?.cells[0] && row.cells.join() === header.cells.join();
    if (isComment || isHeader) leaveOut(row, isComment ? "a comment" : "the header again");
    return !isComment && !isHeader;
  });
  for (let last = kept.at(-1); last && kept.length > 1; last = kept.at(-1)) {
    const { cells } = last;
    const label = cells.findIndex((cell) => summaryWord.test(cell));
    const isSummary = label >= 0 && !kept.some((row) => row !== last && row.cells[label] === cells[label]);
    const isRemark =
      filled(last) === 1 && filled(kept[0] ?? last) > 1 && !hasNumber(last) && /\p{L}{3}/u.test(cells.join());
    if (!isSummary && !isRemark) break;
    leaveOut(last, isSummary ? `a summary ("${cells[label]}")` : "a remark");
    kept.pop();
  }
  return kept;
}

/** The columns of CSV, TSV or pasted cells, as text. Throws a `DataError` if there are none. */
export function readTable(given: string): Table {
  if (given.length > largestTable)
    throw new DataError(`It is over ${largestTable / 1e6} MB, which is the limit for a table.`);
  if (given.slice(0, 200).split("\0").length > 3)
    throw new DataError(
      'It is not plain UTF-8 text. In a spreadsheet, save it as "CSV UTF-8", or copy and paste the cells.',
    );
  const text = given
    .replace(/^\ufeff/, "")
    .replace(/\r\n?/g, "\n")
    .replace(/^```\w*$/gm, "");
  const delimiter = delimiterOf(text);
  const { rows: all, fault } = parse(text, delimiter);
  if (fault) throw new DataError(`Row ${(fault.row ?? 0) + 1}: ${fault.message}.`);
  if (!all.slice(0, sampleSize).some(hasNumber)) throw new DataError("There are no rows of numbers in it.");

  const { header, first } = findHeader(all);
  const notes: string[] = [];
  for (const { number } of header ? all.slice(all.indexOf(header) + 1, first) : [])
    notes.push(`Row ${number} is left out, as units.`);
  const rows = rowsOfData(all.slice(first), header, notes);
  const width = header?.cells.length ?? mode(rows.slice(0, sampleSize), ({ cells }) => cells.length) ?? 0;
  if (width > mostColumns) throw new DataError(`It has ${width} columns, and the limit is ${mostColumns}.`);
  const long = rows.find(({ cells }) => cells.length > width && cells.slice(width).some(Boolean));
  if (long)
    throw new DataError(
      `Row ${long.number} has more cells than the ${width} of ${header ? `row ${header.number}` : "the others"}.${delimiter === "," ? " A cell with a comma in it needs quotes." : ""}`,
    );

  const found = range(width)
    .map((index) => ({ index, header: header?.cells[index] ?? "", cells: rows.map(({ cells }) => cells[index] ?? "") }))
    .filter((column) => column.header || column.cells.some(Boolean))
    .map((column) => ({ ...column, isNumeric: holdsNumbers(column.cells.filter(Boolean).slice(0, sampleSize)) }));
  const numeric = found.filter(({ isNumeric }) => isNumeric);
  const byPlace = (place: number) =>
    place < 0 ? "" : place === numeric.length - 1 ? "y" : numeric.length === 2 ? "x" : `x${place + 1}`;
  const names = namesFor(found.map((column) => (header ? column.header : byPlace(numeric.indexOf(column)))));
  const columns = found.map(({ index, ...column }, place) => ({
    ...column,
    name: names[place] ?? "",
    label: column.header ? `"${column.header}"` : lettersOf(index),
  }));
  return { columns, rowNumbers: rows.map(({ number }) => number), delimiter, hasHeader: Boolean(header), notes };
}
