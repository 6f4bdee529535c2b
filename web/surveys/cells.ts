import { range } from "d3-array";
import { rgb } from "d3-color";
import { interpolateRgb, piecewise } from "d3-interpolate";
import { statuses } from "../../wasm/findings.ts";
import { clamp } from "../draw/scale.ts";
import { line, rectangle, text, type Box, type Pixels, type Point, type Shape } from "../draw/shapes.ts";
import type { Theme } from "../draw/theme.ts";

/** Patterns tell apart runs that did not converge, so that colour is not the only sign. */
export type Pattern = "plain" | "stripes" | "dots" | "mesh";

/** How a cell is painted: with `inks`, from quick to slow, and a pattern in `over`. */
export interface Paint {
  inks: Uint32Array;
  pattern: Pattern;
  over: number;
}

const shades = 128;

function pixelOf(color: string): number {
  const { r, g, b } = rgb(color);
  return new Uint32Array(Uint8ClampedArray.of(r, g, b, 255).buffer)[0] ?? 0;
}

export const mix = (from: string, to: string, share: number): string => interpolateRgb(from, to)(share);

export function ramp(colors: string[]): Paint {
  const colorAt = piecewise(interpolateRgb, colors) as (share: number) => string;
  return {
    inks: Uint32Array.from({ length: shades }, (_, shade) => pixelOf(colorAt(shade / (shades - 1)))),
    pattern: "plain",
    over: 0,
  };
}

export const patterned = (color: string, pattern: Pattern, over = color): Paint => ({
  inks: Uint32Array.of(pixelOf(color)),
  pattern,
  over: pixelOf(over),
});

/** For runs that end in no basin. */
export function troublePaints({
  scheme,
  colors: { paper, ink },
}: Theme): Record<"max-steps" | "stalled" | "diverged" | "undefined", Paint> {
  const grey = (share: number) => mix(paper, ink, share);
  return {
    "max-steps": patterned(grey(0.03), "stripes", grey(0.14)),
    stalled: patterned(grey(0.06), "dots", grey(0.45)),
    diverged: patterned(scheme === "dark" ? "#040507" : grey(0.3), "plain"),
    undefined: patterned(grey(0.16), "mesh", grey(0.36)),
  };
}

function isMarked(pattern: Pattern, x: number, y: number): boolean {
  if (pattern === "stripes") return (x + y) % 7 < 2;
  return pattern === "dots" ? x % 6 < 2 && y % 6 < 2 : x % 6 === 0 || y % 6 === 0;
}

export interface Cells {
  /** For each column of pixels, its column of cells; and for each row from the top, its row's first cell. */
  columns: ArrayLike<number>;
  rows: ArrayLike<number>;
  /** Pixels for each of the picture's. */
  density: number;
  paintOf: (cell: number) => Paint;
  /** From 0 to 1. */
  shadeOf: (cell: number) => number;
}

export function paintCells({ columns, rows, density, paintOf, shadeOf }: Cells): Pixels {
  const [width, height] = [columns.length, rows.length];
  const pixels = new Uint32Array(width * height);
  let isPlain = false;
  for (let y = 0; y < height; y++) {
    if (isPlain && rows[y] === rows[y - 1]) {
      pixels.copyWithin(y * width, (y - 1) * width, y * width);
      continue;
    }
    isPlain = true;
    let [last, ink, pattern, over] = [-1, 0, "plain" as Pattern, 0];
    for (let x = 0; x < width; x++) {
      const cell = (rows[y] ?? 0) + (columns[x] ?? 0);
      if (cell !== last) {
        const paint = paintOf((last = cell));
        const { inks } = paint;
        ink = inks[inks.length > 1 ? clamp((shadeOf(cell) * shades) | 0, 0, shades - 1) : 0] ?? 0;
        ({ pattern, over } = paint);
        isPlain &&= pattern === "plain";
      }
      pixels[y * width + x] =
        pattern !== "plain" && isMarked(pattern, (x / density) | 0, (y / density) | 0) ? over : ink;
    }
  }
  return { width, height, data: new Uint8ClampedArray(pixels.buffer) };
}

const swatches = new WeakMap<Paint, Pixels>();

/** A sample of a paint, with all its shades from left to right. */
export function swatchOf(paint: Paint, box: Box): Shape {
  const [width, height] = [Math.round(2 * box.width), Math.round(2 * box.height)];
  let source = swatches.get(paint);
  if (source?.width !== width || source.height !== height) {
    source = paintCells({
      columns: range(width),
      rows: new Int32Array(height),
      density: 2,
      paintOf: () => paint,
      shadeOf: (x) => x / width,
    });
    swatches.set(paint, source);
  }
  return { kind: "image", source, box };
}

export function keyEntry({ colors }: Theme, paint: Paint, [x, y]: Point, words: string, width = 18): Shape[] {
  const box = { left: x, top: y - 6, width, height: 12 };
  const { points } = rectangle(box, "") as Shape & { kind: "area" };
  return [
    swatchOf(paint, box),
    line([...Array.from(points), x, y - 6], { color: colors.rule, width: 1 }),
    text([x + width + 6, y], words, { color: colors.ink }),
  ];
}

/** The range of steps of the runs that converge, without the `spared` share at each end, which would take most of the shades. */
export function usualSteps(
  { status, steps }: Record<"status" | "steps", Int32Array>,
  spared = 0.01,
): [number, number] | undefined {
  const converged = statuses.indexOf("converged");
  const all = new Int32Array(steps.length);
  let count = 0;
  for (let cell = 0; cell < steps.length; cell++) if (status[cell] === converged) all[count++] = steps[cell] ?? 0;
  const stride = Math.ceil(count / 5000);
  const sample = Int32Array.from({ length: count / stride }, (_, index) => all[index * stride] ?? 0).sort();
  const left = Math.floor(spared * sample.length);
  return count > 0 ? [sample[left] ?? 0, sample.at(-1 - left) ?? 0] : undefined;
}

/** The share of the way from `low` to `high` steps, on a log scale. */
export function stepShades(low: number, high: number): (steps: number) => number {
  const [floor, span] = [Math.log(low + 1), Math.log((high + 1) / (low + 1)) || 1];
  const known = Float32Array.from(
    { length: Math.min(high + 1, 4096) },
    (_, steps) => (Math.log(steps + 1) - floor) / span,
  );
  return (steps) => known[steps] ?? (Math.log(steps + 1) - floor) / span;
}
