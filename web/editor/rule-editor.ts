import { html, nothing, type TemplateResult } from "lit";
import { live } from "lit/directives/live.js";
import { methodOfRule } from "../../wasm/handles.ts";
import { isInputError } from "../../wasm/protocol.ts";
import { typedRun, type TypedRun } from "../../wasm/typed-runs.ts";
import type { Host } from "../figure/registry.ts";
import { select } from "../views/select.ts";
import { exampleRules } from "./own-rules.ts";

/** The text of a run's own rule. Text that is refused stays on show, while the run keeps its last good rule. */
export class RuleEditor {
  #refused: { run: number; after: string | undefined; text: string; reason: string } | undefined;
  /** Every setting that the rule has had, so that a name keeps its value through half-typed text. */
  #settings: Record<string, unknown> = {};

  constructor(readonly host: Host) {}

  render(index: number, run: TypedRun, offersExamples = true): TemplateResult {
    const refused = this.#refused?.run === index && this.#refused.after === run.rule ? this.#refused : undefined;
    const text = refused?.text ?? run.rule ?? "";
    const examples = [{ value: "", label: "Examples…" }, ...exampleRules.map(({ label }) => ({ value: label, label }))];
    return html`<textarea
        class="formula rule"
        rows=${Math.min(14, text.split("\n").length + 1)}
        autocomplete="off"
        autocapitalize="off"
        autocorrect="off"
        spellcheck="false"
        aria-label="Update rule"
        aria-invalid=${Boolean(refused)}
        .value=${live(text)}
        @input=${(event: Event) => this.#type(index, run, (event.target as HTMLTextAreaElement).value)}
      ></textarea>
      ${refused ? html`<p class="fault" role="alert">${refused.reason}</p>` : nothing}
      <p class="note">
        Set <code>theta</code>, from <code>g</code>, <code>lr</code>, <code>t</code>, <code>loss</code>,
        <code>dot(a, b)</code>, <code>norm(a)</code> and <code>grad(p)</code>. What you set is remembered, from 0. Other
        names get sliders.
        ${offersExamples ? select("Example rules", examples, "", (label) => this.#load(index, run, label)) : nothing}
      </p>`;
  }

  #type(index: number, run: TypedRun, rule: string): void {
    const { lab } = this.host;
    const { method, lr, batch, start, label } = run;
    this.#settings = { ...this.#settings, ...run };
    try {
      const keys = methodOfRule(lab.engine, rule).parameters.map(({ key }) => key);
      const kept = Object.entries(this.#settings).filter(([key]) => keys.includes(key));
      lab.editRun(index, { ...Object.fromEntries(kept), method, rule, lr, batch, start, label }, `rule ${index}`);
      this.#refused = undefined;
    } catch (error) {
      if (!isInputError(error)) throw error;
      this.#refused = { run: index, after: run.rule, text: rule, reason: error.reason };
    }
    this.host.requestUpdate();
  }

  #load(index: number, { batch, start }: TypedRun, label: string): void {
    const { lab } = this.host;
    const example = exampleRules.find((each) => each.label === label);
    const draft = typedRun({ ...example, batch, start });
    this.#refused = undefined;
    if (example) lab.offer(() => lab.editRun(index, example.lr === undefined ? lab.suggest(draft) : draft));
  }
}
