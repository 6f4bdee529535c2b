import type { TemplateResult } from "lit";
import { namesOf } from "../../wasm/handles.ts";
import type { FormulaProblem, Problem } from "../../wasm/scene.ts";
import type { Lab } from "../lab/lab.ts";
import { Memo } from "../lab/memo.ts";
import type { Fields } from "./fields.ts";

const labels = new Memo<Record<string, string>>();

export const hasConstants = (problem: Problem): problem is FormulaProblem =>
  problem.kind === "formula" && Object.keys(problem.constants ?? {}).length > 0;

export function constantSliders(lab: Lab, fields: Fields): TemplateResult[] {
  const { problem } = lab.experiment.scene;
  if (!hasConstants(problem)) return [];
  const symbols = labels.get([problem.formula], () => namesOf(lab.engine, problem.formula).constants);
  return Object.entries(problem.constants ?? {}).map(([name, value]) => {
    const id = `constant ${name}`;
    // A value typed beyond the ends stretches the slider, and it stays stretched.
    const [min, max] = Object.hasOwn(lab.view.sliders ?? {}, name) ? (lab.view.sliders?.[name] ?? []) : [-5, 5];
    const slider = {
      min: Math.min(min ?? value, value),
      max: Math.max(max ?? value, value),
      scale: "linear",
    } as const;
    const set = (to: number) => {
      const sliders = { ...lab.view.sliders, [name]: [Math.min(slider.min, to), Math.max(slider.max, to)] as const };
      lab.edit(
        {
          problem: { ...problem, constants: { ...problem.constants, [name]: to } },
          view: { ...lab.scene.view, sliders },
        },
        id,
      );
    };
    return fields.number({
      id,
      label: Object.hasOwn(symbols, name) ? (symbols[name] ?? name) : name,
      value,
      slider,
      isSigned: true,
      set,
    });
  });
}
