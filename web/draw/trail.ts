import { bisectRight, sum } from "d3-array";
import { between, contains, pointAt, shifted, type Box, type Point } from "./shapes.ts";

/** The part of the segment from a to b that is inside the box, if any. */
function clipSegment({ left, top, width, height }: Box, a: Point, b: Point): [Point, Point] | undefined {
  // Measured from the nearer end, or a far one's rounding would swallow the box.
  if (Math.hypot(a[0] - left, a[1] - top) > Math.hypot(b[0] - left, b[1] - top)) {
    const clipped = clipSegment({ left, top, width, height }, b, a);
    return clipped && [clipped[1], clipped[0]];
  }
  const dx = b[0] - a[0];
  const dy = b[1] - a[1];
  const xs = [(left - a[0]) / dx, (left + width - a[0]) / dx];
  const ys = [(top - a[1]) / dy, (top + height - a[1]) / dy];
  const enter = Math.max(0, Math.min(...xs), Math.min(...ys));
  const leave = Math.min(1, Math.max(...xs), Math.max(...ys));
  const at = (share: number): Point => [a[0] + share * dx, a[1] + share * dy];
  return enter <= leave ? [at(enter), at(leave)] : undefined;
}

/** After this many strokes a path is a cloud, and only strokes that reach new ground are kept. */
const mostPlainStrokes = 2500;

/**
 * A path in pixels, clipped to a box and thinned to what can be seen, so that drawing a run of any
 * length up to any step costs about the same.
 */
export class Trail {
  readonly #points: number[] = [];
  /** The step at which each of the points is reached. */
  readonly #steps: number[] = [];
  /** Where the path leaves the box: the step, the place, and the point it came from. */
  readonly #exits: { step: number; at: Point; from: Point }[] = [];
  /** The steps that land far enough from the last to have a mark of their own. */
  readonly #marks: number[] = [];
  readonly #end: number = Infinity;

  constructor(
    readonly box: Box,
    readonly count: number,
    readonly xOf: (step: number) => number,
    readonly yOf: (step: number) => number,
  ) {
    const columns = Math.ceil(box.width / 3) + 1;
    const visited = new Uint8Array(columns * (Math.ceil(box.height / 3) + 1));
    const { left, top, width, height } = box;
    let [lastX, lastY, wasInside, isSkipping] = [NaN, NaN, false, false];
    let lastInside = -1;
    for (let step = 0; step < count; step++) {
      const x = xOf(step);
      const y = yOf(step);
      const distance = Math.abs(x - lastX) + Math.abs(y - lastY);
      if (distance < 0.8) continue;
      const isInside = x >= left && x <= left + width && y >= top && y <= top + height;
      if (isInside && (wasInside || step === 0)) {
        const cell = Math.floor((y - top) / 3) * columns + Math.floor((x - left) / 3);
        const skips = this.#steps.length > mostPlainStrokes && visited[cell] === 1;
        visited[cell] = 1;
        if (!skips && isSkipping) this.#add(step, [NaN, NaN], [lastX, lastY]);
        if (!skips) this.#add(step, [x, y]);
        if (distance > 9 && this.#marks.length < 300) this.#marks.push(step);
        isSkipping = skips;
      } else if (step > 0 && this.#steps.length < 4 * mostPlainStrokes) {
        this.#addClipped(step, [lastX, lastY], [x, y], isInside);
      }
      [lastX, lastY, wasInside] = [x, y, isInside];
      if (isInside) lastInside = step;
    }
    // A path that never comes back ends where it leaves: its later swings across the box say nothing.
    const parting = this.#exits.findIndex(({ step }) => step > lastInside);
    if (parting < 0 || lastInside < 0) return;
    this.#end = this.#exits[parting]?.step ?? Infinity;
    this.#exits.length = parting + 1;
    this.#steps.length = bisectRight(this.#steps, this.#end);
    this.#points.length = 2 * this.#steps.length;
  }

  #add(step: number, ...points: Point[]): void {
    for (const [x, y] of points) {
      this.#points.push(x, y);
      this.#steps.push(step);
    }
  }

  #addClipped(step: number, from: Point, to: Point, endsInside: boolean): void {
    const clipped = clipSegment(this.box, from, to);
    if (!clipped) return;
    this.#add(step, [NaN, NaN], ...clipped);
    if (!endsInside) this.#exits.push({ step, from: clipped[0], at: clipped[1] });
  }

  #at(step: number): Point {
    return [this.xOf(step), this.yOf(step)];
  }

  /** Where the path is at a time between steps. */
  head(time: number): Point {
    const step = Math.min(Math.floor(time), this.count - 1);
    const share = step < this.count - 1 ? time - step : 0;
    const [x, y] = this.#at(step);
    return share > 0 ? [x + share * (this.xOf(step + 1) - x), y + share * (this.yOf(step + 1) - y)] : [x, y];
  }

  pointsUntil(time: number): number[] {
    const points = this.#points.slice(0, 2 * bisectRight(this.#steps, time));
    const step = Math.min(Math.floor(time), this.count - 1);
    const tail = step >= this.#end ? undefined : clipSegment(this.box, this.#at(step), this.head(time));
    const isJoined =
      tail &&
      contains({ left: tail[0][0], top: tail[0][1], width: 0, height: 0 }, pointAt(points, points.length / 2 - 1), 2);
    if (tail) points.push(...(isJoined ? [] : [NaN, NaN]), ...tail.flat());
    return points;
  }

  marksUntil(time: number): number[] {
    return this.#marks.slice(0, bisectRight(this.#marks, time)).flatMap((step) => this.#at(step));
  }

  lastExitBefore(time: number): { at: Point; from: Point } | undefined {
    return this.#exits.findLast((exit) => exit.step <= Math.ceil(time));
  }

  /** About `most` places at even distances along the path, each with the time at which it is passed. */
  samples(most: number): { step: number; at: Point }[] {
    const strokes = this.#steps.slice(1).map((step, index) => {
      const from = pointAt(this.#points, index);
      const move = between(from, pointAt(this.#points, index + 1));
      return { step, from, move, length: Math.hypot(...move) || 0 };
    });
    const spacing = Math.max(6, sum(strokes, ({ length }) => length) / most);
    let ahead = spacing / 2;
    return strokes.flatMap(({ step, from, move, length }) => {
      const found = [];
      const isOneStep = Math.hypot(...between(from, this.#at(step - 1))) < 1;
      for (; ahead < length; ahead += spacing)
        found.push(
          isOneStep
            ? { step: step - 1 + ahead / length, at: shifted(from, move, ahead / length) }
            : { step, at: shifted(from, move) },
        );
      ahead -= length;
      return found;
    });
  }
}
