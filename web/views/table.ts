import { range } from "d3-array";
import { html, nothing, type TemplateResult } from "lit";
import { formatExactly, formatNumber } from "../draw/format.ts";
import { clamp } from "../draw/scale.ts";
import type { Host, View, ViewKind } from "../figure/registry.ts";
import type { Progress } from "../lab/experiment.ts";
import { swatch } from "./icons.ts";
import { checkbox } from "./select.ts";

const rowsShown = 7;
const columnsShown = 12;

const flagNotes: Record<keyof Progress["flagged"], string> = {
  uphillDirection: "The direction went uphill, so −∇J replaced it.",
  uphillStep: "Every candidate raises the loss, and the least bad was taken.",
  skippedUpdate: "The last step showed no positive curvature, so the model was left as it was.",
  restart: "The search found no step along the model's direction, so the model was dropped for −∇J.",
};

/** What there is to say about the step that leaves point number `step`. */
export function notesOn({ flagged }: Progress, step: number): string[] {
  return Object.entries(flagNotes).flatMap(([flag, note]) =>
    flagged[flag as keyof typeof flagged].includes(step + 1) ? [note] : [],
  );
}

class Table implements View {
  #allDigits = false;

  constructor(readonly host: Host) {}

  panel(): TemplateResult {
    const { lab, theme } = this.host;
    const { focus, dimension } = lab;
    if (!focus) return html`<p class="note">There are no points to list.</p>`;
    const { theta, lr } = focus.result;
    // A finished run shows its beginning, which is what a hand calculation is checked against.
    const first = lab.playback.followsEnd ? 0 : clamp(focus.step - 3, 0, lr.length + 1 - rowsShown);
    const steps = range(first, Math.min(first + rowsShown, lr.length + 1));
    if (lab.playback.followsEnd) steps[steps.length - 1] = lr.length;
    const points = steps.map((step) =>
      Array.from(theta.subarray(step * dimension, step * dimension + Math.min(dimension, columnsShown))),
    );
    const lrVaries = typeof (lab.scene.runs[focus.run] as { lr?: unknown }).lr === "object";
    const losses = steps.map((step) => lab.experiment.lossAt(focus.run, step));
    const cell = (value: number | undefined, digits = 6) =>
      html`<td>
        ${value === undefined ? "" : this.#allDigits ? formatExactly(value) : formatNumber(value, /e/.test(formatNumber(value)) ? Math.min(digits, 4) : digits)}
      </td>`;
    const row = (step: number, index: number) =>
      html`<tr
        class=${step > (steps[index - 1] ?? step) + 1 ? "after-gap" : ""}
        aria-current=${step === focus.step ? "step" : "false"}
      >
        <th scope="row">
          <button aria-label="Go to step ${step}" @click=${() => lab.playback.seek(step)}>${step}</button>
        </th>
        ${points[index]?.map((value) => cell(value))} ${cell(losses[index])} ${lrVaries ? cell(lr[step], 3) : nothing}
      </tr>`;
    const setDigits = (all: boolean) => {
      this.#allDigits = all;
      this.host.requestUpdate();
    };
    return html`<div class="row">
        <span>${swatch(theme, focus.run)} ${lab.labels[focus.run]}</span
        >${checkbox("all digits", this.#allDigits, setDigits)}
      </div>
      <div class="scroller" tabindex="0" role="group" aria-label="Table of iterates">
        <table class="iterates">
          <thead>
            <tr>
              ${["step", ...lab.landscape.facts.symbols.slice(0, columnsShown), "J", ...(lrVaries ? ["next η"] : [])].map((name) => html`<th scope="col">${name}</th>`)}
            </tr>
          </thead>
          <tbody>
            ${steps.map(row)}
          </tbody>
        </table>
      </div>
      ${dimension > columnsShown ? html`<p class="note">The first ${columnsShown} of ${dimension} variables.</p>` : nothing}
      ${notesOn(focus.result, focus.step).map((note) => html`<p class="note">Step ${focus.step + 1}: ${note}</p>`)}`;
  }
}

export const table: ViewKind = { key: "table", title: "Iterates", create: (host) => new Table(host) };
