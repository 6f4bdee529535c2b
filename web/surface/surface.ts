import { range } from "d3-array";
import { html, nothing, type TemplateResult } from "lit";
import { declutter } from "../draw/declutter.ts";
import { formatNumber } from "../draw/format.ts";
import type { Frame } from "../draw/frame.ts";
import { plot, type Listeners } from "../draw/plot.ts";
import { clamp } from "../draw/scale.ts";
import { between, dots, line, resized, shifted, text, type Point, type Shape, type Size } from "../draw/shapes.ts";
import { Trail } from "../draw/trail.ts";
import { prefersStillness } from "../lab/playback.ts";
import { Fields } from "../views/fields.ts";
import type { Host, View, ViewKind } from "../figure/registry.ts";
import type { Progress } from "../lab/experiment.ts";
import { Memo } from "../lab/memo.ts";
import { gestures } from "../views/gestures.ts";
import { Lattice } from "../views/lattice.ts";
import { mapFrame } from "../views/map-frame.ts";
import { pathShapes } from "../views/paths.ts";
import { Tagger } from "../views/tags.ts";
import { trace, type Traced } from "../views/terrain.ts";
import { Camera, type Pose } from "./camera.ts";
import { sharedRenderer } from "./renderer.ts";

const overhead: Pose = { turn: 0, tilt: 0 };
const degrees = 180 / Math.PI;
const steepestTilt = 83;
const mostPathPoints = 4000;
const heightMeans = {
  even: "Height is J",
  log: "Height is log J above the minimum",
  quantile: "Height is the quantile of J",
};

/** A path in the block's coordinates, at every `stride`th step. */
interface Climb {
  stride: number;
  points: [u: number, v: number, height: number][];
}

/** The landscape in relief. It rises out of the contour map, and sinks back into it. */
class SurfaceView implements View {
  readonly #fields: Fields;
  readonly #lattice: Lattice;
  readonly #listeners: Listeners;
  readonly #ground = new Memo<Traced>();
  readonly #climbs = new Memo<Climb[]>();
  readonly #relief = new Memo<Shape[]>();
  readonly #trails = new Memo<Trail[]>();
  readonly #tagger = new Tagger(() => this.host.requestUpdate());
  readonly #restingPose = new Memo<Pose>();
  /** The pose on the way up from the map, or back down. */
  #gliding: Pose | undefined;
  #glide: number | undefined;

  constructor(readonly host: Host) {
    this.#fields = new Fields(host);
    this.#lattice = new Lattice(host);
    const orbit = (from: Point, to: Point) => {
      const [dx, dy] = between(from, to);
      this.#setPose({ turn: this.#pose.turn + dx / 200, tilt: this.#pose.tilt - dy / 200 });
    };
    this.#listeners = gestures({ ownsWheel: false, ownsTouch: true, transform: orbit, point: () => undefined });
    if (host.playground) this.#glideBetween(overhead, this.#pose);
  }

