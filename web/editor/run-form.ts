import { html, nothing, type TemplateResult } from "lit";
import type { Method, Parameter } from "../../wasm/replies.ts";
import type { Batch, Run, Schedule } from "../../wasm/scene.ts";
import { isTyped } from "../../wasm/typed-runs.ts";
import { formatNumber } from "../draw/format.ts";
import type { Host } from "../figure/registry.ts";
import { linesOf, type Settings } from "../lab/methods.ts";
import { curvature } from "../panels/curvature.ts";
import { ruleDisplay } from "../views/math.ts";
import { checkbox } from "../views/select.ts";
import type { Fields } from "../views/fields.ts";
import { startFields } from "./start.ts";
import { asTyped } from "./own-rules.ts";
import { RuleEditor } from "./rule-editor.ts";
import { changedFrom, rateField, type Rate } from "./rate.ts";

/** The settings of one run, from what its method says of itself. */
export class RunForm {
  readonly #rule: RuleEditor;
  #fromHere = false;

  constructor(
    readonly host: Host,
    readonly fields: Fields,
    readonly handSet: Set<number>,
  ) {
    this.#rule = new RuleEditor(host);
  }

  render(index: number, method: Method): TemplateResult {
    const { lab } = this.host;
    const run = lab.experiment.scene.runs[index] as Settings;
    const set = (key: string, value: unknown) => {
      lab.editRun(index, { ...run, [key]: value }, `run ${index} ${key}`);
      if (key !== "label" && key !== "start") this.handSet.add(index);
    };
    const control = (parameter: Parameter) => {
      const id = `run ${index} ${parameter.key}`;
      const change = (to: unknown) => set(parameter.key, to);
      if (!parameter.schedulable) return this.fields.parameter(id, parameter, run[parameter.key], change);
      const typical = () => Number(parameter.default);
      return rateField(this.host, this.fields, {
        id,
        parameter,
        method,
        value: run[parameter.key] as Rate,
        set: change,
        takesSearch: false,
        typical,
      });
    };
    const [first] = method.parameters;
    const prominent = method.isTyped ? method.parameters : first && first.key !== "eps" ? [first] : [];
    const takesBatch = method.stepSize !== "own" && lab.landscape.facts.rowCount > 1;
    const edit = () =>
      lab.offer(() => {
        lab.editRun(index, asTyped(method, run));
        this.handSet.add(index);
      });
    return html`${isTyped(run) ? this.#rule.render(index, run) : nothing}
      ${method.stepSize === "own" ? nothing : this.#stepSize(index, method, run, (to) => set("lr", to))}
      ${prominent.map(control)}
      ${takesBatch ? this.#batch(index, run.batch as Batch | undefined, (to) => set("batch", to)) : nothing}
      <details>
        <summary>More settings, and the rule</summary>
        ${method.parameters.slice(prominent.length).map(control)}
        ${this.fields.plain(
          `run ${index} label`,
          "label",
          this.fields.text(`run ${index} label`, "label", run.label ?? "", (to) => set("label", to || undefined)),
        )}
        ${checkbox("its own start", Boolean(run.start), (own) => set("start", own ? this.#besideStart() : undefined))}
        ${run.start ? startFields(this.host, this.fields, "own start", run.start, (to) => set("start", to)) : nothing}
        ${method.isTyped ? nothing : html`<p class="note">${method.summary}</p>`} ${ruleDisplay(linesOf(method, run))}
        ${method.isTyped ? nothing : html`<p class="note">${method.source}.</p>`}
        ${method.canBeTyped ? html`<button class="link" @click=${edit}>Edit this rule</button>` : nothing}
      </details>`;
  }

  /** A little to one side, so that both handles can be grasped. */
  #besideStart(): number[] {
    const { scene, view } = this.host.lab;
    return Array.from(scene.start, (value, axis) =>
      axis === 0 ? Number((value + (view.window[1] - view.window[0]) / 12).toPrecision(3)) : value,
    );
  }

  #stepSize(index: number, method: Method, run: Settings, set: (lr: Rate | Schedule) => void): TemplateResult {
    const { lab } = this.host;
    const { playback, focus } = lab;
    const value = run.lr as Rate;
    const limit =
      lab.shows("curvature") && curvature.suits?.(lab) && focus
        ? lab.landscape.curvature(focus.point).stepLimit
        : undefined;
    const mark =
      limit === undefined
        ? undefined
        : {
            value: limit,
            label: `2/λmax = ${formatNumber(limit, 3)}${method.parameters.length > 0 ? ", for plain descent" : ""}`,
          };
    const typical = () => {
      const suggested = lab.suggest({ ...run, label: undefined } as Run) as Settings;
      return typeof suggested.lr === "number" ? suggested.lr : Number((lab.results[index]?.lr[0] ?? 1).toPrecision(2));
    };
    const id = `run ${index} lr`;
    const parameter = lab.catalogue.stepSize;
    const whole = rateField(this.host, this.fields, {
      id,
      parameter,
      method,
      value,
      set,
      takesSearch: method.takesSearch,
      typical,
      mark,
    });

    const { step } = playback;
    const canBranch = typeof value === "number" || (value.kind === "piecewise" && value.per === "step");
    if (!canBranch || playback.isPlaying || playback.followsEnd || step === 0 || !focus || focus.step < step)
      return whole;
    const toggle = (on: boolean) => {
      this.#fromHere = on;
      this.host.requestUpdate();
    };
    const present =
      typeof value === "number"
        ? value
        : (value.values as number[])[(value.at as number[]).filter((time) => time <= step).length];
    const branch = (to: unknown) => set(changedFrom(step, value as Parameters<typeof changedFrom>[1], to as number));
    return html`${this.#fromHere ? this.fields.parameter(id, parameter, present, branch, { mark }) : whole}
    ${checkbox(`change it from here on (step ${step})`, this.#fromHere, toggle, "Keeps the path so far, and records the change as a piecewise schedule.")}`;
  }

  #batch(index: number, batch: Batch | undefined, set: (batch: Batch | undefined) => void): TemplateResult {
    const { lab } = this.host;
    const { rowCount, sumsRows } = lab.landscape.facts;
    const control = (parameter: Parameter) =>
      this.fields.parameter(
        `run ${index} batch ${parameter.key}`,
        parameter,
        batch?.[parameter.key as keyof Batch],
        (to) => set({ ...batch, [parameter.key]: to } as Batch),
        { slider: { min: 1, max: rowCount, scale: "log" } },
      );
    return html`${checkbox("in batches of rows", Boolean(batch), (on) => lab.offer(() => set(on ? { size: Math.min(32, Math.ceil(rowCount / 10)) } : undefined)))}
    ${batch ? html`<div class="nested">${lab.catalogue.batch.filter(({ key }) => key !== "unbiased" || sumsRows).map(control)}</div>` : nothing}`;
  }
}
