import { format } from "d3-format";

/** A number to so many digits, with a real minus sign. */
export function formatNumber(value: number | null | undefined, digits = 6): string {
  if (value === null || value === undefined || Number.isNaN(value)) return "undefined";
  if (!Number.isFinite(value)) return value < 0 ? "−∞" : "∞";
  const size = Math.abs(value);
  if (size === 0 || (size >= 1e-4 && size < 1e7)) return format(`.${digits}~r`)(value);
  return format(`.${digits - 1}~e`)(value)
    .replace("e+", "e")
    .replace("e-", "e−");
}

/** The shortest text that reads back as exactly this number. */
export const formatExactly = (value: number): string => String(value).replaceAll("-", "−");

export const formatCount = format(",d");

export function formatPoint(point: ArrayLike<number>, digits = 6): string {
  const mostShown = 4;
  const parts = Array.from({ length: Math.min(point.length, mostShown) }, (_, axis) =>
    formatNumber(point[axis], digits),
  );
  return point.length === 1 ? parts.join() : `(${parts.join(", ")}${point.length > mostShown ? ", …" : ""})`;
}

const inDigitsOf = (alphabet: string) => (whole: number) =>
  String(whole).replace(/./g, (character) => alphabet.charAt("0123456789-".indexOf(character)));

export const subscript = inDigitsOf("₀₁₂₃₄₅₆₇₈₉₋");
export const superscript = inDigitsOf("⁰¹²³⁴⁵⁶⁷⁸⁹⁻");
