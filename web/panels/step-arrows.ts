import { max } from "d3-array";
import type { Step } from "../../wasm/explanations.ts";
import { formatNumber } from "../draw/format.ts";
import { between, dots, ellipse, line, resized, shifted, text, type Point, type Shape } from "../draw/shapes.ts";
import { styleOf, type Theme } from "../draw/theme.ts";
import type { Host, MapContext } from "../figure/registry.ts";
import { boldArrow, labelToward } from "./cursor.ts";

const lengthOf = (move: Point) => Math.hypot(...move);
const cross = (a: Point, b: Point) => a[0] * b[1] - a[1] * b[0];

/** A round factor that makes the step large enough to take apart. */
function magnification(step: Step, { frame, pixelsOf }: MapContext): number {
  const moves = [step, ...step.parts].map(({ move }) => move).concat(step.outlines?.[0]?.moves ?? []);
  const longest = max(moves, (move) => lengthOf(pixelsOf(move))) ?? 0;
  const wanted = Math.min(frame.box.width, frame.box.height) / 4.5 / longest;
  if (!(wanted > 1.8 && wanted < Infinity)) return 1;
  const decade = 10 ** Math.floor(Math.log10(wanted));
  return decade * ([2, 3, 5].find((mantissa) => 1.25 * mantissa * decade >= wanted) ?? 10);
}

/** Tip to tail, with each label on the outside of the triangle that they make with their sum. */
function partsOf(step: Step, origin: Point, move: (vector: number[]) => Point, color: string, theme: Theme): Shape[] {
  const sum = move(step.move);
  const turn = Math.sign(cross(sum, move(step.parts[0]?.move ?? []))) || 1;
  const normal = (along: Point, side: number): Point => [-along[1] * side, along[0] * side];
  const arrows = boldArrow(origin, shifted(origin, sum), { color, width: 3.2 }, theme);
  const labels = [labelToward(shifted(origin, sum, 0.55), normal(sum, -turn), "step", color, theme)];
  const parts = step.parts.filter((part) => lengthOf(move(part.move)) > 0);
  let tail = origin;
  for (const [index, part] of (parts.length > 1 ? parts : []).entries()) {
    const along = move(part.move);
    const hue = index === parts.length - 1 ? theme.colors.ink : theme.colors.good;
    arrows.push(...boldArrow(tail, shifted(tail, along), { color: hue, width: 1.8 }, theme));
    const isShort = lengthOf(along) < 24;
    const place =
      index > 0 && isShort
        ? { at: shifted(tail, along), away: sum }
        : { at: shifted(tail, along, index > 0 ? 0.6 : 0.4), away: normal(along, turn) };
    labels.push(labelToward(place.at, place.away, part.name, hue, theme));
    tail = shifted(tail, along);
  }
  return [...arrows, ...labels];
}

/** Each coordinate's step size as an arm of a cross; the longer arm is the bolder coordinate. */
function ratesOf(rates: number[], origin: Point, [towardX, towardY]: Point, symbols: string[], theme: Theme): Shape[] {
  const [alongX = 0, alongY = 0] = rates;
  const scale = 56 / Math.max(alongX, alongY);
  const { accent } = theme.colors;
  const [armX, armY]: [Point, Point] = [
    [alongX * scale, 0],
    [0, -alongY * scale],
  ];
  const arms = [
    ...shifted(origin, armX, -1),
    ...shifted(origin, armX),
    NaN,
    NaN,
    ...shifted(origin, armY, -1),
    ...shifted(origin, armY),
  ];
  return [
    { kind: "area", points: ellipse(origin, armX, armY), color: accent, opacity: 0.16 },
    line(arms, { color: accent, width: 1 }),
    ...rates.slice(0, 2).map((rate, axis) => {
      // On the side that the step leaves clear.
      const side: Point = axis === 0 ? [towardX > 0 ? -1 : 1, 0] : [0, towardY > 0 ? -1 : 1];
      return labelToward(
        shifted(origin, side, Math.max(rate * scale, 14)),
        side,
        `η for ${symbols[axis]}: ${formatNumber(rate, 3)}`,
        accent,
        theme,
      );
    }),
  ];
}

