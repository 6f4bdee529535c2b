import { html, nothing, type TemplateResult } from "lit";
import { suggestRule } from "../../wasm/handles.ts";
import type { Method, Parameter, StepRule } from "../../wasm/replies.ts";
import type { Schedule } from "../../wasm/scene.ts";
import type { Host } from "../figure/registry.ts";
import type { Lab } from "../lab/lab.ts";
import { ruleOf } from "../lab/methods.ts";
import { math } from "../views/math.ts";
import { select } from "../views/select.ts";
import type { Fields, NumberField } from "../views/fields.ts";

export type Rate = number | ({ kind: string } & Record<string, unknown>);

export interface RateField {
  id: string;
  parameter: Parameter;
  method: Method;
  value: Rate;
  set: (value: Rate) => void;
  takesSearch: boolean;
  /** The default is true. */
  takesSchedule?: boolean;
  /** A constant to begin from, when the present value has none. */
  typical: () => number;
  mark?: NumberField["mark"];
}

/** A constant, or a schedule's highest setting. A line search has none. */
export function levelOf({ catalogue }: Lab, rate: Rate): number | undefined {
  if (typeof rate === "number") return rate;
  const parameters = catalogue.schedules.find(({ key }) => key === rate.kind)?.parameters;
  return parameters && Math.max(...parameters.flatMap(({ key, isLevel }) => (isLevel ? (rate[key] as number) : [])));
}

/** `rate` up to `step`, and `value` from there on. */
export function changedFrom(step: number, rate: number | (Schedule & { kind: "piecewise" }), value: number): Schedule {
  const { at, values } = typeof rate === "number" ? { at: [], values: [rate] } : rate;
  const earlier = at.filter((time) => time < step);
  return {
    ...(typeof rate === "number" ? {} : rate),
    kind: "piecewise",
    at: [...earlier, step],
    values: [...values.slice(0, earlier.length + 1), value],
  };
}

/** The lists of a piecewise schedule go together, so changing one's length changes the other's. */
function withMatchingLists(rate: Exclude<Rate, number>, changed: string): Rate {
  const { at, values } = rate;
  if (!Array.isArray(at) || !Array.isArray(values)) return rate;
  const stretch = (list: number[], length: number, next: (index: number) => number) =>
    Array.from({ length }, (_, index) => list[index] ?? next(index));
  if (changed === "at")
    return { ...rate, values: stretch(values as number[], at.length + 1, () => Number(values.at(-1))) };
  return {
    ...rate,
    at: stretch(
      at as number[],
      Math.max(0, values.length - 1),
      (index) => Number(at.at(-1) ?? 0) + 10 * (index + 1 - at.length),
    ),
  };
}

/** A value that can be a constant, a schedule or, for a step size, a line search. */
export function rateField({ lab }: Host, fields: Fields, field: RateField): TemplateResult {
  const { id, parameter, method, value, set, mark } = field;
  const { schedules, searches, timing } = lab.catalogue;
  const offer = (rules: StepRule[], group: string, isTaken = true) =>
    rules.flatMap(({ key, name }) =>
      isTaken || key === (value as Exclude<Rate, number>).kind ? [{ value: key, label: name, group }] : [],
    );
  const kinds = [
    { value: "constant", label: "constant" },
    ...offer(schedules, "Schedules", field.takesSchedule),
    ...offer(searches, "Line searches", field.takesSearch),
  ];
  const rule = typeof value === "number" ? undefined : ruleOf(lab.catalogue, value.kind);
  const choose = (kind: string) =>
    fields.attempt(id, () => {
      const level = levelOf(lab, value) ?? field.typical();
      set(
        kind === "constant"
          ? level
          : { ...suggestRule(lab.engine, { kind, method: method.key, level, steps: lab.playback.lastStep() }) },
      );
    });
  const chooser = select(`How the ${parameter.label} is set`, kinds, rule?.key ?? "constant", choose);
  if (typeof value === "number" || !rule)
    return fields.parameter(id, parameter, value, (to) => set(to as number), { beside: chooser, mark });

  const isOffered = (each: Parameter) => each.key !== "per" || lab.landscape.facts.rowCount > 0;
  const part = (each: Parameter) =>
    fields.parameter(
      `${id}.${each.key}`,
      each,
      value[each.key],
      (to) => set(withMatchingLists({ ...value, [each.key]: to }, each.key)),
      each.isLevel ? { slider: parameter.slider, mark } : {},
    );
  return html`${fields.plain(id, html`${parameter.label} ${parameter.symbol ? math(parameter.symbol) : nothing}`, chooser, parameter.help)}
    <div class="nested">
      <p class="note">${rule.equation}</p>
      ${[...rule.parameters, ...(schedules.includes(rule) ? timing.filter(isOffered) : [])].map(part)}
    </div>`;
}
