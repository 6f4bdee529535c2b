import { isInputError } from "../../wasm/protocol.ts";
import type { Engine } from "../../wasm/engine.ts";
import type { Cloud } from "../../wasm/findings.ts";
import { borrowing, catalogueOf, Race, type Landscape } from "../../wasm/handles.ts";
import type { Catalogue } from "../../wasm/replies.ts";
import type { Panel, Run, Scene, SceneInput, View, Window } from "../../wasm/scene.ts";
import { padded } from "../draw/frame.ts";
import { clamp } from "../draw/scale.ts";
import { Experiment, type Progress } from "./experiment.ts";
import { labelsOf } from "./labels.ts";
import { Plane, planeChoice } from "./plane.ts";
import { Playback } from "./playback.ts";
import { UndoHistory } from "./undo.ts";

let catalogue: Catalogue | undefined;

/** Milliseconds of running in a frame. The rest of a long run follows in slices. */
const slice = 7;

/** A view's long work. */
export interface Chore {
  /** Told when the lab is suspended or resumed. */
  review(): void;
  /** Works for this many milliseconds at once. */
  hurry(budget: number): void;
}

/** Quantiles of the loss of many seeds of a run, at some of its steps. */
export type Bands = Cloud["bands"] & { run: number; at: Float64Array };

/** A figure's state. Controls edit the scene, and views derive everything from it. */
export class Lab {
  readonly catalogue: Catalogue;
  readonly playback: Playback;
  readonly history = new UndoHistory<Scene>();
  experiment!: Experiment;
  view!: View & { window: Window };
  plane!: Plane;
  labels: string[] = [];
  /** A challenge sets this, to keep what it has locked. */
  permits: (before: Scene, after: Scene) => boolean = () => true;
  onRefusal: ((error: Error) => void) | undefined;
  /** The noise cloud leaves these for the chart. */
  bands: Bands | undefined;
  readonly chores = new Set<Chore>();
  #timer: ReturnType<typeof setTimeout> | undefined;
  #isSuspended = false;
  /** Whether the window follows a plane that turns with the runs. It does not, once someone has chosen one. */
  #mayReframe = false;

  /** Throws if the scene is refused. */
  constructor(
    readonly engine: Engine,
    scene: SceneInput,
    readonly changed: () => void,
    /** What shows when the scene does not say. */
    readonly usualPanels: Panel[],
    /** Of one step of all the runs. */
    readonly mostWork?: number,
  ) {
    this.catalogue = catalogue ??= catalogueOf(engine);
    this.playback = new Playback(
      () => Math.max(0, ...this.results.map((result) => result.lr.length)),
      () => this.view.speed ?? 1,
      changed,
    );
    this.#adopt(new Experiment(engine, scene, undefined, mostWork));
    this.playback.seek(scene.view?.step);
  }

  get scene(): Scene {
    const step = this.playback.followsEnd ? {} : { step: this.playback.step };
    return { ...this.experiment.scene, view: { ...this.view, ...step } };
  }

  get landscape(): Landscape {
    return this.experiment.landscape;
  }

  get race(): Race {
    return this.experiment.race;
  }

  get results(): Progress[] {
    return this.experiment.results;
  }

  get isSuspended(): boolean {
    return this.#isSuspended;
  }

  get dimension(): number {
    return this.experiment.scene.start.length;
  }

  /** The index of the run that tables and explanations are about. */
  get selected(): number {
    return clamp(this.view.run ?? 0, 0, this.results.length - 1);
  }

  /** The selected run's point at the cursor, if it has any. */
  get focus(): { run: number; step: number; point: Float64Array; result: Progress } | undefined {
    const result = this.results[this.selected];
    if (!result || result.theta.length === 0) return undefined;
    const step = Math.min(this.playback.step, result.lr.length);
    return {
      run: this.selected,
      step,
      point: result.theta.subarray(step * this.dimension, (step + 1) * this.dimension),
      result,
    };
  }

  /** Throws if the change is refused, and then nothing changes. Edits of one `gesture` are undone together. */
  edit(change: Partial<SceneInput>, gesture?: string): void {
    const before = this.scene;
    const experiment = new Experiment(this.engine, { ...before, ...change }, this.experiment, this.mostWork);
    if (!this.permits(before, experiment.scene)) {
      experiment.dispose(this.experiment);
      return this.changed();
    }
    this.#adopt(experiment, true);
    this.history.record(before, gesture);
  }

  editRun(index: number, run: Run, gesture?: string): void {
    this.edit({ runs: this.experiment.scene.runs.with(index, run) }, gesture);
  }

  /** Makes edits for a control that has no field of its own at which to say why they are refused. */
  offer(edits: () => void): void {
    try {
      edits();
    } catch (error) {
      if (!isInputError(error) || !this.onRefusal) throw error;
      this.onRefusal(error);
    }
  }

