import { html, nothing, type TemplateResult } from "lit";
import type { Spacing } from "../../wasm/replies.ts";
import { formatNumber } from "../draw/format.ts";
import type { Host } from "../figure/registry.ts";
import { optionsOf, select } from "./select.ts";
import { hasHoles, type Traced } from "./terrain.ts";

const spacings: Record<Spacing, string> = {
  even: "evenly spaced: close lines are steep",
  log: "logarithmic above the minimum",
  quantile: "by quantile: equal areas",
};

/** Says how the levels are spaced, because "close lines mean steep" holds only for even spacing. */
export function legend({ lab, theme }: Host, traced: Traced | undefined): TemplateResult | typeof nothing {
  if (!traced) return nothing;
  const { levels } = traced;
  const ramp = html`<span class="range">
    J ${formatNumber(levels[0], 3)}
    <span class="ramp" .style=${`background: linear-gradient(to right, ${theme.ground.join()})`}></span>
    ${formatNumber(levels.at(-1), 3)}
  </span>`;
  return html`<div class="legend">
    ${levels.length > 0 ? ramp : html`<span>No contours in view</span>`}
    <span
      >Levels
      ${select("Spacing of contour levels", optionsOf(spacings), traced.spacing, (spacing) => lab.look({ spacing: spacing as Spacing }))}</span
    >
    ${hasHoles(traced) ? html`<span>Hatched: no finite value</span>` : nothing}
    ${lab.dimension > 2 ? html`<span>A slice through the start; paths are projected onto it</span>` : nothing}
  </div>`;
}
