import { html, nothing, type TemplateResult } from "lit";
import type { Question, SweepOptions } from "../../wasm/findings.ts";
import { isInputError } from "../../wasm/protocol.ts";
import type { Run, Scene } from "../../wasm/scene.ts";
import { Survey, withSetup } from "../../wasm/survey.ts";
import type { Plot } from "../draw/plot-element.ts";
import { isPicking, locate, plot } from "../draw/plot.ts";
import { between, contains, ellipse, line, shifted, type Point, type Shape, type Size } from "../draw/shapes.ts";
import { styleOf } from "../draw/theme.ts";
import type { Host, View, ViewKind } from "../figure/registry.ts";
import { Memo } from "../lab/memo.ts";
import { Fields } from "../views/fields.ts";
import { arrowKeys } from "../views/handle.ts";
import { gridsFor } from "./ladder.ts";
import { progressOf } from "./progress.ts";
import { Pursuit } from "./pursuit.ts";
import { measures } from "./questions.ts";
import type { Scales } from "./scales.ts";
import { pinned, sweepForm } from "./sweep-form.ts";
import { SweepPicture } from "./sweep-picture.ts";

const usualSize = { width: 300, height: 200 };

/** The selected run, again for each pair of values of two settings. Choosing a cell makes it the run. */
class SweepView implements View {
  readonly #pursuit: Pursuit<"sweep">;
  readonly #fields: Fields;
  readonly #plans = new Memo<void>();
  readonly #pictures = new Memo<SweepPicture | undefined>();
  readonly #shapes = new Memo<Shape[]>();
  /** It is never worked on, but knows the axes and each cell's run. */
  #survey: Survey<"sweep"> | undefined;
  #refusal = "";
  #scales: Scales | undefined;
  #pointed: Point | undefined;
  #press: { at: Point; onScreen: Point } | undefined;

  constructor(readonly host: Host) {
    this.#pursuit = new Pursuit(host);
    this.#fields = new Fields(host);
  }

