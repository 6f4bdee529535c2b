import { html, nothing, type TemplateResult } from "lit";
import { live } from "lit/directives/live.js";
import { isInputError } from "../../wasm/protocol.ts";
import type { Run, Scene, Window } from "../../wasm/scene.ts";
import type { Host } from "../figure/registry.ts";
import { problemDisplay } from "../views/math.ts";
import { applyText } from "./typing.ts";

/** The formula or model, as text and typeset. */
export class FormulaEditor {
  /** From the first keystroke until something else changes the experiment or its window. */
  #typing:
    { origin: Scene; shown: Scene; window: Window; text: string; fault?: Error; replaced?: readonly Run[] } | undefined;

  constructor(
    readonly host: Host,
    readonly handSet: Set<number>,
  ) {}

  render(): TemplateResult {
    const { lab } = this.host;
    if (this.#typing?.shown.problem !== lab.experiment.scene.problem) this.#typing = undefined;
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
      <div class="typeset ${fault ? "stale" : ""}">${problemDisplay("The formula, as it was understood", facts)}</div>
      ${this.#retuning()}`;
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
}
