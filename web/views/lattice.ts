import { range } from "d3-array";
import { Landscape } from "../../wasm/handles.ts";
import type { Numbers, Window } from "../../wasm/scene.ts";
import type { Host } from "../figure/registry.ts";
import type { Chore } from "../lab/lab.ts";
import { Memo } from "../lab/memo.ts";

/** With more work than this at each point, a function is drawn from a lattice of its values. */
export const mostDirectWork = 1e4;

/** Nodes along each side, from coarse to fine. Four are enough for a quadratic. */
const sides = [5, 9, 17, 33, 65, 97];
const mostWork = { first: 6e6, last: 4e9, still: 5e8 };
const slice = 6;

interface Task {
  source: Landscape;
  window: Window;
  held: number[];
  sides: number[];
  values: number[];
}

/** The function on the map's plane, in a form that is quick to trace. A costly one is refined in the background. */
export class Lattice implements Chore {
  readonly #subject = new Memo<void>();
  /** It stays until there is a newer one. */
  #surface: Landscape | undefined;
  #task: Task | undefined;
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(readonly host: Host) {
    host.lab.chores.add(this);
  }

  get isBusy(): boolean {
    return this.#task !== undefined;
  }

  within(window: Window): { landscape: Landscape; through: Numbers } | undefined {
    const { landscape, through, identity } = this.host.lab.plane;
    const isDirect = landscape.facts.work <= mostDirectWork;
    this.#subject.get([landscape, identity, ...window], () => {
      this.#task = isDirect ? undefined : this.#taskFor(landscape, window, through);
      if (isDirect) this.#surface = void this.#surface?.dispose();
      else this.hurry(this.host.isStill ? Infinity : slice);
    });
    return isDirect ? { landscape, through } : this.#surface && { landscape: this.#surface, through: [0, 0] };
  }

  review(): void {
    clearTimeout(this.#timer);
    if (!this.#task || this.host.lab.isSuspended) return;
    this.#timer = setTimeout(() => {
      const before = this.#surface;
      this.hurry(slice);
      if (this.#surface !== before) this.host.requestUpdate();
    });
  }

  hurry(budget: number): void {
    // The scene may have moved on while its map was off screen.
    if (this.#task?.source !== this.host.lab.plane.landscape) this.#task = undefined;
    for (const deadline = performance.now() + budget; this.#task && performance.now() < deadline;)
      this.#work(this.#task);
    this.review();
  }

  dispose(): void {
    this.host.lab.chores.delete(this);
    clearTimeout(this.#timer);
    this.#surface?.dispose();
  }

  #taskFor(source: Landscape, window: Window, through: Numbers): Task {
    const { work, isQuadratic } = source.facts;
    const finest = (most: number) =>
      Math.max(
        0,
        sides.findLastIndex((side) => side ** 2 * work <= most),
      );
    const last = finest(this.host.isStill ? mostWork.still : mostWork.last);
    const chosen = isQuadratic ? [4] : sides.slice(this.host.isStill ? last : finest(mostWork.first), last + 1);
    return { source, window, held: Array.from(through).slice(2), sides: chosen, values: [] };
  }

  /** About a millisecond's worth of nodes. */
  #work(task: Task): void {
    const { source, window, held, values } = task;
    const [side = 0] = task.sides;
    const along = (axis: number, node: number) =>
      (window[2 * axis] ?? 0) + ((window[2 * axis + 1] ?? 0) - (window[2 * axis] ?? 0)) * (node / (side - 1));
    const nodes = range(values.length, Math.min(side ** 2, values.length + Math.ceil(2e6 / source.facts.work)));
    const points = nodes.flatMap((node) => [along(0, node % side), along(1, Math.floor(node / side)), ...held]);
    values.push(...source.sample(points).values);
    if (values.length < side ** 2) return;
    this.#surface?.dispose();
    this.#surface = new Landscape(this.host.lab.engine, { grid: { window, columns: side, values } }, source);
    this.#task = task.sides.length > 1 ? { ...task, sides: task.sides.slice(1), values: [] } : undefined;
  }
}
