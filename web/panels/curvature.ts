import { html, nothing, type TemplateResult } from "lit";
import type { Curvature } from "../../wasm/explanations.ts";
import { formatNumber, formatPoint, subscript } from "../draw/format.ts";
import { ellipse, line, resized, shifted, type Shape } from "../draw/shapes.ts";
import type { Host, MapContext, View, ViewKind } from "../figure/registry.ts";
import { mostCurvatureWork } from "../lab/plane.ts";
import { AtCursor, labelToward, nothingToExplain } from "./cursor.ts";
import { ModesPanel } from "./modes.ts";

const longestArm = 80;

/** The indices of the flattest and the steepest axis. */
const extremesOf = ({ values }: Curvature) => [...new Set([0, values.length - 1])];

class CurvatureView implements View {
  readonly #curvature: AtCursor<Curvature>;
  readonly #modes: ModesPanel;

  constructor(readonly host: Host) {
    const { lab } = host;
    this.#curvature = new AtCursor(lab, () => lab.landscape.curvature(lab.focus?.point ?? []));
    this.#modes = new ModesPanel(host);
  }

  panel(): TemplateResult {
    const { lab } = this.host;
    const curvature = this.#curvature.get();
    if (!curvature) return nothingToExplain;
    const { values, flattest = [], steepest = [], kappa, axisRatio, stepLimit } = curvature;
    if (values.length === 0) return html`<p class="note">The Hessian is not finite at this point.</p>`;
    const fact = (name: string, value: string) =>
      html`<dt>${name}</dt>
        <dd>${value}</dd>`;
    const { isQuadratic } = lab.landscape.facts;
    return html`<p class="note">
        The Hessian ${isQuadratic ? "everywhere" : `at θ${subscript(lab.focus?.step ?? 0)}`}:
      </p>
      <dl class="facts">
        ${extremesOf(curvature).map((axis) => [
          fact(`eigenvalue λ${subscript(axis + 1)}`, formatNumber(values[axis])),
          values.length > 1
            ? fact(`eigenvector u${subscript(axis + 1)}`, formatPoint(axis === 0 ? flattest : steepest, 4))
            : nothing,
        ])}
        ${kappa && values.length > 1 ? [fact("condition number κ", formatNumber(kappa)), fact("axis ratio √κ", formatNumber(axisRatio))] : nothing}
        ${stepLimit ? fact("step size limit 2/λmax", formatNumber(stepLimit)) : nothing}
      </dl>
      ${kappa ? nothing : html`<p class="note">The ground is level or curves down along some line, so this is no bowl and has no condition number.</p>`}
      ${isQuadratic ? this.#modes.render() : nothing}`;
  }

  /** The axes, in the proportions of the contour that they would give. */
  overlay({ frame, place }: MapContext): Shape[] {
    const { lab, theme } = this.host;
    const curvature = this.#curvature.get();
    if (!curvature || !lab.focus || lab.dimension !== 2 || curvature.values.length === 0) return [];
    const { accent, warning } = theme.colors;
    const origin = place(lab.focus.point);
    const [flat, steep] = [frame.move(curvature.flattest ?? []), frame.move(curvature.steepest ?? [])];
    const scale = longestArm / Math.hypot(...flat);
    const arms = [
      resized(flat, longestArm),
      curvature.axisRatio ? shifted([0, 0], steep, scale / curvature.axisRatio) : resized(steep, longestArm),
    ] as const;
    const bowl: Shape[] = [
      { kind: "area", points: ellipse(origin, ...arms), color: accent, opacity: 0.14 },
      line(ellipse(origin, ...arms), { color: accent, width: 1 }),
    ];
    return [
      ...(curvature.axisRatio ? bowl : []),
      ...arms.flatMap((arm, axis) => {
        const value = curvature.values[axis] ?? NaN;
        const color = value < 0 ? warning : accent;
        const reach = resized(arm, Math.max(20, Math.hypot(...arm)));
        return [
          line([...shifted(origin, reach, -1), ...shifted(origin, reach)], {
            color,
            width: 1.8,
            dash: value < 0 ? [5, 3] : [],
          }),
          labelToward(
            shifted(origin, reach),
            reach,
            `λ${subscript(axis + 1)} = ${formatNumber(value, 3)}`,
            color,
            theme,
          ),
        ];
      }),
    ];
  }
}

export const curvature: ViewKind = {
  key: "curvature",
  title: "Curvature",
  suits: (lab) => lab.landscape.facts.curvatureWork <= mostCurvatureWork,
  create: (host) => new CurvatureView(host),
};
