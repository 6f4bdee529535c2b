import { range, ticks } from "d3-array";
import { widthOf } from "../draw/declutter.ts";
import { formatNumber } from "../draw/format.ts";
import { shareAlong, valueAlong, warps, type Span, clamp } from "../draw/scale.ts";
import { line, text, type Box, type Point, type Shape } from "../draw/shapes.ts";
import type { Theme } from "../draw/theme.ts";

function ticksOf(span: Span, count: number): number[] {
  const { from, to, scale } = span;
  const [low, high] = [from, to].map(warps[scale].to) as [number, number];
  if (scale === "linear" || high - low < 0.8) return ticks(from, to, count);
  const every = Math.ceil((high - low) / count);
  const multiples = 2 * (high - low) <= count ? [1, 3] : [1];
  return range(every * Math.floor(low / every), high + 1, every)
    .flatMap((power) =>
      multiples.map((times) => (scale === "log" ? Number(`${times}e${power}`) : 1 - Number(`${times}e${-power}`))),
    )
    .filter((value) => Math.abs(shareAlong(span, value) - 0.5) < 0.5001);
}

/** Two spans, shown in a box of pixels. */
export class Scales {
  constructor(
    readonly box: Box,
    readonly x: Span,
    readonly y: Span,
  ) {}

  place(x: number, y: number): Point {
    const { left, top, width, height } = this.box;
    const held = (share: number) => clamp(share, -20, 20);
    return [left + width * held(shareAlong(this.x, x)), top + height * (1 - held(shareAlong(this.y, y)))];
  }

  placeAll(values: ArrayLike<number>): number[] {
    return range(0, values.length, 2).flatMap((at) => this.place(values[at] ?? NaN, values[at + 1] ?? NaN));
  }

  valueAt([x, y]: Point): Point {
    const { left, top, width, height } = this.box;
    return [valueAlong(this.x, (x - left) / width), valueAlong(this.y, 1 - (y - top) / height)];
  }

  /** The names go above the box and below its numbers, so it needs 18 pixels over it and 36 under. */
  axes({ colors }: Theme, xName: string, yName: string, hasGrid = false): Shape[] {
    const { left, top, width, height } = this.box;
    const bottom = top + height;
    const rules = [left, top, left, bottom, left + width, bottom];
    const labels: Shape[] = [];
    const short = (value: number, digits: number) =>
      value !== 0 && (Math.abs(value) < 1e-3 || Math.abs(value) >= 1e5)
        ? Number(value.toPrecision(digits)).toExponential().replace("e+", "e").replaceAll("-", "−")
        : formatNumber(value, digits);
    for (const value of ticksOf(this.x, Math.max(2, width / 55))) {
      const [x] = this.place(value, this.y.from);
      const words = short(value, 7);
      rules.push(NaN, NaN, x, bottom, x, bottom + 4);
      labels.push(
        text([Math.min(x, left + width + 10 - widthOf(words) / 2), bottom + 13], words, {
          color: colors.muted,
          align: "center",
        }),
      );
    }
    for (const value of ticksOf(this.y, Math.max(2, height / 36))) {
      const [, y] = this.place(this.x.from, value);
      const words = short(value, 7);
      rules.push(NaN, NaN, left - 4, y, hasGrid ? left + width : left, y);
      labels.push(
        0.9 * widthOf(words) < left - 4
          ? text([left - 7, y], words, { color: colors.muted, align: "right" })
          : text([left + 4, y], words, { color: colors.muted, halo: colors.paper }),
      );
    }
    return [
      line(rules, { color: colors.rule, width: 1 }),
      ...labels,
      text([left + width, bottom + 28], xName, { color: colors.ink, align: "right" }),
      text([1, top - 12], yName, { color: colors.ink }),
    ];
  }
}
