import type { Slider } from "../../wasm/replies.ts";
import { clamp, roundTo, shareAlong, valueAlong } from "../draw/scale.ts";

const decimal = /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i;

/** Reads `1e-3`, `0,085`, `1/3` and `−3`. Throws, with advice, at anything else or anything ambiguous. */
export function parseNumber(typed: string, isWhole = false): number {
  const text = typed.replace(/\s/g, "").replace(/[−–]/g, "-");
  if (/^[-+]?[1-9]\d{0,2}(,\d{3})+$/.test(text)) {
    if (isWhole) return Number(text.replaceAll(",", ""));
    throw new Error(`Is that ${text.replace(",", ".")} or ${text.replaceAll(",", "")}? Type one of them.`);
  }
  const [top, bottom, ...more] = text.split("/");
  if (top && bottom && more.length === 0) return parseNumber(top) / parseNumber(bottom);
  const plain = text.replace(",", ".");
  if (!decimal.test(plain)) throw new Error(`Type a number, such as ${isWhole ? "100" : "0.05 or 1e-3"}.`);
  return Number(plain);
}

/** Items are parted by spaces or semicolons; or by commas, where those cannot be decimal commas. */
export function parseList(typed: string, isWhole = false): number[] {
  const text = typed.replace(/^\s*[[(]|[\])]\s*$/g, "").trim();
  const commasPart = isWhole || text.includes(".");
  return text
    .split(commasPart ? /[\s;,]+/ : /,?[\s;]+|,$/)
    .flatMap((item) => (item ? [parseNumber(item, isWhole)] : []));
}

const twoDigits = (value: number) => Number(value.toPrecision(2));

/** Where a value lies along a slider, from 0 to 1. */
export const placeOn = ({ min, max, scale }: Slider, value: number): number =>
  clamp(shareAlong({ from: min, to: max, scale }, value) || 0, 0, 1);

/** The round value nearest a place along a slider. */
export function valueOn({ min, max, scale }: Slider, place: number): number {
  const exact = valueAlong({ from: min, to: max, scale }, place);
  const round = {
    linear: () => roundTo(exact, (max - min) / 100),
    log: () => twoDigits(exact),
    "near-one": () => Number((1 - twoDigits(1 - exact)).toFixed(8)),
  }[scale];
  return clamp(round(), min, max);
}
