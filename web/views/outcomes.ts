import { html, type TemplateResult } from "lit";
import { formatNumber, formatPoint } from "../draw/format.ts";
import type { Host } from "../figure/registry.ts";
import type { Lab } from "../lab/lab.ts";
import { swatch } from "./icons.ts";

/** A figure's key: each run with how it ended. Choosing one selects it. */
export function outcomes({ lab, theme }: Host): TemplateResult {
  return html`<div class="outcomes" role="group" aria-label="Runs">
    ${lab.experiment.outcomes.map(
      (outcome, run) =>
        html`<button aria-pressed=${run === lab.selected} title=${outcome.reason} @click=${() => lab.look({ run })}>
          ${swatch(theme, run)} <b>${lab.labels[run]}</b>
          <span class=${outcome.isTroubled ? "troubled" : ""}>${outcome.headline}</span>
        </button>`,
    )}
  </div>`;
}

/** The figure in words, for a screen reader. */
export function describeScene(lab: Lab): string {
  const { text, rowCount } = lab.landscape.facts;
  const subject = rowCount > 0 ? `the loss of the model ${text}` : text || "a quadratic";
  const picture =
    lab.dimension === 1
      ? `The graph of ${subject}`
      : `A contour map of ${subject}, over ${lab.plane.names.join(" and ")}`;
  const runs = lab.experiment.outcomes.map(({ headline, reason }, run) => `${lab.labels[run]}: ${headline}. ${reason}`);
  return `${picture}, with the start at ${formatPoint(lab.scene.start)}. ${runs.join(" ")}`;
}

/** What changes as the reader works: the selected run at the cursor, and how it ends. */
export function describeFocus(lab: Lab): string {
  const { focus, labels, selected } = lab;
  const ending = lab.experiment.outcomes[selected]?.headline ?? "No runs";
  if (!focus) return `${ending}.`;
  const loss = formatNumber(lab.experiment.lossAt(focus.run, focus.step), 4);
  return `${labels[selected]}, step ${focus.step}: at ${formatPoint(focus.point, 4)}, with loss ${loss}. ${ending}.`;
}
