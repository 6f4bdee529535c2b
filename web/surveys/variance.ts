import { extent, range } from "d3-array";
import { html, nothing, type TemplateResult } from "lit";
import type { Variance } from "../../wasm/findings.ts";
import { declutter } from "../draw/declutter.ts";
import { formatCount, formatNumber } from "../draw/format.ts";
import { boxWithin } from "../draw/frame.ts";
import { plot } from "../draw/plot.ts";
import { clip, dots, line, text, type Shape, type Size } from "../draw/shapes.ts";
import { styleOf } from "../draw/theme.ts";
import type { Host, View, ViewKind } from "../figure/registry.ts";
import { progressOf } from "./progress.ts";
import { Pursuit } from "./pursuit.ts";
import { Scales } from "./scales.ts";

const draws = 1000;

function shapesOf({ lab, theme }: Host, { sizes, measured, predicted, signal }: Variance, size: Size): Shape[] {
  const { colors } = theme;
  // With every row in the batch there is no variance, which a log scale cannot show.
  const shown = range(sizes.length).filter(
    (index) => (predicted[index] ?? 0) > 0 && (predicted[index] ?? 0) < Infinity,
  );
  const [low = 0.1, high = 1] = extent(shown, (index) => predicted[index]);
  const scales = new Scales(
    boxWithin(size, 46, 20, 10, 36),
    { from: 0.85, to: 1.15 * (sizes.at(-1) ?? 1), scale: "log" },
    { from: low / 2, to: 2 * high, scale: "log" },
  );
  const { box } = scales;
  const pointsOf = (values: Float64Array) =>
    shown.flatMap((index) => scales.place(sizes[index] ?? NaN, values[index] ?? NaN));
  const [, level] = scales.place(1, signal);
  const marks = [
    line([box.left, level, box.left + box.width, level], { color: colors.muted, width: 1, dash: [3, 3] }),
    ...(signal > low / 2 && signal < 2 * high
      ? [text([box.left + 4, level + 9], "‖∇J‖²", { color: colors.muted, halo: colors.paper })]
      : []),
    line(pointsOf(predicted), { color: colors.ink, width: 1.2 }),
    dots(pointsOf(measured), 3, styleOf(theme, lab.selected).color, colors.paper),
  ];
  return [...scales.axes(theme, "batch size B", "variance", true), clip(box, declutter(marks, box, []))];
}

function create(host: Host): View {
  const pursuit = new Pursuit<"variance">(host);
  const panel = (): TemplateResult => {
    const { scene, focus, selected: run } = host.lab;
    const point = Array.from(focus?.point ?? scene.start);
    pursuit.follow([scene.problem, JSON.stringify([point, scene.seed, scene.runs[run]])], () => [
      { kind: "variance", subject: scene, options: { run, point, draws } },
    ]);
    const found = pursuit.answer?.result;
    const title = `Variance of a batch's gradient at step ${formatCount(focus?.step ?? 0)}, against batch size`;
    const law = found?.withReplacement
      ? "σ²/B, since rows are drawn with replacement"
      : "(σ²/B)(N − B)/(N − 1), which is 0 when a batch has all N rows";
    const words =
      found &&
      `Each dot is the mean squared error of ${formatCount(draws)} batches' gradients. The line is ${law}. Here σ² = ${formatNumber(found.predicted[0], 3)}, and the full gradient's squared length is ${formatNumber(found.signal, 3)}.`;
    return html`<p class="note">${title}.</p>
      ${progressOf(pursuit, "Drawing batches")}
      ${
        found
          ? html`<div class="chart">
                ${plot(host.theme, `${title}. ${words}`, (size) => [shapesOf(host, found, size)])}
              </div>
              <p class="note">${words}</p>`
          : nothing
      }`;
  };
  return { panel, finish: () => pursuit.finish(), dispose: () => pursuit.dispose() };
}

export const variance: ViewKind = {
  key: "variance",
  title: "Gradient noise",
  suits: (lab) => lab.landscape.facts.rowCount > 1 && lab.scene.runs.length > 0,
  create,
};
