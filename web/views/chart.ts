import { bisector, max, range } from "d3-array";
import { html, nothing, type TemplateResult } from "lit";
import type { Axis, Series } from "../../wasm/scene.ts";
import { formatCount, formatNumber } from "../draw/format.ts";
import { axes, boxWithin, Frame, padded } from "../draw/frame.ts";
import { locate, plot } from "../draw/plot.ts";
import { clamp } from "../draw/scale.ts";
import { clip, line, text, type Shape, type Size } from "../draw/shapes.ts";
import { styleOf, type Theme } from "../draw/theme.ts";
import type { Host, View, ViewKind } from "../figure/registry.ts";
import type { Bands } from "../lab/lab.ts";
import { Memo } from "../lab/memo.ts";
import { choice, optionsOf } from "./select.ts";
import { axesOn, columnOf, seriesOn, type Column } from "./series.ts";

interface Layout {
  frame: Frame;
  /** A value's height in pixels. On a log scale, 0 lies on the floor. */
  yOf: (value: number) => number;
  shapes: Shape[];
}

/** The range to show, which does not chase a run that blows up. */
function extentOf(
  columns: Pick<Column, "values">[],
  mayBlowUp: boolean,
): { low: number; high: number; leastPositive: number } {
  let [low, high, leastPositive] = [Infinity, -Infinity, Infinity];
  for (const { values } of columns) {
    const first = values[0] ?? 0;
    const last = values.at(-1) ?? 0;
    const bound = mayBlowUp && Math.abs(last) > 1e4 * Math.abs(first) ? 100 * (Math.abs(first) || 1) : Infinity;
    for (const value of values) {
      if (!(Math.abs(value) < bound)) continue;
      if (value < low) low = value;
      if (value > high) high = value;
      if (value > 0 && value < leastPositive) leastPositive = value;
    }
  }
  return { low, high, leastPositive };
}

/** The lowest and highest value in each column of pixels, which look the same as all of them. */
function outline({ values, every, xOf }: Column, { frame, yOf }: Omit<Layout, "shapes">): number[] {
  const points: number[] = [];
  const stride = Math.ceil(values.length / frame.box.width);
  for (let first = 0; first < values.length; first += stride) {
    let [lowest, highest] = [first, first];
    for (let index = first + 1; index < Math.min(first + stride, values.length); index++) {
      if ((values[index] ?? NaN) < (values[lowest] ?? NaN)) lowest = index;
      if ((values[index] ?? NaN) > (values[highest] ?? NaN)) highest = index;
    }
    for (const index of new Set([Math.min(lowest, highest), Math.max(lowest, highest)])) {
      points.push(frame.x(xOf(index * every)), yOf(values[index] ?? NaN));
    }
  }
  return points;
}

/** The middle half of many seeds and the middle nine tenths, round their median. */
function bandShapes(
  bands: Bands,
  column: Column | undefined,
  { frame, yOf }: Omit<Layout, "shapes">,
  theme: Theme,
): Shape[] {
  const { color } = styleOf(theme, bands.run);
  const along = (values: Float64Array) =>
    Array.from(bands.at, (step, index) => [frame.x(column?.xOf(step) ?? NaN), yOf(values[index] ?? NaN)]).filter(
      ([x]) => Number.isFinite(x),
    );
  const band = (low: Float64Array, high: Float64Array, opacity: number): Shape => ({
    kind: "area",
    points: [...along(low), ...along(high).reverse()].flat(),
    color,
    opacity,
  });
  return [
    band(bands.p5, bands.p95, 0.18),
    band(bands.p25, bands.p75, 0.3),
    line(along(bands.median).flat(), { color, width: 1.8 }),
  ];
}

class Chart implements View {
  readonly #columns = new Memo<Column[]>();
  readonly #layout = new Memo<Layout>();
  #frame: Frame | undefined;

  constructor(readonly host: Host) {}

