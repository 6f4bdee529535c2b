import { html, nothing, type TemplateResult } from "lit";
import type { Window } from "../../wasm/scene.ts";
import { declutter } from "../draw/declutter.ts";
import { formatNumber, formatPoint } from "../draw/format.ts";
import type { Frame } from "../draw/frame.ts";
import { plot } from "../draw/plot.ts";
import { clamp } from "../draw/scale.ts";
import {
  clip,
  covers,
  contains,
  dots,
  line,
  resized,
  shifted,
  text,
  type Point,
  type Shape,
  type Size,
  heldIn,
} from "../draw/shapes.ts";
import { styleOf } from "../draw/theme.ts";
import { Trail } from "../draw/trail.ts";
import type { Handle, Host, MapContext, View } from "../figure/registry.ts";
import type { Progress } from "../lab/experiment.ts";
import { Memo } from "../lab/memo.ts";
import { gestures } from "./gestures.ts";
import { Ground } from "./ground.ts";
import { arrowKeys, handleButton } from "./handle.ts";
import { iconButton } from "./icons.ts";
import { legend } from "./legend.ts";
import { mapFrame } from "./map-frame.ts";
import { pathShapes } from "./paths.ts";
import { Tagger } from "./tags.ts";
import type { Traced } from "./terrain.ts";

/** The readout follows the pointer, so it must take well under a frame. */
const mostReadoutWork = 1e7;

/** The landscape with the runs on it: contours, or a curve for one variable. */
export class MapView {
  readonly #ground: Ground;
  readonly #frames = new Memo<Frame>();
  readonly #trails = new Memo<Trail[]>();
  readonly #tagger = new Tagger(() => this.host.requestUpdate());
  readonly #base = new Memo<Shape[]>();
  readonly #listeners;
  #size: Size | undefined;
  #pointer: Point | undefined;

