import { extent, range, sort } from "d3-array";
import { statuses } from "../../wasm/findings.ts";
import { declutter } from "../draw/declutter.ts";
import { formatNumber } from "../draw/format.ts";
import { boxWithin, padded } from "../draw/frame.ts";
import { type Span } from "../draw/scale.ts";
import { clip, dots, line, rectangle, shifted, text, type Shape, type Size } from "../draw/shapes.ts";
import type { Theme } from "../draw/theme.ts";
import type { Answer } from "./pursuit.ts";
import { measures, type Measure } from "./questions.ts";
import { Scales } from "./scales.ts";

type Found = Answer<"finder">["result"];

function valuesOf({ loss, steps, status }: Found, measure: Measure): number[] {
  if (measure === "loss") return Array.from(loss);
  return Array.from(steps, (count, trial) => (statuses[status[trial] ?? 0] === "converged" ? count : NaN));
}

/** Up to a little over the loss at the start, since any higher is as bad. */
function heightsOf(values: number[], ceiling: number): Span {
  const [low = 0, highest = 1] = extent(values);
  const high = ceiling > low ? Math.min(highest, ceiling + 0.5 * (ceiling - low)) : highest;
  const floor = Math.max(low, 1e-30 * high);
  if (low >= 0 && high > 20 * floor) {
    const [from, to] = padded(Math.log10(floor), Math.log10(high), 0.1);
    return { from: 10 ** from, to: 10 ** to, scale: "log" };
  }
  const [from, to] = padded(low, high, 0.1);
  return { from, to, scale: "linear" };
}

export function scalesOf(found: Found, measure: Measure, startLoss: number, size: Size): Scales {
  const [least = 1, most = 1] = extent(found.lr);
  const heights = heightsOf(valuesOf(found, measure), measure === "loss" ? startLoss : Infinity);
  return new Scales(boxWithin(size, 46, 20, 10, 36), { from: least / 1.4, to: most * 1.4, scale: "log" }, heights);
}

/** The trials as a curve, with dots at the powers of ten, and shading where runs fail. */
export function finderShapes(found: Found, measure: Measure, scales: Scales, theme: Theme, color: string): Shape[] {
  const { lr, loss, coarseCount, best } = found;
  const { colors } = theme;
  const { box } = scales;
  const values = valuesOf(found, measure);
  const floor = scales.y.scale === "log" ? scales.valueAt([0, box.top + box.height - 2])[1] : -Infinity;
  const place = (trial: number) => scales.place(lr[trial] ?? NaN, Math.max(floor, values[trial] ?? NaN));
  const inOrder = sort(range(lr.length), (trial) => lr[trial]);
  const lastGood = inOrder.findLastIndex((trial) => !Number.isNaN(loss[trial]));
  const firstBad = inOrder[lastGood + 1];
  const edge = firstBad === undefined ? undefined : lastGood < 0 ? box.left : place(firstBad)[0];
  const bestAt = best && place(lr.indexOf(best.lr));
  const marks = [
    ...(edge === undefined
      ? []
      : [
          rectangle({ ...box, left: edge, width: box.left + box.width - edge }, colors.ink, 0.09),
          text([box.left + box.width - 3, box.top + box.height - 9], "fails", { color: colors.muted, align: "right" }),
        ]),
    line(inOrder.flatMap(place), { color, width: 1.8 }),
    dots(
      range(coarseCount)
        .flatMap(place)
        .filter((_, at, all) => Number.isFinite(all[at | 1])),
      3,
      color,
      colors.paper,
    ),
    ...(bestAt && Number.isFinite(bestAt[1])
      ? [
          {
            kind: "marks",
            points: bestAt,
            marker: "triangle",
            radius: 4,
            color: colors.ink,
            edge: colors.paper,
          } satisfies Shape,
          text(shifted(bestAt, [-4, -13]), `best ${formatNumber(best.lr, 4)}`, {
            color: colors.ink,
            halo: colors.paper,
            align: "right",
          }),
        ]
      : []),
  ];
  return [...scales.axes(theme, "step size η", measures[measure], true), clip(box, declutter(marks, box, []))];
}