  get #pose(): Pose {
    const { turn = 26, tilt = 54 } = this.host.lab.view;
    return this.#gliding ?? this.#restingPose.get([turn, tilt], () => ({ turn: turn / degrees, tilt: tilt / degrees }));
  }

  stage(description: string): TemplateResult {
    const angle = (name: keyof Pose, min: number, max: number) =>
      this.#fields.number({
        id: name,
        label: name,
        isWhole: true,
        value: Math.round(this.#pose[name] * degrees),
        slider: { min, max, scale: "linear" },
        set: (to) => this.#setPose({ ...this.#pose, [name]: to / degrees }),
      });
    return html`<div class="map surface">
        ${plot(this.host.theme, `The landscape as a surface, which turns when it is dragged. ${description}`, (size) => this.#draw(size), this.#listeners)}
      </div>
      ${this.host.offers("zoom") ? html`<div class="pose">${angle("turn", -180, 180)} ${angle("tilt", 0, steepestTilt)}</div>` : nothing}`;
  }

  close(done: () => void): void {
    this.#glideBetween(this.#pose, overhead, done);
  }

  dispose(): void {
    this.#tagger.dispose();
    this.#lattice.dispose();
    this.#stopGliding();
  }

  #stopGliding(): void {
    if (this.#glide !== undefined) cancelAnimationFrame(this.#glide);
    this.#gliding = undefined;
  }

  #setPose({ turn, tilt }: Pose): void {
    this.#stopGliding();
    const inDegrees = (angle: number) => Math.round(100 * angle * degrees) / 100;
    this.host.lab.look({
      turn: inDegrees(Math.atan2(Math.sin(turn), Math.cos(turn))),
      tilt: clamp(inDegrees(tilt), 0, steepestTilt),
    });
  }

  #glideBetween(from: Pose, goal: Pose, done?: () => void): void {
    const began = performance.now();
    const duration = prefersStillness() ? 0 : 700;
    const tick = () => {
      const time = duration > 0 ? Math.min(1, (performance.now() - began) / duration) : 1;
      const eased = time * time * (3 - 2 * time);
      this.#stopGliding();
      this.host.requestUpdate();
      if (time === 1) return done?.();
      this.#gliding = {
        turn: from.turn + eased * (goal.turn - from.turn),
        tilt: from.tilt + eased * (goal.tilt - from.tilt),
      };
      this.#glide = requestAnimationFrame(tick);
    };
    tick();
  }

  #draw(size: Size): Shape[][] {
    const { lab, theme } = this.host;
    const frame = mapFrame(lab, size);
    const surface = this.#lattice.within(frame.window);
    if (!surface) return [];
    const { landscape, through } = surface;
    const subject = [landscape, ...frame.window, lab.view.spacing, lab.view.levels, lab.plane.identity];
    const cell = landscape.facts.work > 150 ? 10 : 4;
    const traced = this.#ground.get(subject, () => trace(landscape, frame, { cell, through, view: lab.view }));
    const climbs = this.#climbs.get([traced, lab.plane], () =>
      lab.results.map((result, run) => this.#climbOf(result, run, frame, traced)),
    );
    const camera = new Camera(frame.box, this.#pose);
    const seen = [this.#pose, size.width, size.height];
    const relief = this.#relief.get([traced, ...seen, theme], () => this.#reliefOf(traced, camera, size));
    const trailOf = ({ stride, points }: Climb) => {
      const placed = points.map((point) => camera.project(...point));
      const at = (step: number) => placed[Math.floor(step / stride)];
      return new Trail(
        { left: 0, top: 0, ...size },
        Math.max(0, (placed.length - 1) * stride + 1),
        (step) => at(step)?.[0] ?? NaN,
        (step) => at(step)?.[1] ?? NaN,
      );
    };
    const trails = this.#trails.get([climbs, ...seen], () => climbs.map(trailOf));
    const tags = this.#tagger.tags(trails, lab.labels);
    const starts = dots(
      trails.flatMap((trail) => (trail.count > 0 ? trail.head(0) : [])),
      3.5,
      theme.colors.paper,
      theme.colors.ink,
    );
    const paths = pathShapes(trails, tags, lab.playback.time, lab.selected, theme);
    return [
      relief,
      declutter([...this.#captions(traced, camera, frame), ...paths, starts], { left: 0, top: 0, ...size }, []),
    ];
  }

  /** The path for as long as it stays over the surface. */
  #climbOf({ loss }: Progress, run: number, { window: [xMin, xMax, yMin, yMax] }: Frame, { levels }: Traced): Climb {
    const { landscape, plane, experiment } = this.host.lab;
    const path = plane.pathOf(run);
    const skipped = Math.max(1, Math.ceil(loss.length / mostPathPoints));
    const stride = skipped * experiment.lossEvery;
    const places = range(0, loss.length, skipped).map((index) => {
      const [x = NaN, y = NaN] = path.places.subarray(index * experiment.lossEvery * path.stride);
      return [(x - xMin) / (xMax - xMin), (y - yMin) / (yMax - yMin)] as const;
    });
    const leaves = places.findIndex((place) => place.some((share) => Math.abs(share - 0.5) > 1.5));
    const values = places.slice(0, leaves < 0 ? undefined : leaves).map((_, index) => loss[index * skipped] ?? 0);
    const heights = landscape.relief(values, levels);
    return { stride, points: Array.from(heights, (height, index) => [...(places[index] ?? [0, 0]), height]) };
  }

  #reliefOf(traced: Traced, camera: Camera, size: Size): Shape[] {
    const { theme } = this.host;
    const source = sharedRenderer()?.draw(traced, camera, size, this.#pose.tilt, theme);
    const floor = [0, 1, 2, 3, 0].flatMap((corner) =>
      camera.project(Number(corner === 1 || corner === 2), Number(corner > 1), 0),
    );
    return [
      line(floor, { color: theme.colors.rule, width: 1.5 }),
      ...(source ? [{ kind: "image", source, box: { left: 0, top: 0, ...size } } as const] : []),
    ];
  }

  #captions({ spacing }: Traced, camera: Camera, { window }: Frame): Shape[] {
    if (this.#pose.tilt < 0.3) return [];
    const { lab, theme } = this.host;
    const style = { color: theme.colors.muted, halo: theme.colors.paper };
    const onFloor = (u: number, v: number) => camera.project(u, v, 0);
    // Each axis is named along whichever of its two edges is nearer.
    const name = (one: Point, other: Point, axis: 0 | 1) => {
      const at = one[1] >= other[1] ? one : other;
      const words = `${lab.plane.names[axis]}: ${formatNumber(window[2 * axis], 2)} to ${formatNumber(window[2 * axis + 1], 2)}`;
      return text(shifted(at, resized(between(onFloor(0.5, 0.5), at), 44)), words, { ...style, align: "center" });
    };
    return [
      text([4, 10], heightMeans[spacing], style),
      name(onFloor(0.5, 0), onFloor(0.5, 1), 0),
      name(onFloor(0, 0.5), onFloor(1, 0.5), 1),
    ];
  }
}

const withoutWebGl: View = {
  panel: () =>
    html`<p class="note">
      The surface needs WebGL 2, which this browser does not offer. Everything else works without it.
    </p>`,
};

export const surface: ViewKind = {
  key: "surface",
  title: "3-D",
  suits: (lab) => lab.dimension > 1,
  create: (host) => (sharedRenderer() ? new SurfaceView(host) : withoutWebGl),
};
