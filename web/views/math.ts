import { html, type TemplateResult } from "lit";
import { unsafeHTML } from "lit/directives/unsafe-html.js";
import type { ProblemFacts, RuleLine } from "../../wasm/replies.ts";

// All MathML comes from the core, which prints only names, numbers and operators.

export const math = (mathml: string): TemplateResult => html`${unsafeHTML(`<math>${mathml}</math>`)}`;

/** Full-size mathematics, a line to each list. Lines wrap between their pieces, and a piece too wide scrolls. */
export function display(label: string, ...lines: string[][]): TemplateResult {
  const piece = (mathml: string) => `<math displaystyle="true">${mathml}</math>`;
  return html`<div class="scroller" tabindex="0" role="group" aria-label=${label}>
    ${lines.map((pieces) => html`<div class="equation">${unsafeHTML(pieces.map(piece).join(""))}</div>`)}
  </div>`;
}

/** `terms` after a sign, which stays with the first of them. */
export function after(left: string, sign: string, [first = "", ...rest]: string[]): string[] {
  return [`${left}<mo form="infix">${sign}</mo><mrow>${first}</mrow>`, ...rest];
}

/** A problem's formula or model, typeset. */
export const problemDisplay = (label: string, { rowCount, mathml }: ProblemFacts): TemplateResult =>
  display(label, after(rowCount > 0 ? "<mtext>prediction</mtext>" : "<mi>J</mi>", "=", mathml));

export const ruleDisplay = (lines: RuleLine[]): TemplateResult =>
  display("The update rule", ...lines.map(({ target, symbols }) => after(target, "←", symbols)));
