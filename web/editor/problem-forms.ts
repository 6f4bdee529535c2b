import { html, nothing, type TemplateResult } from "lit";
import type { NetworkProblem, Problem, SpectralProblem } from "../../wasm/scene.ts";
import { formatCount, formatExactly } from "../draw/format.ts";
import type { Lab } from "../lab/lab.ts";
import type { Fields } from "../views/fields.ts";
import { problemDisplay } from "../views/math.ts";
import { parseList } from "../views/numbers.ts";
import { checkbox, optionsOf, select } from "../views/select.ts";

/** The forms of the problems that have a shape to choose, and no formula to type. */

/** Such a problem brings its own start, since an old one would not fit it. */
function reshape(lab: Lab, problem: Problem, gesture?: string, seed = lab.scene.seed): void {
  const runs = lab.scene.runs.map((run) => ({ ...run, start: undefined }));
  lab.edit({ problem, start: undefined, seed, runs }, gesture);
}

export function networkForm(lab: Lab, fields: Fields, problem: NetworkProblem): TemplateResult {
  const { text, rowCount, validationRowCount } = lab.landscape.facts;
  const [layers, activation] = ["hidden layers", "activation"];
  const setLayers = (typed: string) => reshape(lab, { ...problem, hidden: parseList(typed, true) }, layers);
  const setActivation = (to: string) =>
    fields.attempt(activation, () => reshape(lab, { ...problem, activation: to as NetworkProblem["activation"] }));
  return html`<p>
      A ${text}, with ${formatCount(lab.dimension)} parameters, on ${formatCount(rowCount)}
      rows${validationRowCount > 0 ? ` and ${formatCount(validationRowCount)} more for validation` : ""}.
    </p>
    ${fields.plain(layers, layers, fields.text(layers, layers, problem.hidden.join(", "), setLayers))}
    ${fields.plain(activation, activation, select(activation, optionsOf({ tanh: "tanh", relu: "ReLU", sigmoid: "sigmoid" }), problem.activation ?? "", setActivation))}
    <button class="link" @click=${() => reshape(lab, problem, undefined, (lab.scene.seed ?? 0) + 1)}>
      Draw new starting weights
    </button>`;
}

export function spectrumForm(lab: Lab, fields: Fields, problem: SpectralProblem): TemplateResult {
  const { spectrum } = problem;
  const set = (to: SpectralProblem["spectrum"], gesture?: string) =>
    reshape(lab, { ...problem, spectrum: to }, gesture);
  const turn = (turned: boolean) => reshape(lab, { ...problem, turned });
  const ranged = "dimension" in spectrum ? spectrum : undefined;
  const number = (key: "dimension" | "min" | "max", label: string, min: number, max: number) =>
    fields.number({
      id: key,
      label,
      value: ranged?.[key] ?? 0,
      isWhole: key === "dimension",
      slider: { min, max, scale: "log" },
      set: (to) => ranged && set({ ...ranged, [key]: to }, key),
    });
  const spacings = optionsOf({ log: "evenly in their logarithms", even: "evenly" });
  const space = (spacing: string) =>
    fields.attempt("spaced", () => ranged && set({ ...ranged, spacing: spacing as "log" }));
  const list = () => Array.from(spectrum as number[], formatExactly).join(", ");
  return html`<div class="typeset">${problemDisplay("The function", lab.landscape.facts)}</div>
    ${
      ranged
        ? [
            number("dimension", "dimensions", 2, 1000),
            number("min", "least curvature", 0.01, ranged.max),
            number("max", "greatest curvature", ranged.min > 0 ? ranged.min : 0.01, 10_000),
            fields.plain("spaced", "spaced", select("spaced", spacings, ranged.spacing ?? "", space)),
          ]
        : fields.plain(
            "curvatures",
            "curvatures",
            fields.text("curvatures", "curvatures", list(), (typed) => set(parseList(typed), "curvatures")),
          )
    }
    ${checkbox("with its axes askew", problem.turned ?? false, turn)}
    ${ranged ? html`<button class="link" @click=${() => set([ranged.min, ranged.min, ranged.max])}>List the curvatures instead</button>` : nothing}`;
}
