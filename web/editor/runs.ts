import { html, nothing, type TemplateResult } from "lit";
import type { Remedy } from "../../wasm/explanations.ts";
import type { Method } from "../../wasm/replies.ts";
import type { Run } from "../../wasm/scene.ts";
import type { Host } from "../figure/registry.ts";
import type { Experiment } from "../lab/experiment.ts";
import { Memo } from "../lab/memo.ts";
import { methodOf } from "../lab/methods.ts";
import { Tuner } from "../surveys/tuner.ts";
import { iconButton, swatch } from "../views/icons.ts";
import { select, methodOptions } from "../views/select.ts";
import type { Fields } from "../views/fields.ts";
import { RunForm } from "./run-form.ts";
import { switched } from "./switching.ts";

/** Finding a remedy takes several runs, so it waits for a pause in the editing. */
const remedyDelay = 200;

/** The runs in the race. The selected one shows its settings. */
export class RunsEditor {
  readonly #form: RunForm;
  readonly #tuner: Tuner;
  #remedies: { experiment: Experiment; found: (Remedy | undefined)[] } | undefined;
  /** The settings that the selected run had under each method it has been switched from. */
  readonly #visited = new Memo<Map<string, Run>>();
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(
    readonly host: Host,
    readonly fields: Fields,
    readonly handSet: Set<number>,
  ) {
    this.#form = new RunForm(host, fields, handSet);
    this.#tuner = new Tuner(host);
  }

  render(): TemplateResult {
    const { experiment } = this.host.lab;
    if (this.#remedies?.experiment !== experiment && !experiment.isRunning) this.#seekRemedies(experiment);
    return html`<div class="row heading">
        <h2>Runs</h2>
        <span class="links">
          ${experiment.scene.runs.length > 0 ? this.#tuner.button() : nothing}
          <button class="link" @click=${() => this.fields.attempt("add", () => this.#add())}>Add a run</button>
        </span>
      </div>
      ${this.#tuner.status()} ${this.fields.fault("add")}
      ${experiment.scene.runs.map((run, index) => this.#card(run, index))}`;
  }

  dispose(): void {
    this.#tuner.dispose();
    clearTimeout(this.#timer);
  }

  get #methods(): Method[] {
    const { catalogue, landscape } = this.host.lab;
    return catalogue.methods.filter((method) => !method.needsLeastSquares || landscape.facts.isLeastSquares);
  }

  #seekRemedies(experiment: Experiment): void {
    const { lab } = this.host;
    const remedies = (this.#remedies = { experiment, found: [] as (Remedy | undefined)[] });
    clearTimeout(this.#timer);
    const seek = (run: number) => {
      if (lab.experiment !== experiment || run < 0) return;
      remedies.found[run] = experiment.race.remedy(run, lab.plane.isPlain ? lab.view.window : undefined);
      this.host.requestUpdate();
      this.#timer = setTimeout(() =>
        seek(experiment.outcomes.findIndex((outcome, other) => other > run && outcome.isTroubled)),
      );
    };
    this.#timer = setTimeout(() => seek(experiment.outcomes.findIndex((outcome) => outcome.isTroubled)), remedyDelay);
  }

  #card(run: Run, index: number): TemplateResult {
    const { lab, theme } = this.host;
    const isSelected = index === lab.selected;
    const label = lab.labels[index] ?? "";
    const method = methodOf(lab, run);
    const outcome = lab.experiment.outcomes[index];
    const remedy = this.#remedies?.experiment === lab.experiment ? this.#remedies.found[index] : undefined;
    const options = methodOptions(this.#methods);
    const name = isSelected
      ? html`<span class="title"
          >${swatch(theme, index)}${select(`Method of ${label}`, options, run.method, (key) => this.#switch(index, run, key))}</span
        >`
      : html`<button class="title" aria-label="Select ${label}" @click=${(event: Event) => this.#select(index, event)}>
          ${swatch(theme, index)}<b>${label}</b>
        </button>`;
    return html`<div class="run ${isSelected ? "selected" : ""}" role="group" aria-label=${label}>
      <div class="row">${name}${iconButton("close", `Remove ${label}`, (event) => this.#remove(index, event))}</div>
      ${isSelected ? this.#form.render(index, method) : nothing}
      <p class="outcome">
        <span class=${outcome?.isTroubled ? "troubled" : ""}>${outcome?.headline}.</span>
        ${isSelected || outcome?.isTroubled ? outcome?.reason : nothing}
        ${remedy ? html`<button class="link remedy" @click=${() => this.#cure(index, run, remedy)}>${remedy.label}</button>` : nothing}
      </p>
    </div>`;
  }

  /** The button gives way to the choice of method, which takes over the focus. */
  #select(run: number, event: Event): void {
    const card = (event.currentTarget as Element).closest(".run");
    this.host.lab.look({ run });
    requestAnimationFrame(() => card?.querySelector("select")?.focus({ preventScroll: true }));
  }

  #switch(index: number, run: Run, key: string): void {
    const { lab } = this.host;
    const method = this.#methods.find((each) => each.key === key);
    const visited = this.#visited.get([lab.landscape, index, lab.results.length], () => new Map<string, Run>());
    visited.set(run.method, run);
    const earlier = [...visited.values()].filter((each) => each !== run).concat(run);
    if (method) this.fields.attempt("add", () => lab.editRun(index, switched(lab, method, earlier)));
  }

  #add(): void {
    const { lab } = this.host;
    const { runs } = lab.experiment.scene;
    const method = this.#methods.find(({ key }) => runs.every((run) => run.method !== key)) ?? this.#methods[0];
    if (method)
      lab.offer(() =>
        lab.edit({
          runs: [...runs, lab.suggest({ method: method.key })],
          view: { ...lab.scene.view, run: runs.length },
        }),
      );
  }

  #remove(index: number, event: Event): void {
    const { lab } = this.host;
    (event.currentTarget as Element)
      .closest(".runs")
      ?.querySelector<HTMLElement>(".heading button:last-child")
      ?.focus({ preventScroll: true });
    const kept = [...this.handSet].filter((run) => run !== index).map((run) => (run > index ? run - 1 : run));
    this.handSet.clear();
    for (const run of kept) this.handSet.add(run);
    const selected = lab.selected > index ? lab.selected - 1 : lab.selected;
    lab.edit({ runs: lab.experiment.scene.runs.toSpliced(index, 1), view: { ...lab.scene.view, run: selected } });
  }

  #cure(index: number, run: Run, remedy: Remedy): void {
    const { lab } = this.host;
    const runs = lab.experiment.scene.runs.with(index, run.start ? { ...remedy.run, start: remedy.start } : remedy.run);
    lab.offer(() => lab.edit(run.start ? { runs } : { runs, start: remedy.start }));
  }
}
