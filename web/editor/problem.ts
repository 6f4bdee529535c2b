import { html, nothing, type TemplateResult } from "lit";
import { live } from "lit/directives/live.js";
import { borrowing, Landscape } from "../../wasm/handles.ts";
import { allPresets, type StoredPreset } from "../../wasm/presets.ts";
import { encode, isInputError } from "../../wasm/protocol.ts";
import type { Columns, FitProblem, NetworkProblem, Problem, Run, Scene, Window } from "../../wasm/scene.ts";
import { lossNames } from "../data/models.ts";
import { formatCount } from "../draw/format.ts";
import { jsonOf } from "../export/formats.ts";
import type { Host } from "../figure/registry.ts";
import { Memo } from "../lab/memo.ts";
import { save } from "../share/files.ts";
import { fragmentOf } from "../share/link.ts";
import { after, display } from "../views/math.ts";
import { optionsOf, select } from "../views/select.ts";
import { constantSliders } from "../views/constants.ts";
import type { Fields } from "../views/fields.ts";
import { networkForm, spectrumForm } from "./shapes.ts";
import { mostStartFields, startFields } from "./start.ts";
import { applyText } from "./typing.ts";

const ownFormula: Scene = {
  version: 1,
  problem: { kind: "formula", formula: "x^2 + 4y^2" },
  start: [-2, 1.5],
  steps: 500,
  runs: [],
  view: { window: [-3, 3, -2.5, 2.5] },
};

const reductions = { mean: "mean of the rows", sum: "sum of the rows" };

/** Presets are told by what is minimised, whatever their dials are set to. Data is told by its first rows and its size. */
function identityOf(problem: Problem): string {
  if (problem.kind === "formula") return JSON.stringify(problem.formula);
  if (problem.kind === "quadratic") return "spectrum" in problem ? "spectrum" : encode([problem.Q, problem.b]);
  const columns = Object.values(problem.data as Columns).map((column) => [column.length, column.slice(0, 200)]);
  return encode([problem.kind === "fit" && problem.model, columns]);
}

/** Fewer numbers than this fit in a link, whatever they are. */
const surelyLinkable = 20_000;

/** The function, its constants and the start. */
export class ProblemEditor {
  readonly #presets: StoredPreset[];
  readonly #preset = new Memo<StoredPreset | undefined>();
  readonly #fitsInLink = new Memo<boolean>();
  /** From the first keystroke until something else changes the experiment or its window. */
  #typing:
    { origin: Scene; shown: Scene; window: Window; text: string; fault?: Error; replaced?: readonly Run[] } | undefined;

  /** `handSet` holds the runs whose settings the user chose, which are never changed for them. */
  constructor(
    readonly host: Host,
    readonly fields: Fields,
    readonly handSet: Set<number>,
    readonly askForData: () => void,
  ) {
    this.#presets = allPresets();
  }

