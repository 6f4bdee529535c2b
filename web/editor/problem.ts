import { html, nothing, type TemplateResult } from "lit";
import type { FitProblem, NetworkProblem } from "../../wasm/scene.ts";
import { lossNames } from "../data/models.ts";
import { formatCount } from "../draw/format.ts";
import { jsonOf } from "../export/formats.ts";
import type { Host } from "../figure/registry.ts";
import { Memo } from "../lab/memo.ts";
import { save } from "../share/files.ts";
import { fragmentOf } from "../share/link.ts";
import { optionsOf, select } from "../views/select.ts";
import { constantSliders } from "../views/constants.ts";
import type { Fields } from "../views/fields.ts";
import { FormulaEditor } from "./formula.ts";
import { PresetMenu } from "./presets.ts";
import { networkForm, spectrumForm } from "./problem-forms.ts";
import { mostStartFields, startFields } from "./start.ts";

const reductions = { mean: "mean of the rows", sum: "sum of the rows" };

/** Fewer numbers than this fit in a link, whatever they are. */
const surelyLinkable = 20_000;

/** The function, its constants and the start. */
export class ProblemEditor {
  readonly #menu: PresetMenu;
  readonly #formula: FormulaEditor;
  readonly #fitsInLink = new Memo<boolean>();
  /** `handSet` holds the runs whose settings the user chose, which are never changed for them. */
  constructor(
    readonly host: Host,
    readonly fields: Fields,
    handSet: Set<number>,
    askForData: () => void,
  ) {
    this.#menu = new PresetMenu(host, handSet, askForData);
    this.#formula = new FormulaEditor(host, handSet);
  }

  render(): TemplateResult {
    const { lab } = this.host;
    const { problem } = lab.experiment.scene;
    const { preset } = this.#menu;
    const hasRows = lab.landscape.facts.rowCount > 0;
    const form =
      problem.kind === "network"
        ? networkForm(lab, this.fields, problem)
        : "spectrum" in problem
          ? spectrumForm(lab, this.fields, problem)
          : this.#formula.render();
    return html`<div class="row heading">
        <h2>Function</h2>
        ${this.#menu.render()}
      </div>
      ${form} ${hasRows ? this.#sizeNote() : nothing}
      ${preset ? html`<p class="note about">${preset.note}</p>` : nothing} ${constantSliders(lab, this.fields)}
      ${this.#start()}`;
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
      return this.fields.plain(key, key, select(key, optionsOf(labels), problem[key] ?? "", choose));
    };
    return html`${choice("loss", lossNames)}${choice("reduction", reductions)}`;
  }
}
