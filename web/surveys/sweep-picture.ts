import { bisectCenter } from "d3-array";
import { statuses } from "../../wasm/findings.ts";
import type { Status } from "../../wasm/replies.ts";
import { declutter, widthOf } from "../draw/declutter.ts";
import { formatCount, formatNumber } from "../draw/format.ts";
import { clamp } from "../draw/scale.ts";
import { clip, contains, line, pointAt, shifted, text, type Point, type Shape, type Size } from "../draw/shapes.ts";
import type { Theme } from "../draw/theme.ts";
import { keyEntry, paintCells, ramp, stepShades, swatchOf, troublePaints, usualSteps, type Paint } from "./cells.ts";
import type { Answer } from "./pursuit.ts";
import { describeOutcome, formatShare, measures, statusWords, type Measure, outcomeOf } from "./questions.ts";
import { Scales } from "./scales.ts";

/** Lightness changes steadily along each, from best to worst, which fades into the ground. */
const ramps = {
  light: ramp(["#1b2a6b", "#23679f", "#3aa6b4", "#9ed3b6", "#f3f2c4"]),
  dark: ramp(["#f6f3b8", "#8fd3ae", "#35a0b2", "#275f98", "#222c5c"]),
};

/** Room under the map for its axis and its key. */
const foot = 78;

/** A hyperparameter map, ready to draw. */
export class SweepPicture {
  readonly coloring: Measure;
  readonly #counts = statuses.map(() => 0);

  /** Unless it is told, it goes by steps where enough runs converge to show anything. */
  constructor(
    readonly found: Answer<"sweep">["result"],
    wanted: Measure | undefined,
    readonly startLoss: number,
  ) {
    for (const state of found.status) this.#counts[state] = (this.#counts[state] ?? 0) + 1;
    this.coloring = wanted ?? (this.#shareOf("converged") > 0.04 ? "steps" : "loss");
  }

  get summary(): string {
    const { best, theory } = this.found;
    const shares = Object.entries(statusWords).flatMap(([status, words]) =>
      this.#shareOf(status as Status) > 0 ? [`${formatShare(this.#shareOf(status as Status))} ${words}`] : [],
    );
    const [x = NaN, y = NaN] = theory?.optimum ?? [];
    return [
      `${formatCount(this.found.status.length)} runs: ${shares.join(", ")}.`,
      best === undefined ? "" : `Best: ${this.describe(best)}.`,
      theory?.rate === undefined
        ? ""
        : `In theory the fastest in the long run is ${this.#name([x, y], 3)}, which multiplies the error by ${formatNumber(theory.rate, 3)} a step.`,
    ].join(" ");
  }

  scalesIn({ width, height }: Size): Scales {
    return new Scales(
      { left: 42, top: 20, width: Math.max(1, width - 52), height: Math.max(1, height - 20 - foot) },
      this.found.x,
      this.found.y,
    );
  }

  /** The column and row nearest to a pair of values. */
  nearest([x, y]: Point): Point {
    return [bisectCenter(this.found.x.values, x), bisectCenter(this.found.y.values, y)];
  }

  cellAt([column, row]: Point): number {
    const held = (index: number, { length }: Float64Array) => clamp(index, 0, length - 1);
    return held(row, this.found.y.values) * this.found.x.values.length + held(column, this.found.x.values);
  }

  valuesOf(cell: number): Point {
    const { x, y } = this.found;
    return [x.values[cell % x.values.length] ?? NaN, y.values[Math.floor(cell / x.values.length)] ?? NaN];
  }

  describe(cell: number): string {
    return `${this.#name(this.valuesOf(cell))} ${describeOutcome(outcomeOf(this.found, cell))}`;
  }

  shapes(size: Size, theme: Theme, density: number): Shape[] {
    const scales = this.scalesIn(size);
    const { box } = scales;
    const { x, y, status } = this.found;
    const scale = ramps[theme.scheme];
    const trouble: Partial<Record<string, Paint>> = troublePaints(theme);
    if (this.coloring === "loss") trouble["max-steps"] = trouble.stalled = undefined;
    const paints = statuses.map((name) => trouble[name] ?? scale);
    const { shadeOf, ends } = this.coloring === "steps" ? this.#bySteps() : this.#byLoss();
    const across = (pixels: number, indexAt: (pixel: number) => number) =>
      Int32Array.from({ length: Math.round(pixels * density) }, (_, pixel) => indexAt((pixel + 0.5) / density));
    const source = paintCells({
      columns: across(box.width, (left) => this.nearest(scales.valueAt([box.left + left, box.top]))[0]),
      rows: across(box.height, (top) => x.values.length * this.nearest(scales.valueAt([box.left, box.top + top]))[1]),
      density,
      paintOf: (cell) => paints[status[cell] ?? 0] ?? scale,
      shadeOf,
    });

    const keyTop = size.height - 30;
    const style = { color: theme.colors.ink };
    const barLeft = widthOf(ends[0]) + 7;
    const key = [
      text([1, keyTop], ends[0], style),
      swatchOf(scale, { left: barLeft, top: keyTop - 5, width: 90, height: 10 }),
      text([barLeft + 96, keyTop], ends[1], style),
      text([barLeft + 106 + widthOf(ends[1]), keyTop], measures[this.coloring], { color: theme.colors.muted }),
    ];
    let left = 1;
    for (const [name, words] of Object.entries(statusWords)) {
      const paint = trouble[name];
      if (!paint || this.#shareOf(name as Status) === 0) continue;
      key.push(...keyEntry(theme, paint, [left, keyTop + 19], words, 14));
      left += 0.85 * widthOf(words) + 30;
    }
    return [
      { kind: "image", source, box },
      ...scales.axes(theme, x.label, y.label),
      ...this.#marks(scales, theme),
      ...(ends[0] ? key : key.slice(4)),
    ];
  }

  #shareOf(status: Status): number {
    return (this.#counts[statuses.indexOf(status)] ?? 0) / this.found.status.length;
  }

  /** By the symbols that end the axes' labels. */
  #name(values: Point, digits = 6): string {
    const symbolOf = (label: string) => label.replace(/^.* (?=\S{1,2}$)/u, "");
    return [this.found.x, this.found.y]
      .map(({ label }, axis) => `${symbolOf(label)} = ${formatNumber(values[axis], digits)}`)
      .join(", ");
  }

  #bySteps(): { shadeOf: (cell: number) => number; ends: [string, string] } {
    const usual = usualSteps(this.found, 0.002);
    const [fewest, most] = usual ?? [0, 0];
    const shade = stepShades(fewest, most);
    const { steps } = this.found;
    return {
      shadeOf: (cell) => shade(steps[cell] ?? 0),
      ends: usual ? [formatCount(fewest), formatCount(most)] : ["", ""],
    };
  }