  /** Replaces the whole scene, and moves the cursor to its step. */
  open(scene: SceneInput): void {
    const before = this.scene;
    this.#restore(scene);
    this.history.record(before);
  }

  travel(direction: "undo" | "redo"): void {
    const scene = this.history[direction](this.scene);
    if (scene) this.#restore({ ...scene, view: { ...scene.view, show: this.view.show } });
  }

  /** Changes what is shown, which runs nothing again. */
  look(change: View): void {
    this.view = { ...this.view, ...change };
    const turns = "plane" in change || "axes" in change;
    if (change.window) this.#mayReframe = false;
    if (turns || "run" in change) this.#findPlane();
    if (turns) this.view.window = this.frame();
    this.changed();
  }

  shows(panel: Panel): boolean {
    return this.view.show?.includes(panel) ?? this.usualPanels.includes(panel);
  }

  /** A window round the runs. */
  frame(): Window {
    const window = this.plane.projection?.window ?? this.race.frame();
    // Far from 0, a margin can be lost to rounding, or overflow.
    const span = (low: number, high: number) =>
      low < high && high - low < Infinity ? ([low, high] as const) : padded(low, high);
    const sound: Window = [...span(window[0], window[1]), ...span(window[2], window[3])];
    return this.dimension === 1 ? this.withHeightOfCurve(sound) : sound;
  }

  withHeightOfCurve([from, to]: Window): Window {
    const { low, high } = this.landscape.curve(from, to, 400);
    return [from, to, ...padded(low, high, 0.1)];
  }

  /** `draft` with a step size that suits the scene. */
  suggest(draft: { method: string }): Run {
    const view = this.plane.isPlain ? { window: this.view.window } : {};
    return borrowing(
      new Race(this.engine, { ...this.experiment.scene, runs: [], view, challenge: undefined }, {}, this.landscape),
      (race) => race.suggest(draft),
    );
  }

  /** While suspended, nothing plays and a long run waits. */
  suspend(isSuspended: boolean): void {
    if (isSuspended === this.#isSuspended) return;
    this.#isSuspended = isSuspended;
    this.playback.suspend(isSuspended);
    for (const chore of this.chores) chore.review();
    if (this.experiment.isRunning) this.hurry(0);
  }

  /** Gives a long run this many milliseconds at once, and shows how far it has got. */
  hurry(budget: number): void {
    this.experiment.work(budget);
    this.#carryOn(0);
  }

  /** Stops a long run where it is. */
  halt(reason?: string): void {
    clearTimeout(this.#timer);
    this.experiment.halt(reason);
    this.changed();
  }

  dispose(): void {
    clearTimeout(this.#timer);
    this.plane.dispose();
    this.playback.seek();
    this.experiment.dispose();
  }

  #restore(scene: SceneInput): void {
    this.#adopt(new Experiment(this.engine, scene, this.experiment, this.mostWork));
    this.playback.seek(scene.view?.step);
  }

  #adopt(experiment: Experiment, isEdit = false): void {
    (this.experiment as Experiment | undefined)?.dispose(experiment);
    this.experiment = experiment;
    this.labels = labelsOf(this.catalogue, experiment.scene.runs);
    const view = { ...experiment.scene.view };
    const { window } = view;
    delete view.step;
    const wasPlain = (this.plane as Plane | undefined)?.isPlain;
    this.view = { ...view, window: window ?? [-1, 1, -1, 1] };
    this.#mayReframe = isEdit || !window;
    this.#carryOn(0);
    if (!window || (isEdit && wasPlain !== this.plane.isPlain)) this.view.window = this.frame();
  }

  #findPlane(): void {
    const old = this.plane as Plane | undefined;
    this.plane = new Plane(this.engine, this.experiment, planeChoice(this.experiment, this.view), this.selected, old);
    old?.dispose(this.plane);
    if (this.#mayReframe && this.plane.choice.kind !== "coordinates")
      this.view = { ...this.view, window: this.frame() };
  }

  #carryOn(slicesDone: number): void {
    clearTimeout(this.#timer);
    const { experiment } = this;
    experiment.work(slice);
    // Copying results out takes longer as they grow, so it is done ever less often.
    if (!experiment.isRunning || Number.isInteger(Math.sqrt(slicesDone / 4))) {
      experiment.publish();
      this.#findPlane();
      this.changed();
    }
    const next = () => {
      try {
        this.#carryOn(slicesDone + 1);
      } catch (error) {
        // A long history may pass what this device can hold.
        this.halt((error as Error).message);
      }
    };
    if (experiment.isRunning && !this.#isSuspended) this.#timer = setTimeout(next);
  }
}
