import { greatest, min } from "d3-array";
import { widthOf } from "../draw/declutter.ts";
import { contains, distance, shifted, type Box, type Point, heldIn } from "../draw/shapes.ts";
import type { Trail } from "../draw/trail.ts";
import { Flurry } from "../lab/flurry.ts";
import { Memo } from "../lab/memo.ts";

/** A run's label on the picture. */
export interface Tag {
  text: string;
  /** The time along the path at which it stands; until that is reached, it goes with the head. */
  step: number;
  offset: Point;
}

/** How far a label's box is from the nearest of `obstacles`, up to as far as matters. */
function roomAround([x, y]: Point, label: string, obstacles: Point[]): number {
  const half = widthOf(label) / 2;
  let room = 8;
  for (const obstacle of obstacles)
    room = Math.min(room, Math.max(0, Math.abs(obstacle[0] - x) - half, Math.abs(obstacle[1] - y) - 7));
  return room;
}

export const within = (box: Box, label: string, at: Point): Point => heldIn(box, at, [widthOf(label) / 2 + 4, 12]);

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

  tags(trails: Trail[], names: string[], avoid: Point[] = []): (Tag | undefined)[] {
    // The key has each name in full.
    const labels = names.map((name) => name.replace(/^(.{34}).{3,}$/su, "$1…"));
    if (!this.#flurry.isOn([trails]) || this.#latest.length !== trails.length) {
      this.#latest = this.#tags.get([trails], () => placeTags(trails, labels, avoid));
    }
    return this.#latest.map((tag, run) => tag && { ...tag, text: labels[run] ?? "" });
  }

  dispose(): void {
    this.#flurry.stop();
  }
}