  constructor(readonly host: Host) {
    this.#ground = new Ground(host);
    this.#listeners = gestures({
      ownsWheel: host.playground,
      ownsTouch: host.playground,
      isOn: () => host.offers("zoom"),
      transform: (from, to, factor) => this.#transform(from, to, factor),
      point: (at) => {
        this.#pointer = at;
        host.requestUpdate();
      },
    });
  }

  render(views: View[], description: string): TemplateResult {
    const { lab, theme } = this.host;
    const size = this.#size;
    const map = size && this.#context(size);
    if (map) this.#ground.layer(map.frame); // Traced now, since the legend describes it.
    if (map) for (const view of views) view.underlay?.(map); // And their panels describe these.
    const zooms = this.host.offers("zoom");
    const handles = map
      ? [
          ...(this.host.offers("start") && lab.plane.choice.kind === "coordinates" ? this.#startHandles(map) : []),
          ...views.flatMap((view) => view.handles?.(map) ?? []),
        ]
      : [];
    return html`<div
        class="map"
        aria-busy=${this.#ground.lattice.isBusy}
        role="group"
        aria-label=${zooms ? "Map. Hold Alt and press the arrow keys to pan." : "Map"}
        @keydown=${zooms ? this.#onKey : undefined}
      >
        ${plot(theme, description, (drawn) => this.#draw(drawn, views), this.#listeners)}
        ${handles.map((handle) => (map && contains(map.frame.box, handle.at, 1) ? handleButton(handle, size) : nothing))}
        ${zooms ? this.#tools(handles) : nothing} ${map ? this.#readout(map.frame) : nothing}
      </div>
      ${this.host.offers("legend") && lab.dimension > 1 ? legend(this.host, this.traced) : nothing}`;
  }

  /** The contours as they were last drawn. */
  get traced(): Traced | undefined {
    return this.#ground.traced;
  }

  dispose(): void {
    this.#ground.dispose();
    this.#tagger.dispose();
  }

  #tools(handles: Handle[]): TemplateResult {
    const { lab } = this.host;
    const coversHandle = handles.some(
      ({ at: [x, y] }) => x > (this.#size?.width ?? 0) - 140 && y < 110 && y < (this.#size?.height ?? 0) / 2,
    );
    return html`<div class="tools ${coversHandle ? "low" : ""}">
      ${iconButton("plus", "Zoom in", () => this.#zoom(1.5))}
      ${iconButton("minus", "Zoom out", () => this.#zoom(1 / 1.5))}
      ${iconButton("fit", "Fit the view to the runs", () => lab.look({ window: lab.frame() }))}
    </div>`;
  }

  #context(size: Size): MapContext {
    const { lab } = this.host;
    const frame = this.#frames.get(
      [size.width, size.height, ...lab.view.window, lab.dimension, lab.view.equalAxes],
      () => mapFrame(lab, size),
    );
    const heightAt = (x: number) => (Number.isFinite(x) ? lab.landscape.evaluate([x], false).value : NaN);
    return {
      frame,
      contours: () => this.#ground.lines,
      place: (point) => {
        const [x, y] = lab.plane.project(point);
        return frame.place(x, lab.dimension > 1 ? y : heightAt(x));
      },
      pixelsOf: (move) => frame.move(lab.plane.project(move)),
    };
  }

  #draw(size: Size, views: View[]): Shape[][] {
    const { lab, theme } = this.host;
    const map = this.#context(size);
    const ground = this.#ground.layer(map.frame);
    // The handles and the legend are laid out for this size.
    if (size.width !== this.#size?.width || size.height !== this.#size.height) {
      this.#size = size;
      queueMicrotask(() => this.host.requestUpdate());
    }
    const underlays = views.flatMap((view) => (view.underlay ? [view.underlay(map)] : []));
    const starts = this.#startHandles(map).map((handle) => handle.at);
    const trails = this.#trails.get([map.frame, lab.plane], () =>
      lab.results.map((result, run) => this.#trailOf(result, run, map.frame)),
    );
    const tags = this.#tagger.tags(
      trails,
      lab.labels,
      starts.flatMap((at) => [-14, 0, 14].flatMap((dx) => [-22, -9, 9].map((dy) => shifted(at, [dx, dy])))),
    );
    const overlays = views.flatMap((view) => view.overlay?.(map) ?? []);
    const top = [
      ...this.#tangent(map),
      ...pathShapes(trails, overlays.length > 0 ? "faded" : tags, lab.playback.time, lab.selected, theme),
      dots(starts.flat(), 3.5, theme.colors.paper, theme.colors.ink),
      ...starts
        .slice(0, overlays.length > 0 ? 0 : 1)
        .map((at) =>
          text(shifted(at, [0, -19]), "start", { color: theme.colors.ink, halo: theme.colors.paper, align: "center" }),
        ),
      ...overlays,
    ];
    const { box } = map.frame;
    return [
      this.#base.get([ground, ...underlays], () => {
        // Shading and contours take half a frame to paint, and an underlay's image may hide them all.
        const isHidden = underlays.flat().some((shape) => shape.kind === "image" && covers(shape.box, box));
        return [...ground.filter(({ kind }) => !isHidden || kind !== "clip"), clip(box, underlays.flat())];
      }),
      [clip(box, declutter(top, box, starts))],
    ];
  }

  #trailOf({ loss }: Progress, run: number, frame: Frame): Trail {
    const { plane, landscape, experiment } = this.host.lab;
    const { places, stride } = plane.pathOf(run);
    const count = places.length / stride;
    // On a curve, the height is the loss. A costly one is taken from the last step where it was recorded.
    const isSampled = stride === 1 && loss.length < count && count * landscape.facts.work < 1e8;
    const [heights, every] = isSampled ? [landscape.sample(places).values, 1] : [loss, experiment.lossEvery];
    const yOf = (step: number) => (stride > 1 ? places[step * stride + 1] : heights[Math.floor(step / every)]);
    return new Trail(
      frame.box,
      count,
      (step) => frame.x(places[step * stride] ?? NaN),
      (step) => frame.y(yOf(step) ?? NaN),
    );
  }

  #tangent(map: MapContext): Shape[] {
    const { lab, theme } = this.host;
    const focus = lab.dimension === 1 ? lab.focus : undefined;
    if (!focus) return [];
    const slope = lab.landscape.evaluate(focus.point, false).gradient[0] ?? NaN;
    const at = map.place(focus.point);
    const arm = resized(map.frame.move([1, slope]), 90);
    const { color } = styleOf(theme, focus.run);
    return [
      line([...shifted(at, arm, -1), ...shifted(at, arm)], { color: theme.colors.ink, width: 1.2 }),
      text(shifted(at, [14, 20]), `slope ${formatNumber(slope, 4)}`, { color, halo: theme.colors.paper }),
    ];
  }

  #startHandles({ frame, place }: MapContext): Handle[] {
    const { lab } = this.host;
    const { start, runs } = lab.experiment.scene;
    const { top, height } = frame.box;
    const handle = (label: string, point: ArrayLike<number>, set: (start: number[]) => void): Handle => {
      const [x, y] = place(point);
      // On a curve, the handle stays in reach even where the curve is off the picture or undefined.
      const shownY = lab.dimension > 1 ? y : clamp(Number.isNaN(y) ? top + height / 2 : y, top, top + height);
      const moveTo = (to: Point) => {
        const values = frame.roundValueAt(heldIn(frame.box, to));
        set(Array.from(point, (old, axis) => values[lab.plane.choice.axes.indexOf(axis)] ?? old));
      };
      return { label: `${label}, at ${formatPoint(point)}`, at: [x, shownY], moveTo };
    };
    return [
      handle("Start", start, (point) => lab.edit({ start: point }, "start")),
      ...runs.flatMap((run, index) =>
        run.start
          ? [
              handle(`Start of ${lab.labels[index]}`, run.start, (point) =>
                lab.editRun(index, { ...run, start: point }, "start"),
              ),
            ]
          : [],
      ),
    ];
  }

  #readout(frame: Frame): TemplateResult | typeof nothing {
    const { lab } = this.host;
    if (!this.#pointer || !contains(frame.box, this.#pointer)) return nothing;
    const values = frame.roundValueAt(this.#pointer);
    const { landscape, through, names, isPlain } = lab.plane;
    if (landscape.facts.work > mostReadoutWork) return nothing;
    const point = Array.from(through, (held, axis) => values[axis] ?? held);
    const { value, gradient } = landscape.evaluate(point, false);
    return html`<div class="readout">
      <span>${isPlain ? "θ" : `(${names.join(", ")})`} = ${formatPoint(point, 8)}</span>
      <span>J = ${formatNumber(value, 4)}</span>
      ${Number.isFinite(value) ? html`<span>${isPlain ? "∇J" : "slopes"} = ${formatPoint(gradient, 3)}</span>` : nothing}
    </div>`;
  }

  #zoom(factor: number, move: Point = [0, 0]): void {
    const middle: Point = [(this.#size?.width ?? 0) / 2, (this.#size?.height ?? 0) / 2];
    this.#transform(middle, shifted(middle, move), factor);
  }

  readonly #onKey = (event: KeyboardEvent): void => {
    const direction = event.altKey ? arrowKeys[event.key] : undefined;
    if (!direction) return;
    event.preventDefault();
    this.#zoom(1, shifted([0, 0], direction, -40));
  };

  #transform(from: Point, to: Point, factor: number): void {
    if (!this.#size) return;
    const { frame } = this.#context(this.#size);
    const [anchor, under] = [frame.valueAt(from), frame.valueAt(to)];
    const edge = (value: number, index: number) =>
      anchor[index < 2 ? 0 : 1] + (value - under[index < 2 ? 0 : 1]) / factor;
    const window = this.host.lab.view.window.map(edge) as unknown as Window;
    const isDrawable = (low: number, high: number) =>
      high - low > Math.max(1e-11 * Math.abs(high), 1e-100) && high - low < 1e100;
    this.#pointer = undefined;
    if (isDrawable(window[0], window[1]) && isDrawable(window[2], window[3])) this.host.lab.look({ window });
  }
}
