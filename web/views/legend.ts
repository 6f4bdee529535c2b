import { html, nothing, type TemplateResult } from "lit";
import type { Spacing } from "../../wasm/replies.ts";
import type { PlaneKind } from "../../wasm/scene.ts";
import { formatNumber } from "../draw/format.ts";
import type { Host } from "../figure/registry.ts";
import type { Lab } from "../lab/lab.ts";
import { mostCurvatureWork } from "../lab/plane.ts";
import { choice, optionsOf } from "./select.ts";
import { hasHoles, type Traced } from "./terrain.ts";

export const spacings: Record<Spacing, string> = {
  even: "evenly spaced: close lines are steep",
  log: "logarithmic above the minimum",
  quantile: "by quantile: equal areas",
};

const planes: Record<PlaneKind, string> = {
  coordinates: "two variables",
  hessian: "the flattest and steepest axes",
  paths: "the paths",
};

export function cautionsAbout(lab: Lab, traced: Traced): string[] {
  return [...(hasHoles(traced) ? ["Hatched: no finite value"] : []), ...(lab.plane.caution ? [lab.plane.caution] : [])];
}

function planeChooser(host: Host): TemplateResult {
  const { lab } = host;
  const { kind, axes } = lab.plane.choice;
  const { symbols, curvatureWork } = lab.landscape.facts;
  const kinds = optionsOf(planes).filter(({ value }) => value !== "hessian" || curvatureWork <= mostCurvatureWork);
  const variables = symbols.map((label, index) => ({ value: String(index), label }));
  // Choosing the other axis's variable swaps the two.
  const set = (axis: number, to: number) =>
    lab.look({ axes: (axes[1 - axis] === to ? axes.toReversed() : axes.with(axis, to)) as [number, number] });
  const variable = (label: string, axis: number) =>
    choice(host, label, variables, String(axes[axis]), (to) => set(axis, Number(to)));
  return html`<span
    >Plane of ${choice(host, "Plane of the map", kinds, kind, (plane) => lab.look({ plane: plane as PlaneKind }))}
    ${kind === "coordinates" ? ["Variable across", "Variable up"].map(variable) : nothing}</span
  >`;
}

/** Says how the levels are spaced, because "close lines mean steep" holds only for even spacing. */
export function legend(host: Host, traced: Traced | undefined): TemplateResult {
  const { lab, theme } = host;
  if (!traced) return html`<div class="legend"></div>`;
  const { levels } = traced;
  const ramp = html`<span class="range">
    J ${formatNumber(levels[0], 3)}
    <span class="ramp" .style=${`background: linear-gradient(to right, ${theme.ground.join()})`}></span>
    ${formatNumber(levels.at(-1), 3)}
  </span>`;
  return html`<div class="legend">
    ${levels.length === 0 ? html`<span>No contours in view</span>` : lab.shows("basins") ? html`<span class="range">Coloured by basin</span>` : ramp}
    <span
      >Levels
      ${choice(host, "Spacing of contour levels", optionsOf(spacings), traced.spacing, (spacing) => lab.look({ spacing: spacing as Spacing }))}</span
    >
    ${lab.dimension > 2 ? planeChooser(host) : nothing}
    ${cautionsAbout(lab, traced).map((caution) => html`<span class="caution">${caution}</span>`)}
  </div>`;
}