/** The downhill pull of other batches, all to one scale, round that of all the rows. */
function fanOf(
  batch: NonNullable<Step["batch"]>,
  origin: Point,
  reach: number,
  { pixelsOf }: MapContext,
  theme: Theme,
): Shape[] {
  const sizeOf = (gradient: number[]) => lengthOf(pixelsOf(gradient));
  const scale = -Math.min(
    Math.max(reach, 90) / sizeOf(batch.gradient),
    260 / (max([...batch.draws, batch.mean], sizeOf) ?? 1),
  );
  if (!Number.isFinite(scale)) return [];
  const tip = (gradient: number[]) => shifted(origin, pixelsOf(gradient), scale);
  const { ink, muted } = theme.colors;
  return [
    line(
      batch.draws.flatMap((gradient) => [...origin, ...tip(gradient), NaN, NaN]),
      { color: muted, width: 1, opacity: 0.45 },
    ),
    dots(batch.draws.flatMap(tip), 1.6, muted),
    ...boldArrow(origin, tip(batch.mean), { color: ink, width: 2 }, theme),
    labelToward(tip(batch.mean), between(origin, tip(batch.mean)), "−∇J of all rows", ink, theme),
  ];
}

function downhill(
  origin: Point,
  gradient: number[],
  words: string,
  length: number,
  { pixelsOf }: MapContext,
  theme: Theme,
): Shape[] {
  const arm = resized(pixelsOf(gradient), -length);
  const tip = shifted(origin, arm);
  const { muted } = theme.colors;
  return lengthOf(arm) > 0
    ? [
        ...boldArrow(origin, tip, { color: muted, width: 1.2, dash: [4, 3] }, theme),
        labelToward(tip, arm, words, muted, theme),
      ]
    : [];
}

/** Sets of corners joined each to each, with the last in the run's colour, and the points that were tried. */
function outlinesOf(
  { outlines = [], tried = [] }: Step,
  place: (move: number[]) => Point,
  color: string,
  theme: Theme,
): Shape[] {
  const { ink, paper } = theme.colors;
  const shapes = outlines.flatMap(({ moves }, index): Shape[] => {
    const corners = moves.map(place);
    const edges = corners.flatMap((from, corner) =>
      corners.slice(0, corner).flatMap((to) => [...from, ...to, NaN, NaN]),
    );
    const isLast = index === outlines.length - 1;
    return [
      { kind: "area", points: corners.flat(), color: isLast ? color : ink, opacity: isLast ? 0.18 : 0.07 },
      line(edges, isLast ? { color, width: 2 } : { color: ink, width: 1.2, dash: [4, 3] }),
      dots(corners.flat(), 2.5, isLast ? color : ink),
    ];
  });
  const middle = place([0, 0]);
  const trials = tried.flatMap(({ name, moves }) =>
    moves.map(place).flatMap((at) => [dots(at, 3, paper, ink), labelToward(at, between(middle, at), name, ink, theme)]),
  );
  return [...shapes, ...trials];
}

export function stepArrows(step: Step, map: MapContext, { lab, theme }: Host): Shape[] {
  const origin = map.place(step.from);
  const factor = step.model ? 1 : magnification(step, map);
  const move = (vector: number[]) => shifted([0, 0], map.pixelsOf(vector), factor);
  const { color } = styleOf(theme, lab.selected);
  const { left, top, height } = map.frame.box;
  const { paper, ink, good, muted } = theme.colors;
  const probe =
    step.probe && lengthOf(move(step.probe.move)) > 0
      ? { ...step.probe, at: shifted(origin, move(step.probe.move)) }
      : undefined;
  const reach = Math.min(260, lengthOf(move(step.move)));
  const isDownhill = (step.angle ?? 0) < 14;
  const notice = text(
    [left + 8, top + height - 14],
    `${step.outlines ? "The step is" : "Arrows"} magnified ${formatNumber(factor)}×`,
    {
      color: muted,
      halo: paper,
    },
  );
  return [
    ...outlinesOf(step, (corner) => shifted(origin, move(corner)), color, theme),
    ...(step.rates && lab.plane.isPlain
      ? ratesOf(step.rates, origin, move(step.move), lab.landscape.facts.symbols, theme)
      : []),
    ...(step.outlines
      ? []
      : step.batch
        ? fanOf(step.batch, origin, reach, map, theme)
        : downhill(origin, step.gradient, "−∇J", isDownhill ? reach + 34 : 74, map, theme)),
    ...(probe
      ? downhill(probe.at, probe.gradient, "−∇J there", lengthOf(move(step.parts.at(-1)?.move ?? [])) + 30, map, theme)
      : []),
    ...(step.outlines ? [] : partsOf(step, origin, move, color, theme)),
    ...(probe
      ? [dots(probe.at, 3, paper, good), labelToward(probe.at, move(probe.move), probe.name, good, theme)]
      : []),
    dots(origin, 3.5, ink, paper),
    ...(factor > 1 ? [notice] : []),
  ];
}