  panel(): TemplateResult {
    const { lab, theme, density } = this.host;
    this.#plans.get([lab.experiment, lab.selected, lab.view.sweep, density], () => this.#plan());
    const plan = this.#survey?.plan;
    const refusal = this.#refusal ? html`<p class="fault" role="alert">${this.#refusal}</p>` : nothing;
    if (!plan) return html`${refusal}`;
    const { answer } = this.#pursuit;
    const picture = this.#pictures.get(
      [answer, lab.view.sweep?.color],
      () => answer && new SweepPicture(answer.result, lab.view.sweep?.color, lab.results[lab.selected]?.loss[0] ?? NaN),
    );
    const draw = (size: Size) => {
      if (!picture) return [];
      const scales = (this.#scales = picture.scalesIn(size));
      const map = this.#shapes.get([picture, size.width, size.height, theme], () =>
        picture.shapes(size, theme, density),
      );
      return [map, this.#ring(scales, plan.x.now, plan.y.now)];
    };
    const point = (event: PointerEvent) => {
      const at = this.#locate(event);
      const isInside = this.#scales && contains(this.#scales.box, at, 3);
      this.#pointed = isInside && event.type !== "pointerleave" ? this.#scales?.valueAt(at) : undefined;
      if (picture && this.#pointed && isPicking(event)) this.#load(picture, picture.nearest(this.#pointed));
      this.host.requestUpdate();
    };
    const title = `${lab.labels[lab.selected]}: ${measures[picture?.coloring ?? "steps"]}, by ${plan.x.label} and ${plan.y.label}`;
    const hint = "Click the map, or use the arrow keys, to try a run.";
    return html`${this.host.offers("choices") ? sweepForm(this.#fields, plan, picture?.coloring ?? "steps", (axes) => this.#open(axes).dispose()) : html`<p class="note">${title}.</p>`}
      ${refusal}${progressOf(this.#pursuit, "Mapping the settings")}
      <div
        class="chart sweep"
        role="application"
        tabindex="0"
        aria-label="Hyperparameter map. ${hint}"
        @keydown=${(event: KeyboardEvent) => picture && this.#nudge(event, picture)}
      >
        ${plot(theme, `${title}. ${picture?.summary ?? ""}`, draw, { pointerdown: point, pointermove: point, pointerup: point, pointerleave: point }, 310)}
      </div>
      <p class="note">
        ${picture?.summary}
        ${!("beta" in { ...lab.scene.runs[lab.selected] }) && [plan.x.key, plan.y.key].includes("beta") ? `${lab.labels[lab.selected]} is the edge where β = 0.` : nothing}
      </p>
      <p class="note pointed">
        ${picture && this.#pointed ? `${picture.describe(picture.cellAt(picture.nearest(this.#pointed)))}.` : hint}
      </p>`;
  }

  finish(): Promise<void> {
    return this.#pursuit.finish();
  }

  dispose(): void {
    this.#pursuit.dispose();
    this.#survey?.dispose();
  }

  #open(axes: SweepOptions): Survey<"sweep"> {
    const { engine, landscape, scene, selected } = this.host.lab;
    return new Survey(engine, { kind: "sweep", subject: scene, options: { run: selected, ...axes } }, landscape);
  }

  /** An axis that the selected run has no such setting for gives way to one that it has. */
  #plan(): void {
    const { lab, density } = this.host;
    const { x, y } = lab.view.sweep ?? {};
    this.#survey = void this.#survey?.dispose();
    this.#refusal = "";
    for (const axes of [{ x, y }, { x }, { y }, {}]) {
      try {
        this.#survey ??= this.#open(axes);
      } catch (error) {
        if (!isInputError(error)) throw error;
        if (!error.path.endsWith(".key")) this.#refusal ||= error.reason;
      }
    }
    if (!this.#survey) return this.#pursuit.follow([], () => []);
    const { plan } = this.#survey;
    const { problem, steps, tolerance, seed } = lab.scene;
    // The map does not depend on the settings that it varies, so it stands still while they are tried.
    const corner = this.#survey.setup(plan.x.from, plan.y.from);
    const subject = JSON.stringify([
      lab.landscape.facts.variables,
      corner,
      pinned(plan.x),
      pinned(plan.y),
      steps,
      tolerance,
      seed,
    ]);
    const scene: Scene = lab.scene;
    const pixels = { width: usualSize.width * density, height: usualSize.height * density };
    this.#pursuit.follow([problem.kind === "formula" ? problem.formula : problem, subject, density], () =>
      gridsFor(lab, scene.runs[lab.selected] as Run, pixels, this.#pursuit.millisecondsEach).map(
        ([nx, ny]): Question<"sweep"> => ({
          kind: "sweep",
          subject: scene,
          options: { run: lab.selected, x: { ...pinned(plan.x), count: nx }, y: { ...pinned(plan.y), count: ny } },
        }),
      ),
    );
  }

  /** Loading a run can move the map under the pointer, so a drag is measured from where it began. */
  #locate(event: PointerEvent): Point {
    const onScreen: Point = [event.clientX, event.clientY];
    if (event.type === "pointerdown") this.#press = { at: locate(event), onScreen };
    else if (event.buttons === 0 && event.type !== "pointerup") this.#press = undefined;
    if (!this.#press) return locate(event);
    const [x, y] = between(this.#press.onScreen, onScreen);
    const { left, top } = (event.currentTarget as Element).getBoundingClientRect();
    return shifted(this.#press.at, (event.currentTarget as Plot).locate({ clientX: left + x, clientY: top + y }));
  }

  #ring(scales: Scales, x: number | null, y: number | null): Shape[] {
    const { lab, theme } = this.host;
    const at = scales.place(x ?? NaN, y ?? NaN);
    if (!contains(scales.box, at, 1)) return [];
    const points = ellipse(at, [6, 0], [0, 6]);
    return [
      line(points, { color: theme.colors.paper, width: 5 }),
      line(points, { color: styleOf(theme, lab.selected).color, width: 2.5 }),
    ];
  }

  /** The axes are pinned, since their usual ranges follow the run. */
  #load(picture: SweepPicture, place: Point): void {
    const { lab } = this.host;
    const survey = this.#survey;
    if (!survey || this.#pursuit.isStale) return;
    const { problem, start, runs } = withSetup(
      lab.scene,
      lab.selected,
      survey.setup(...picture.valuesOf(picture.cellAt(place))),
    );
    const sweep = { ...lab.view.sweep, x: pinned(survey.plan.x), y: pinned(survey.plan.y) };
    lab.offer(() => lab.edit({ problem, start, runs, view: { ...lab.scene.view, sweep } }, "sweep"));
  }

  #nudge(event: KeyboardEvent, picture: SweepPicture): void {
    const direction = arrowKeys[event.key];
    const plan = this.#survey?.plan;
    if (!direction || !plan || event.altKey) return;
    event.preventDefault();
    event.stopPropagation();
    const stride = ({ length }: Float64Array) => Math.ceil(length / (event.shiftKey ? 10 : 50));
    const { x, y } = picture.found;
    const move: Point = [direction[0] * stride(x.values), -direction[1] * stride(y.values)];
    this.#load(picture, shifted(picture.nearest([plan.x.now ?? x.from, plan.y.now ?? y.from]), move));
  }
}

export const sweep: ViewKind = {
  key: "sweep",
  title: "Hyperparameter map",
  suits: (lab) => lab.scene.runs.length > 0,
  create: (host) => new SweepView(host),
};
