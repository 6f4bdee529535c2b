/** One cell of a table, as people and spreadsheets write them. */

export type DecimalMark = "." | ",";

const plain = { ".": /^-?\d+(\.\d+)?$/, ",": /^-?\d+(,\d+)?$/ };
const form = (mark: string, group: string) =>
  new RegExp(
    `^[-+]?(?=${mark}?\\d)(\\d*|[1-9]\\d{0,2}([${group} ']\\d{2,3})*[${group} ']\\d{3})(${mark}\\d*)?(e[-+]?\\d+)?$`,
    "i",
  );
const forms = { ".": form("\\.", ","), ",": form(",", ".") };

/** Without what only dresses a number: a currency, a spreadsheet's apostrophe, an accountant's brackets or last minus. */
const bare = (cell: string) =>
  cell
    .replace(/[\uff01-\uff5e]/g, (wide) => wide.normalize("NFKC"))
    .replace(/\s/g, " ")
    .replaceAll("’", "'")
    .replace(/[−–]/g, "-")
    .replace(/^'| ?\p{Sc} ?/gu, "")
    .replace(/^\((.*)\)$|^(\d.*)-$/, "-$1$2");

/** NaN unless the cell is a finite number when read with that mark. A percentage is so many hundredths. */
export function numberIn(cell: string, mark: DecimalMark): number {
  if (cell.length < 300 && plain[mark].test(cell)) return Number(mark === "." ? cell : cell.replace(",", "."));
  const [, text = "", percent] = /^(.*?)( ?%)?$/s.exec(bare(cell)) ?? [];
  if (!forms[mark].test(text)) return NaN;
  const [digits, exponent = 0] = text
    .replace(mark === "." ? /[, ']/g : /[. ']/g, "")
    .replace(",", ".")
    .split(/e/i);
  const value = Number(`${digits}e${Number(exponent) - (percent ? 2 : 0)}`);
  return Number.isFinite(value) ? value : NaN;
}

export const isNumber = (cell: string): boolean =>
  !Number.isNaN(numberIn(cell, ".")) || !Number.isNaN(numberIn(cell, ","));

/** The one mark with which the cell is a number, if there is just one. */
export function markOf(cell: string): DecimalMark | undefined {
  if (!/[.,]/.test(cell)) return undefined;
  const [withPoint, withComma] = [numberIn(cell, "."), numberIn(cell, ",")].map((value) => !Number.isNaN(value));
  return withPoint === withComma ? undefined : withPoint ? "." : ",";
}

export const isMissing = (cell: string): boolean => /^(|#?n\/?a|nan|null|none|[-–—?.])$/i.test(cell);
