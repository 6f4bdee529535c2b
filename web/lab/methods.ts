import type { Engine } from "../../wasm/engine.ts";
import { methodOfRule } from "../../wasm/handles.ts";
import type { Catalogue, Method, StepRule } from "../../wasm/replies.ts";
import type { Run } from "../../wasm/scene.ts";
import { isTyped } from "../../wasm/typed-runs.ts";

const mostRemembered = 200;
const typed = new Map<string, Method>();

/** The method of a run that the engine has accepted. A typed rule has settings and lines of its own. */
export function methodOf({ engine, catalogue }: { engine: Engine; catalogue: Catalogue }, run: Run): Method {
  if (!isTyped(run) || run.rule === undefined) return catalogue.methods.find(({ key }) => key === run.method) as Method;
  if (typed.size > mostRemembered) typed.clear();
  const method = typed.get(run.rule) ?? methodOfRule(engine, run.rule);
  typed.set(run.rule, method);
  return method;
}

/** The lines of a method's rule that go with a run's settings. */
export const linesOf = ({ rule }: Method, run: object): Method["rule"] =>
  rule.filter(({ when }) => {
    const [key = "", value] = when.split("=");
    return value === undefined || String((run as Record<string, unknown>)[key]) === value;
  });

/** A run, with its fields open to be looked up by their keys. */
export type Settings = Run & Record<string, unknown>;

/** The schedule or line search of a kind. */
export const ruleOf = ({ schedules, searches }: Catalogue, kind: unknown): StepRule | undefined =>
  [...schedules, ...searches].find(({ key }) => key === kind);

export function momentumOf(run: Run | undefined): number | undefined {
  const { beta, beta1 } = { ...run } as Settings;
  return [beta, beta1].find((value) => typeof value === "number");
}
