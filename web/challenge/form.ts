import { html, nothing, type TemplateResult } from "lit";
import type { Method, Parameter } from "../../wasm/replies.ts";
import type { Batch, Challenge, Run } from "../../wasm/scene.ts";
import { isTyped } from "../../wasm/typed-runs.ts";
import { startFields } from "../editor/start.ts";
import { rateField, type Rate } from "../editor/rate.ts";
import type { RuleEditor } from "../editor/rule-editor.ts";
import type { Host } from "../figure/registry.ts";
import { methodOf, type Settings } from "../lab/methods.ts";
import { constantSliders } from "../views/constants.ts";
import type { Fields } from "../views/fields.ts";
import { ruleDisplay } from "../views/math.ts";
import { select, methodOptions } from "../views/select.ts";

/** Deliberately untuned, since choosing it is the student's work. */
const plainStepSize = 0.01;

/** The controls for what a challenge leaves open, and no others. */
export function challengeForm(
  host: Host,
  fields: Fields,
  rule: RuleEditor,
  { run: index = 0, editable }: Challenge,
): TemplateResult {
  const { lab } = host;
  const { catalogue, landscape } = lab;
  const { scene } = lab.experiment;
  const run = scene.runs[index] as Settings;
  const method = methodOf(lab, run);
  const may = (name: string) => editable.includes(name);
  const set = (key: string, value: unknown) => lab.editRun(index, { ...run, [key]: value }, key);
  const isSearched = catalogue.searches.some(({ key }) => key === (run.lr as Settings | undefined)?.kind);

  const canBecome = (other: Method) =>
    (!other.isTyped || may("rule") || method.isTyped) &&
    (!other.needsLeastSquares || landscape.facts.isLeastSquares) &&
    (other.stepSize === "own"
      ? (may("lr") && (may("batch") || !run.batch)) || other === method
      : may("lr") || (run.lr !== undefined && (other.takesSearch || !isSearched)));
  const methods = catalogue.methods.filter(canBecome);
  const switchTo = (key: string) => {
    const other = methods.find((each) => each.key === key) as Method;
    const lr = run.lr === undefined || (isSearched && !other.takesSearch) ? plainStepSize : run.lr;
    const kept = other.stepSize === "own" ? {} : { lr, batch: run.batch };
    fields.attempt("method", () =>
      lab.editRun(index, { method: key, start: run.start, label: run.label, ...kept } as Run),
    );
  };
  const control = (parameter: Parameter) => {
    const { key } = parameter;
    const [value, change] = [run[key] as Rate, (to: unknown) => set(key, to)];
    const takesSearch = key === "lr" && method.takesSearch && may("search");
    const takesSchedule = (key === "lr" || parameter.schedulable) && may("schedule");
    if (!takesSearch && !takesSchedule && typeof value !== "object")
      return fields.parameter(key, parameter, value, change);
    const typical = () => Number(parameter.default ?? plainStepSize);
    return rateField(host, fields, {
      id: key,
      parameter,
      method,
      value,
      set: change,
      takesSearch,
      takesSchedule,
      typical,
    });
  };
  const count = (id: string, label: string, value: number, change: (value: number) => void, max?: number) =>
    fields.number({
      id,
      label,
      value,
      isWhole: true,
      set: change,
      slider: max ? { min: 1, max, scale: "log" } : undefined,
    });
  const { rowCount } = landscape.facts;
  const batch = run.batch as Batch | undefined;
  const options = methodOptions(methods);

  return html`${fields.plain("method", "method", may("method") ? select("Method", options, run.method, switchTo) : html`<span class="fixed">${method.name}</span>`)}
  ${!isTyped(run) ? nothing : may("rule") ? rule.render(index, run, false) : ruleDisplay(method.rule)}
  ${may("lr") && method.stepSize !== "own" ? control(catalogue.stepSize) : nothing}
  ${method.parameters.filter(({ key }) => may(key) || may("method") || (method.isTyped && (may("rule") || may(`rule.${key}`)))).map(control)}
  ${may("batch") && rowCount > 1 && method.stepSize !== "own" ? count("batch", "batch size", batch?.size ?? rowCount, (size) => set("batch", { ...batch, size }), rowCount) : nothing}
  ${may("constants") ? constantSliders(lab, fields) : nothing}
  ${may("start") ? startFields(host, fields, "start", run.start ?? scene.start, (start) => (run.start ? set("start", start) : lab.edit({ start }, "start"))) : nothing}
  ${(["steps", "seed"] as const).filter(may).map((key) => count(key, key, scene[key] ?? 0, (to) => lab.edit({ [key]: to }, key)))}`;
}