  render(): TemplateResult {
    const { lab } = this.host;
    const { problem } = lab.experiment.scene;
    if (this.#typing?.shown.problem !== problem) this.#typing = undefined;
    const preset = this.#preset.get([problem], () => this.#presetOf(problem));
    const hasRows = lab.landscape.facts.rowCount > 0;
    const options = [
      ...(!preset && hasRows ? [{ value: "edited", label: "Your own model" }] : []),
      { value: "own", label: "Your own formula" },
      { value: "data", label: "Your own data…" },
      ...this.#presets.map(({ key, name, group }) => ({ value: key, label: name, group })),
    ];
    const chosen = preset?.key ?? (hasRows ? "edited" : "own");
    const form =
      problem.kind === "network"
        ? networkForm(lab, this.fields, problem)
        : "spectrum" in problem
          ? spectrumForm(lab, this.fields, problem)
          : this.#formula();
    return html`<div class="row heading">
        <h2>Function</h2>
        ${select("Preset", options, chosen, (key) => this.#choose(key))}
      </div>
      ${form} ${hasRows ? this.#sizeNote() : nothing}
      ${preset ? html`<p class="note about">${preset.note}</p>` : nothing} ${constantSliders(lab, this.fields)}
      ${this.#start()}`;
  }

  #presetOf(problem: Problem): StoredPreset | undefined {
    const { engine } = this.host.lab;
    const whole = (stored: Problem) =>
      stored.kind === "network"
        ? { ...stored, ...borrowing(new Landscape(engine, stored), ({ facts }) => facts.defaults) }
        : stored;
    const identity = identityOf(problem);
    return this.#presets.find(
      ({ scene }) => scene.problem.kind === problem.kind && identityOf(whole(scene.problem) as Problem) === identity,
    );
  }

  /** The address cannot hold such a scene either, so closing the tab would lose it. */
  #sizeNote(): TemplateResult | typeof nothing {
    const { lab } = this.host;
    const { data } = lab.scene.problem as FitProblem;
    const { rowCount, validationRowCount } = lab.landscape.facts;
    const isSmall = (rowCount + validationRowCount) * Object.keys(data).length < surelyLinkable;
    if (isSmall || this.#fitsInLink.get([data], () => fragmentOf(lab.scene) !== undefined)) return nothing;
    return html`<p class="note">
      These ${formatCount(rowCount + validationRowCount)} rows are too large for a link.
      <button class="link" @click=${() => save("descent-lab.json", new Blob([jsonOf(lab.scene)]))}>
        Save a scene file
      </button>
    </p>`;
  }

  #choose(key: string): void {
    const { lab } = this.host;
    if (key === "data") return this.askForData();
    const preset = this.#presets.find((each) => each.key === key)?.scene;
    if (!preset && key !== "own") return;
    const scene = preset ?? {
      ...ownFormula,
      runs: lab.catalogue.methods.slice(0, 3).map(({ key: method }) => ({ method, lr: 0.03 }) as Run),
    };
    this.handSet.clear();
    const { show, speed } = lab.view;
    // A preset's own views come before those that are on.
    const shown = scene.view?.show ? [...new Set([...scene.view.show, ...(show ?? [])])] : show;
    lab.open({ ...scene, view: { ...scene.view, show: shown, speed } });
  }

  #type(text: string): void {
    const { lab } = this.host;
    const earlier = this.#typing?.shown === lab.experiment.scene ? this.#typing : undefined;
    const origin = earlier?.window === lab.view.window ? earlier.origin : lab.scene;
    let outcome: { replaced?: readonly Run[]; fault?: Error };
    try {
      outcome = { replaced: applyText(lab, origin, text, (run) => !this.handSet.has(run)) };
    } catch (error) {
      outcome = { fault: error as Error };
    }
    this.#typing = { origin, shown: lab.experiment.scene, window: lab.view.window, text, ...outcome };
    this.host.requestUpdate();
  }

  #formula(): TemplateResult {
    const { lab } = this.host;
    const { facts } = lab.landscape;
    const isFit = facts.rowCount > 0;
    const text = this.#typing?.text ?? facts.text;
    const fault = this.#typing?.fault;
    return html`<textarea
        class="formula"
        rows=${Math.min(6, Math.ceil(text.length / 30) || 1)}
        autocomplete="off"
        autocapitalize="off"
        autocorrect="off"
        spellcheck="false"
        aria-label=${isFit ? "Model" : "Formula"}
        aria-invalid=${Boolean(fault)}
        .value=${live(text)}
        @input=${(event: Event) => this.#type((event.target as HTMLTextAreaElement).value)}
        @keydown=${(event: KeyboardEvent) => event.key === "Enter" && event.preventDefault()}
      ></textarea>
      ${fault ? this.#fault(text, fault) : nothing}
      <div class="typeset ${fault ? "stale" : ""}">
        ${display("The formula, as it was understood", after(isFit ? "<mtext>prediction</mtext>" : "<mi>J</mi>", "=", facts.mathml))}
      </div>
      ${this.#retuning()}`;
  }

  #fault(text: string, fault: Error): TemplateResult {
    const [from, to] = (isInputError(fault) && fault.range) || [];
    const context = 24;
    const marked =
      from === undefined || to === undefined
        ? nothing
        : html`<code
            >${text.slice(Math.max(0, from - context), from)}<mark>${text.slice(from, to)}</mark>${text.slice(to, to + context)}</code
          >`;
    return html`<div class="fault" role="alert">
      ${marked}
      <p>${isInputError(fault) ? fault.reason : fault.message}</p>
    </div>`;
  }

  #retuning(): TemplateResult | typeof nothing {
    const { lab } = this.host;
    const runs = this.#typing?.shown === lab.experiment.scene ? this.#typing.replaced : undefined;
    if (!runs) return nothing;
    const restore = () => {
      runs.forEach((_, index) => this.handSet.add(index));
      lab.edit({ runs });
    };
    return html`<p class="note" role="status">
      Settings were changed to suit this function. <button class="link" @click=${restore}>Put them back</button>
    </p>`;
  }

  #start(): TemplateResult {
    const { lab } = this.host;
    const { start, steps, problem, tolerance = 0, seed = 0 } = lab.experiment.scene;
    const setting = (key: "steps" | "tolerance" | "seed", label: string, value: number, help: string) =>
      this.fields.number({
        id: key,
        label,
        help,
        value,
        isWhole: key !== "tolerance",
        set: (to) => lab.edit({ [key]: to }, key),
      });
    const fields = startFields(this.host, this.fields, "start", start, (point) => lab.edit({ start: point }, "start"));
    const isLong = start.length > mostStartFields;
    return html`${isLong ? nothing : fields}
      <details>
        <summary>Up to ${formatCount(steps)} steps, and other settings</summary>
        ${setting("steps", "steps", steps, "The most steps that a run may take.")}
        ${setting("tolerance", "tolerance", tolerance, "A run has converged when its gradient and its next step are both within this.")}
        ${isLong ? fields : nothing}
        ${"data" in problem ? [setting("seed", "seed", seed, "Fixes the draws of every batch."), this.#loss(problem)] : nothing}
        ${lab.catalogue.view
          .filter((parameter) => lab.dimension > 1 && ["levels", "equalAxes"].includes(parameter.key))
          .map((parameter) =>
            this.fields.parameter(
              parameter.key,
              parameter,
              lab.view[parameter.key as "levels"] ?? parameter.default,
              (to) => lab.edit({ view: { ...lab.scene.view, [parameter.key]: to } }, parameter.key),
            ),
          )}
      </details>`;
  }

  #loss(problem: FitProblem | NetworkProblem): TemplateResult {
    const choice = (key: "loss" | "reduction", labels: Record<string, string>) => {
      const choose = (to: string) =>
        this.fields.attempt(key, () => this.host.lab.edit({ problem: { ...problem, [key]: to } }));
      return html`<div class="field plain">
        <span class="name">${key}</span
        >${select(key, optionsOf(labels), problem[key] ?? "", choose)}${this.fields.fault(key)}
      </div>`;
    };
    return html`${choice("loss", lossNames)}${choice("reduction", reductions)}`;
  }
}
