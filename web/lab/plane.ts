import { sum } from "d3-array";
import type { Engine } from "../../wasm/engine.ts";
import { Landscape } from "../../wasm/handles.ts";
import type { Projection } from "../../wasm/replies.ts";
import type { Numbers, PlaneKind, View } from "../../wasm/scene.ts";
import { formatNumber } from "../draw/format.ts";
import type { Point } from "../draw/shapes.ts";
import type { Experiment } from "./experiment.ts";

/** Past this work, the Hessian's eigenvectors are not on offer. */
export const mostCurvatureWork = 3e8;

export interface PlaneChoice {
  kind: PlaneKind;
  axes: readonly [number, number];
}

/** What a view asks for, as far as the problem allows. */
export function planeChoice({ scene, landscape }: Experiment, view: View): PlaneChoice {
  const { problem, start } = scene;
  const usual = problem.kind === "network" ? "paths" : "spectrum" in problem ? "hessian" : "coordinates";
  const kind = start.length > 2 ? (view.plane ?? usual) : "coordinates";
  return {
    kind: kind === "hessian" && landscape.facts.curvatureWork > mostCurvatureWork ? "paths" : kind,
    axes: start.length > 2 && view.axes?.every((axis) => axis < start.length) ? view.axes : [0, 1],
  };
}

/** The plane that the map shows, with the function on it. Its memory is held until `dispose`. */
export class Plane {
  readonly landscape: Landscape;
  /** The values of `landscape`'s variables past the first two. */
  readonly through: Numbers;
  /** There is none for the plane of the first two variables, which needs no projecting. */
  readonly projection: Projection | undefined;
  /** A different value whenever the function on the plane may be different. */
  readonly identity: string;

  /** It takes over the landscape of a `previous` one, if that is the same. */
  constructor(
    engine: Engine,
    readonly experiment: Experiment,
    readonly choice: PlaneChoice,
    run: number,
    previous?: Plane,
  ) {
    const isPlain = choice.kind === "coordinates" && choice.axes.join() === "0,1";
    const projection = (this.projection = isPlain ? undefined : experiment.race.plane(choice.kind, choice.axes, run));
    this.through = projection ? [0, 0] : experiment.scene.start;
    this.identity = JSON.stringify(projection?.slice ?? this.through.slice(2));
    const isSame = previous?.identity === this.identity && previous.experiment.landscape === experiment.landscape;
    this.landscape = !projection
      ? experiment.landscape
      : isSame
        ? previous.landscape
        : new Landscape(engine, { slice: projection.slice }, experiment.landscape);
  }

  get isPlain(): boolean {
    return !this.projection;
  }

  get names(): [string, string] {
    const { symbols } = this.experiment.landscape.facts;
    const [across, up] = this.choice.axes;
    if (this.projection?.curvatures) return ["flattest", "steepest"];
    return this.projection?.shares ? ["PC₁", "PC₂"] : [symbols[across] ?? "", symbols[up] ?? "J"];
  }

  /** What the reader must know, to see it as no more than a slice. */
  get caution(): string | undefined {
    const { curvatures, shares } = this.projection ?? {};
    const dimension = this.experiment.scene.start.length;
    const slice = `A slice of ${dimension} dimensions, through the selected run's end.`;
    if (curvatures)
      return `${slice} Its curvatures are ${curvatures.map((value) => formatNumber(value, 3)).join(" and ")}.`;
    if (shares) return `${slice} It explains ${formatNumber(100 * sum(shares), 3)}% of the paths' variance.`;
    return dimension > 2 ? "A slice through the start; paths are projected onto it" : undefined;
  }

  /** Where a point, or the tip of a move from 0, falls on it. With one variable there is no second number. */
  project(point: ArrayLike<number>): Point {
    const { slice } = this.projection ?? {};
    if (!slice) return [point[0] ?? NaN, point[1] ?? 0];
    const along = (axis: number[]) => sum(axis, (part, index) => part * (point[index] ?? 0));
    return [along(slice.across), along(slice.up)];
  }

  /** A run's points: each has `stride` numbers, of which the first two are its place. */
  pathOf(run: number): { places: Float64Array; stride: number } {
    const { theta = new Float64Array(), dimension = 1 } = this.experiment.results[run] ?? {};
    const projected = this.projection?.paths?.[run];
    return projected ? { places: projected, stride: 2 } : { places: theta, stride: dimension };
  }

  dispose(successor?: Plane): void {
    if (this.projection && successor?.landscape !== this.landscape) this.landscape.dispose();
  }
}
