import { html, nothing, type TemplateResult } from "lit";
import { live } from "lit/directives/live.js";
import { isInputError } from "../../wasm/protocol.ts";
import type { Parameter, Slider } from "../../wasm/replies.ts";
import { formatExactly, formatNumber } from "../draw/format.ts";
import type { Host } from "../figure/registry.ts";
import { math } from "./math.ts";
import { checkbox, select } from "./select.ts";
import { parseList, parseNumber, placeOn, valueOn } from "./numbers.ts";

export interface NumberField {
  /** Tells this field from the others, and names its edits for undo. */
  id: string;
  label: string;
  /** Whose it is, where several have one label. */
  owner?: string;
  symbol?: string;
  help?: string;
  value: number;
  set: (value: number) => void;
  isWhole?: boolean;
  isSigned?: boolean;
  slider?: Slider;
  mark?: { value: number; label: string };
  /** A control that goes with the label. */
  beside?: TemplateResult | typeof nothing;
}

const sliderSteps = 240;

/** Form fields that apply every good keystroke, and keep a bad one on show with its reason. */
export class Fields {
  #draft: { id: string; text?: string; fault?: string } | undefined;

  #onEntry = "";

  constructor(readonly host: Host) {}

  /** Makes a change, or shows under the field why it was refused. */
  attempt(id: string, change: () => void, text?: string): void {
    this.#draft = { id, text };
    try {
      change();
    } catch (error) {
      this.#draft.fault = isInputError(error) ? error.reason : (error as Error).message;
    }
    this.host.requestUpdate();
  }

  fault(id: string): TemplateResult | typeof nothing {
    return this.#draft?.id === id && this.#draft.fault
      ? html`<p class="fault" role="alert">${this.#draft.fault}</p>`
      : nothing;
  }

  text(
    id: string,
    label: string,
    value: string,
    set: (text: string) => void,
    mode = "text",
    exact = value,
  ): TemplateResult {
    const draft = this.#draft?.id === id ? this.#draft : undefined;
    const type = (event: Event) => {
      const { value: typed } = event.target as HTMLInputElement;
      this.attempt(id, () => set(typed), typed);
    };
    const enter = () => (this.#onEntry = exact);
    // Leaving refused text puts back what was there, and not some prefix that happened to be good.
    const leave = () =>
      this.#draft?.id === id && this.attempt("", this.#draft.fault ? () => set(this.#onEntry) : () => undefined);
    return html`<input
      type="text"
      inputmode=${mode}
      autocomplete="off"
      autocapitalize="off"
      spellcheck="false"
      aria-label=${label}
      aria-invalid=${Boolean(draft?.fault)}
      .value=${live(draft?.text ?? value)}
      @input=${type}
      @focus=${enter}
      @blur=${leave}
    />`;
  }

  /** A phone's number pad has no minus sign, so a signed field gets a button for it. */
  box({ id, label, value, set, isWhole, isSigned }: NumberField): TemplateResult {
    const shown = isWhole || formatExactly(value).length <= 8 ? formatExactly(value) : formatNumber(value, 5);
    const flip = () => this.attempt(id, () => set(0 - value));
    return html`<span class="box" title=${formatExactly(value)}>
      ${this.text(id, label, shown, (text) => set(parseNumber(text, isWhole)), isWhole ? "numeric" : "text", formatExactly(value))}
      ${isSigned ? html`<button class="sign" aria-label="Change the sign of ${label}" @click=${flip}>±</button>` : nothing}
    </span>`;
  }

  number(field: NumberField): TemplateResult {
    const { id, label, owner, symbol, help = "", slider, beside = nothing } = field;
    const named = owner ? { ...field, label: `${label} of ${owner}` } : field;
    return html`<div class="field" title=${help}>
      <span class="name">${label} ${symbol ? math(symbol) : nothing} ${beside}</span>
      ${slider ? this.#slider(named, slider) : html`<span></span>`} ${this.box(named)} ${this.fault(id)}
    </div>`;
  }

  /** Any control, with its name and its fault. */
  plain(id: string, label: unknown, control: unknown, help = ""): TemplateResult {
    return html`<div class="field plain" title=${help}>
      <span class="name">${label}</span>${control}${this.fault(id)}
    </div>`;
  }

  /** The control that a parameter of the catalogue describes. */
  parameter(
    id: string,
    parameter: Parameter,
    value: unknown,
    set: (value: unknown) => void,
    more: Partial<NumberField> = {},
  ): TemplateResult {
    const { label, symbol, help, type, slider } = parameter;
    const isWhole = type.startsWith("integer");
    if (type === "real" || type === "integer")
      return this.number({ id, label, symbol, help, slider, isWhole, value: Number(value), set, ...more });
    const choose = (chosen: unknown) => this.attempt(id, () => set(chosen));
    if (type === "flag") return html`${checkbox(label, value === true, choose, help)}${this.fault(id)}`;
    const control =
      type === "choice"
        ? select(
            label,
            parameter.choices.map((choice) => ({ value: choice, label: choice })),
            String(value),
            choose,
          )
        : this.text(id, label, (value as number[]).map(formatExactly).join(", "), (text) =>
            set(parseList(text, isWhole)),
          );
    return this.plain(id, label, control, help);
  }

  #slider({ id, label, value, set, isWhole, mark }: NumberField, slider: Slider): TemplateResult {
    const valueAt = (notch: number) => {
      const exact = valueOn(slider, notch / sliderSteps);
      return isWhole ? Math.round(exact) : exact;
    };
    const notch = Math.round(placeOn(slider, value) * sliderSteps);
    const slide = (event: Event) => {
      let to = (event.target as HTMLInputElement).valueAsNumber;
      // An arrow key moves one notch, which may round to the same value: go on to the next that differs.
      const direction = Math.abs(to - notch) === 1 && !(event.target as Element).matches(":active") ? to - notch : 0;
      while (direction !== 0 && valueAt(to) === value && to > 0 && to < sliderSteps) to += direction;
      this.attempt(id, () => set(valueAt(to)));
    };
    return html`<span class="slider ${mark ? "marked" : ""}">
      <input
        type="range"
        min="0"
        max=${sliderSteps}
        aria-label="${label} slider"
        aria-valuetext=${formatExactly(value)}
        .value=${live(String(notch))}
        @input=${slide}
      />
      ${mark ? html`<span class="mark" .style=${`--at: ${placeOn(slider, mark.value)}`}><span>${mark.label}</span></span>` : nothing}
    </span>`;
  }
}
