import { html, type TemplateResult } from "lit";
import { unsafeHTML } from "lit/directives/unsafe-html.js";

// All MathML comes from the core, which prints only names, numbers and operators.

export const math = (mathml: string): TemplateResult => html`${unsafeHTML(`<math>${mathml}</math>`)}`;

/** Full-size mathematics that scrolls within itself. */
export function wideMath(mathml: string, label: string): TemplateResult {
  return html`<div class="scroller" tabindex="0" role="group" aria-label=${label}>${unsafeHTML(`<math displaystyle="true">${mathml}</math>`)}</div>`;
}
