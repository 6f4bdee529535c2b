import type { Landscape } from "../../wasm/handles.ts";
import type { Numbers } from "../../wasm/scene.ts";
import { axes, type Frame } from "../draw/frame.ts";
import { clamp } from "../draw/scale.ts";
import { clip, line, rectangle, type Shape } from "../draw/shapes.ts";
import type { Host } from "../figure/registry.ts";
import { Flurry } from "../lab/flurry.ts";
import { Memo } from "../lab/memo.ts";
import { Lattice } from "./lattice.ts";
import { finestCell, terrain, trace, type Traced } from "./terrain.ts";

/** Milliseconds for tracing while the picture is changing, and once it has come to rest. */
const budgets = { hurried: 3, resting: 150 };

/** The map's bottom layer. While it changes every frame it is traced as finely as a frame allows. */
export class Ground {
  traced: Traced | undefined;
  /** The contours or the curve, without the ground under them. */
  lines: Shape[] = [];
  readonly #layer = new Memo<Shape[]>();
  readonly #flurry = new Flurry(() => this.host.requestUpdate());
  /** Measured, for each node and unit of work. */
  #millisecondsEach = 2e-6;
  readonly lattice: Lattice;

  constructor(readonly host: Host) {
    this.lattice = new Lattice(host);
  }

  layer(frame: Frame): Shape[] {
    const { lab, theme } = this.host;
    const { plane, view } = lab;
    const subject = [frame, plane.landscape, plane.identity, view.spacing, view.levels];
    const isHurried = this.#flurry.isOn(subject);
    const surface = lab.dimension > 1 ? this.lattice.within(frame.window) : undefined;
    return this.#layer.get([...subject, surface?.landscape, theme, isHurried], () => {
      const [xName, yName] = plane.names;
      if (lab.dimension > 1) {
        const ground = surface ? this.#contours(frame, surface, isHurried) : [rectangle(frame.box, theme.colors.panel)];
        return [clip(frame.box, ground), ...axes(frame, theme, { xName, yName })];
      }
      this.traced = undefined;
      const { points } = lab.landscape.curve(
        frame.window[0],
        frame.window[1],
        Math.min(4000, Math.ceil(2 * frame.box.width) + 1),
      );
      const curve = line(frame.placeAll(points), { color: theme.contour, width: 2.5 });
      return [
        rectangle(frame.box, theme.colors.panel),
        ...axes(frame, theme, { xName, yName, grid: true }),
        clip(frame.box, (this.lines = [curve])),
      ];
    });
  }

  dispose(): void {
    this.#flurry.stop();
    this.lattice.dispose();
  }

  #contours(
    frame: Frame,
    { landscape, through }: { landscape: Landscape; through: Numbers },
    isHurried: boolean,
  ): Shape[] {
    const { lab, theme } = this.host;
    const work = landscape.facts.work + 30;
    const nodes = budgets[isHurried ? "hurried" : "resting"] / (this.#millisecondsEach * work);
    const cell = clamp(
      Math.sqrt((frame.box.width * frame.box.height) / nodes),
      (isHurried ? 1.75 : 1) * finestCell,
      48,
    );
    const began = performance.now();
    this.traced = trace(landscape, frame, { cell, through, view: lab.view, isDraft: isHurried });
    const measured = (performance.now() - began) / (this.traced.size[0] * this.traced.size[1] * work);
    this.#millisecondsEach = (this.#millisecondsEach + measured) / 2;
    const shapes = terrain(frame, this.traced, theme);
    this.lines = shapes.slice(-1);
    return shapes;
  }
}
