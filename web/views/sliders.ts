import { html, nothing, type TemplateResult } from "lit";
import type { Parameter } from "../../wasm/replies.ts";
import type { Run } from "../../wasm/scene.ts";
import type { Host } from "../figure/registry.ts";
import type { Lab } from "../lab/lab.ts";
import { methodOf, ruleOf } from "../lab/methods.ts";
import { constantSliders } from "./constants.ts";
import type { Fields } from "./fields.ts";
import { swatch } from "./icons.ts";

type Settings = Record<string, unknown>;

interface Setting {
  parameter: Parameter;
  value: number;
  changedTo: (value: unknown) => Run;
}

/** The number that a run has at a path such as `lr`, `batch.size` or `lr.k`, if any. */
function settingOf(lab: Lab, run: Run, path: string): Setting | undefined {
  const [key = "", innerKey] = path.split(".");
  const { catalogue } = lab;
  const own = [catalogue.stepSize, ...methodOf(lab, run).parameters];
  const outer = own.find((parameter) => parameter.key === key);
  const held = (run as Settings)[key];
  if (innerKey === undefined)
    return outer && typeof held === "number"
      ? { parameter: outer, value: held, changedTo: (value) => ({ ...run, [key]: value }) }
      : undefined;
  const inner = (typeof held === "object" ? held : {}) as Settings;
  const parameter = (ruleOf(catalogue, inner.kind)?.parameters ?? catalogue.batch).find(
    (each) => each.key === innerKey,
  );
  const value = inner[innerKey];
  if (!parameter || typeof value !== "number") return undefined;
  return {
    parameter: parameter.isLevel && outer ? { ...parameter, slider: outer.slider } : parameter,
    value,
    changedTo: (to) => ({ ...run, [key]: { ...inner, [innerKey]: to } }),
  };
}

function runSliders({ lab, theme }: Host, fields: Fields, control: string): TemplateResult[] {
  const [, together, only, path = ""] = /^(?:(all)\.|runs\[(\d+)\]\.)?(.*)$/.exec(control) ?? [];
  const { runs } = lab.experiment.scene;
  const settings = runs.map((run, index) =>
    only === undefined || Number(only) === index ? settingOf(lab, run, path) : undefined,
  );
  const having = settings.flatMap((setting, index) => (setting ? [{ ...setting, index }] : []));
  if (having.length === 0 && !lab.catalogue.controls.includes(control))
    return [html`<p class="fault">The control ${control} has no slider, since no run has that number.</p>`];
  return (together ? having.slice(0, 1) : having).map(({ parameter, value, index }) => {
    const id = `${control} ${index}`;
    const set = (to: unknown) =>
      lab.edit(
        { runs: runs.map((run, each) => ((together || each === index) && settings[each]?.changedTo(to)) || run) },
        id,
      );
    const isOneOfMany = !together && runs.length > 1;
    const slider =
      path === "batch.size"
        ? { ...parameter.slider, max: Math.max(2, lab.landscape.facts.rowCount) }
        : parameter.slider;
    return fields.parameter(id, parameter, value, set, {
      slider,
      ...(isOneOfMany ? { owner: lab.labels[index], beside: swatch(theme, index) } : {}),
    });
  });
}

/** The sliders that an embedded figure's author asked for. */
export function sliders(host: Host, fields: Fields): TemplateResult | typeof nothing {
  const { lab } = host;
  const count = (id: "steps" | "seed", max: number, scale: "log" | "linear") =>
    fields.number({
      id,
      label: id,
      value: lab.experiment.scene[id] ?? 0,
      isWhole: true,
      slider: { min: 1, max, scale },
      set: (to) => lab.edit({ [id]: to }, id),
    });
  const made = (lab.view.controls ?? []).flatMap((control) => {
    if (control === "constants") return constantSliders(lab, fields);
    if (control === "steps") return [count("steps", 10_000, "log")];
    return control === "seed" ? [count("seed", 100, "linear")] : runSliders(host, fields, control);
  });
  return made.length > 0 ? html`<div class="sliders">${made}</div>` : nothing;
}