  /** On a log scale above the lowest, up to the loss at the start: any higher is as bad. */
  #byLoss(): { shadeOf: (cell: number) => number; ends: [string, string] } {
    const { loss } = this.found;
    const stride = Math.ceil(loss.length / 5000) | 1;
    const lowest = loss.reduce((least, value) => (value < least ? value : least), Infinity);
    const sample = loss.filter((value, cell) => cell % stride === 0 && value > lowest).sort();
    const usual = sample[Math.floor(0.9 * sample.length)] ?? lowest;
    const highest = this.startLoss > lowest ? Math.min(this.startLoss, sample.at(-1) ?? lowest) : usual;
    const floor =
      Math.max(1e-12 * (highest - lowest), (sample[Math.floor(0.03 * sample.length)] ?? lowest) - lowest) || 1;
    const span = Math.log1p((highest - lowest) / floor) || 1;
    return {
      shadeOf: (cell) => Math.min(1, Math.log1p(((loss[cell] ?? NaN) - lowest) / floor) / span),
      ends: lowest < Infinity ? [formatNumber(lowest, 3), formatNumber(highest, 3)] : ["", ""],
    };
  }

  #marks(scales: Scales, { colors }: Theme): Shape[] {
    const { theory, best } = this.found;
    const label = (at: Point, words: string, align: "left" | "right" = "left") =>
      text(shifted(at, [align === "left" ? 9 : -9, 0]), words, { color: colors.ink, halo: colors.paper, align });
    const rimmed = (points: number[], name: string, dash?: number[]): Shape[] => {
      const inside = Array.from({ length: points.length / 2 }, (_, index) => pointAt(points, index)).filter((at) =>
        contains(scales.box, at),
      );
      const middle = inside[Math.floor((dash ? 0.5 : 0.12) * inside.length)];
      return [
        clip(scales.box, [
          line(points, { color: colors.paper, width: 3.5, opacity: 0.8 }),
          line(points, { color: colors.ink, width: 1.4, dash }),
        ]),
        ...(middle ? [label(middle, name, dash ? "right" : "left")] : []),
      ];
    };
    const mark = (at: Point, marker: "diamond" | "triangle", name: string, align?: "right"): Shape[] =>
      contains(scales.box, at, 1)
        ? [
            { kind: "marks", points: at, marker, radius: 3.5, color: colors.ink, edge: colors.paper },
            label(at, name, align),
          ]
        : [];
    const optimum = scales.placeAll(theory?.optimum ?? []);
    const shapes = [
      ...(theory ? rimmed(scales.placeAll(theory.boundary), "stability limit") : []),
      ...(optimum.length === 2 ? mark(pointAt(optimum, 0), "diamond", "optimum") : rimmed(optimum, "optimum", [5, 3])),
      ...(best === undefined || optimum.length === 2
        ? []
        : mark(scales.place(...this.valuesOf(best)), "triangle", "best", "right")),
    ];
    return declutter(shapes, scales.box, []);
  }
}
