import { greatest, min } from "d3-array";
import { widthOf } from "../draw/declutter.ts";
import {
  arrow,
  between,
  contains,
  line,
  pointAt,
  resized,
  shifted,
  text,
  type Box,
  type Point,
  type Shape,
} from "../draw/shapes.ts";
import { styleOf, type Theme } from "../draw/theme.ts";
import type { Trail } from "../draw/trail.ts";
import { Flurry } from "../lab/flurry.ts";
import { Memo } from "../lab/memo.ts";

export interface Tag {
  text: string;
  /** The time along the path at which it stands; until that is reached, it goes with the head. */
  step: number;
  offset: Point;
}

const distance = (a: Point, b: Point) => Math.sqrt((a[0] - b[0]) ** 2 + (a[1] - b[1]) ** 2);

/** How far a label's box is from the nearest of `obstacles`, up to as far as matters. */
function roomAround([x, y]: Point, label: string, obstacles: Point[]): number {
  const half = widthOf(label) / 2;
  let room = 8;
  for (const obstacle of obstacles)
    room = Math.min(room, Math.max(0, Math.abs(obstacle[0] - x) - half, Math.abs(obstacle[1] - y) - 7));
  return room;
}

function within(box: Box, label: string, [x, y]: Point): Point {
  const half = widthOf(label) / 2 + 4;
  return [
    Math.max(box.left + half, Math.min(box.left + box.width - half, x)),
    Math.max(box.top + 12, Math.min(box.top + box.height - 12, y)),
  ];
}

/** Puts each label beside its path, where that is furthest from the others and nothing is in the way. */
function placeTags(trails: Trail[], labels: string[], avoid: Point[]): (Tag | undefined)[] {
  const crowds = trails.map((trail) => trail.samples(150).map(({ at }) => at));
  const obstacles = [...crowds.flat(), ...avoid];
  return trails.map((trail, run) => {
    const label = labels[run] ?? "";
    const reach = widthOf(label) / 2 + 10;
    const offsets: Point[] = [
      [reach, 0],
      [-reach, 0],
      [0, -17],
      [0, 17],
      [reach - 4, -14],
      [4 - reach, 14],
      [4 - reach, -14],
      [reach - 4, 14],
    ];
    const others = crowds.filter((_, other) => other !== run).flat();
    const otherHeads = trails.filter((other) => other !== trail).map((other) => other.head(Infinity));
    const end = { step: trail.count - 1, at: trail.head(Infinity) };
    const options = [...(contains(trail.box, end.at) ? [end] : []), ...trail.samples(12)].flatMap(({ step, at }) => {
      const distanceTo = (points: Point[]) => Math.min(40, min(points, (point) => distance(at, point)) ?? 40);
      // Beside another run's head, a label would seem to be that run's.
      const apart = distanceTo(others) + distanceTo(otherHeads) + (step === end.step ? 25 : 0);
      const near = obstacles.filter(
        (point) => Math.abs(point[1] - at[1]) < 45 && Math.abs(point[0] - at[0]) < 2 * reach + 10,
      );
      return offsets.map((offset) => {
        const centre = within(trail.box, label, shifted(at, offset));
        return { tag: { text: label, step, offset }, centre, merit: 12 * roomAround(centre, label, near) + apart };
      });
    });
    const best = greatest(options, (option) => option.merit);
    for (let dx = -reach; best && dx <= reach; dx += 10)
      obstacles.push(shifted(best.centre, [dx, -4]), shifted(best.centre, [dx, 4]));
    return best?.tag;
  });
}

/** Keeps labels where they are on their paths while those change, and places them afresh at rest. */
export class Tagger {
  readonly #flurry: Flurry;
  readonly #tags = new Memo<(Tag | undefined)[]>();
  #latest: (Tag | undefined)[] = [];

  constructor(changed: () => void) {
    this.#flurry = new Flurry(changed);
  }

  tags(trails: Trail[], labels: string[], avoid: Point[] = []): (Tag | undefined)[] {
    if (!this.#flurry.isOn([trails]) || this.#latest.length !== trails.length) {
      this.#latest = this.#tags.get([trails], () => placeTags(trails, labels, avoid));
    }
    return this.#latest.map((tag, run) => tag && { ...tag, text: labels[run] ?? "" });
  }

  dispose(): void {
    this.#flurry.stop();
  }
}

function lengthOf(points: number[]): number {
  let length = 0;
  for (let index = 1; 2 * index < points.length; index++)
    length += distance(pointAt(points, index - 1), pointAt(points, index)) || 0;
  return length;
}

function headOf(trail: Trail, time: number, run: number, theme: Theme): Shape[] {
  const { color, marker } = styleOf(theme, run);
  const head = trail.head(time);
  if (contains(trail.box, head))
    return [{ kind: "marks", points: head, marker, radius: 4.5, color, edge: theme.colors.paper }];
  const exit = trail.lastExitBefore(time);
  return exit ? arrow(shifted(exit.at, resized(between(exit.at, exit.from), 30)), exit.at, { color, width: 3.5 }) : [];
}

/** Every run's path up to `time`, with the selected one on top. The others can be faded, to make way for an explanation. */
export function pathShapes(
  trails: Trail[],
  tags: (Tag | undefined)[] | "faded",
  time: number,
  selected: number,
  theme: Theme,
): Shape[] {
  const order = [...trails.entries()]
    .filter(([, trail]) => trail.count > 0)
    .sort(([a], [b]) => Number(a === selected) - Number(b === selected));
  const lines = order.flatMap(([run, trail]): Shape[] => {
    const { marker, ...stroke } = styleOf(theme, run);
    const points = trail.pointsUntil(time);
    // A crowded path is clearer thin, and dashes would only blur it.
    const style =
      lengthOf(points) > 4 * (trail.box.width + trail.box.height)
        ? { color: stroke.color, width: 1 / devicePixelRatio }
        : stroke;
    const opacity = tags === "faded" && run !== selected ? 0.3 : 1;
    return [
      line(points, { ...style, opacity }),
      { kind: "marks", points: trail.marksUntil(time), marker, radius: 2.6, color: stroke.color, opacity },
    ];
  });
  const labels = order.flatMap(([run, trail]) => {
    const tag = tags === "faded" ? undefined : tags[run];
    const anchor = tag && trail.head(Math.min(time, tag.step));
    // Heads that have barely parted would pile their labels up.
    const isCrowded = (at: Point) =>
      order.some(([other, rival]) => other !== run && distance(at, rival.head(time)) < 30);
    if (!anchor || !contains(trail.box, anchor) || (time < tag.step && isCrowded(anchor))) return [];
    const style = { color: styleOf(theme, run).color, halo: theme.colors.paper, align: "center", bold: true } as const;
    return [text(within(trail.box, tag.text, shifted(anchor, tag.offset)), tag.text, style)];
  });
  return [
    ...lines,
    ...order.flatMap(([run, trail]) => (tags === "faded" && run !== selected ? [] : headOf(trail, time, run, theme))),
    ...labels,
  ];
}