  panel(): TemplateResult {
    const { lab, theme } = this.host;
    const [seriesNames, axisNames] = [seriesOn(lab), axesOn(lab)];
    const series = lab.view.chart && lab.view.chart in seriesNames ? lab.view.chart : "loss";
    const axis = lab.view.against && lab.view.against in axisNames ? lab.view.against : "steps";
    const columns = this.#columns.get([lab.results, series, axis], () =>
      // The validation losses come first, and the training losses lie faintly behind them.
      (series === "both" ? (["validation", "loss"] as const) : [series]).flatMap((each) =>
        lab.results.map((_, run) => columnOf(lab, run, each, axis)),
      ),
    );
    const seek = (event: PointerEvent) => {
      if (this.host.offers("playback"))
        this.#seek(columns[lab.selected], this.#frame?.valueAt(locate(event))[0] ?? 0, axis);
    };
    const bands = series === "loss" ? lab.bands : undefined;
    const scrub = (event: PointerEvent) => {
      // A finger that lands on the chart may only be scrolling the page, unless it then moves sideways.
      const mayScroll = event.pointerType === "touch" && Math.abs(event.movementX) <= Math.abs(event.movementY);
      if (event.buttons === 1 && !mayScroll) seek(event);
    };
    const tap = (event: PointerEvent) => event.pointerType === "touch" && seek(event);
    const draw = (size: Size) => {
      const layout = this.#layout.get([columns, bands, size.width, size.height, theme], () =>
        this.#lay(size, columns, bands, series, axis),
      );
      this.#frame = layout.frame;
      return [layout.shapes, this.#cursor(layout, columns.slice(0, lab.results.length))];
    };
    const ends = columns
      .slice(0, lab.results.length)
      .map(
        ({ values }, run) =>
          `${lab.labels[run]} goes from ${formatNumber(values[0], 3)} to ${formatNumber(values.at(-1), 3)}.`,
      );
    const { lossEvery } = lab.experiment;
    return html`<div class="row choices">
        ${choice(this.host, "Quantity on the chart", optionsOf(seriesNames), series, (chart) => lab.look({ chart: chart as Series }))}
        <span
          >against
          ${choice(this.host, "Horizontal axis", optionsOf(axisNames), axis, (against) => lab.look({ against: against as Axis }))}</span
        >
      </div>
      <div class="chart">
        ${plot(theme, `${seriesNames[series]} against ${axisNames[axis]}. ${ends.join(" ")}`, draw, { pointerdown: scrub, pointermove: scrub, pointerup: tap })}
      </div>
      ${series === "both" ? html`<p class="note">Strong lines are on the validation set, and faint ones on the training set.</p>` : nothing}
      ${lossEvery > 1 && columns[0]?.every === lossEvery ? html`<p class="note">Measured on all rows once in ${formatCount(lossEvery)} steps.</p>` : nothing}`;
  }

  #seek(column: Column | undefined, x: number, axis: Axis): void {
    const { playback, results, selected } = this.host.lab;
    const steps = range(results[selected]?.epoch.length ?? 0);
    if (column)
      playback.seek(
        axis === "steps"
          ? Math.min(Math.round(x), playback.lastStep())
          : bisector((step: number) => column.xOf(step)).center(steps, x),
      );
  }

  #lay(size: Size, columns: Column[], bands: Bands | undefined, series: Series, axis: Axis): Layout {
    const { theme } = this.host;
    const { low, high, leastPositive } = extentOf(
      [...columns, ...(bands ? [{ values: bands.p5 }, { values: bands.p95 }] : [])],
      series !== "lr" && series !== "beta",
    );
    const isLog =
      series !== "beta" && low >= 0 && high > (series === "gap" || series === "gradient" ? 10 : 200) * leastPositive;
    const floor = Math.max(Math.log10(leastPositive), Math.log10(high) - 36);
    const right = max(columns, ({ values, every, xOf }) => xOf(Math.max(0, values.length - 1) * every)) || 1;
    const heights = isLog ? padded(floor, Math.log10(high), low === 0 ? 0.1 : 0.04) : padded(low, high);
    const frame = new Frame(boxWithin(size), [0, right, ...heights]);
    const { top, height, left } = frame.box;
    const yOf = (value: number) =>
      clamp(frame.y(isLog ? Math.log10(value) : value), -1e4, isLog ? top + height - 1 : 1e4);
    const runs = this.host.lab.results.length;
    const lines = columns.map((column, index) =>
      line(outline(column, { frame, yOf }), {
        ...styleOf(theme, index % runs),
        ...(index === bands?.run || index >= runs ? { width: 1, opacity: 0.45 } : { width: 1.6 }),
      }),
    );
    const zero =
      isLog && low === 0
        ? [text([left + 4, top + height - 8], "0", { color: theme.colors.muted, halo: theme.colors.paper })]
        : [];
    return {
      frame,
      yOf,
      shapes: [
        ...axes(frame, theme, { isLog, grid: true, wholeX: axis !== "epochs" }),
        clip(frame.box, bands ? [...lines, ...bandShapes(bands, columns[bands.run], { frame, yOf }, theme)] : lines),
        ...zero,
      ],
    };
  }

  #cursor({ frame, yOf }: Layout, columns: Column[]): Shape[] {
    const { lab, theme } = this.host;
    return columns.flatMap(({ values, every, xOf }, run): Shape[] => {
      const index = Math.min(Math.floor(lab.playback.step / every), values.length - 1);
      const x = frame.x(xOf(index * every));
      const { color, marker } = styleOf(theme, run);
      const rule = line([x, frame.box.top, x, frame.box.top + frame.box.height], {
        color: theme.colors.muted,
        width: 1,
      });
      const mark: Shape = {
        kind: "marks",
        points: [x, yOf(values[index] ?? NaN)],
        marker,
        radius: 3.5,
        color,
        edge: theme.colors.paper,
      };
      return run === lab.selected && !lab.playback.followsEnd ? [rule, mark] : [mark];
    });
  }
}

export const chart: ViewKind = { key: "chart", title: "Chart", create: (host) => new Chart(host) };
