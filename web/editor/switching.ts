import type { Method } from "../../wasm/replies.ts";
import type { Run } from "../../wasm/scene.ts";
import { isTyped } from "../../wasm/typed-runs.ts";
import type { Lab } from "../lab/lab.ts";
import { levelOf, type Rate } from "./rate.ts";

type Settings = Run & { lr?: Rate; batch?: unknown };

/** The same schedule with its highest value moved to `level`. */
function rescaled(lab: Lab, schedule: Exclude<Rate, number>, level: number): Rate {
  const factor = level / (levelOf(lab, schedule) ?? level);
  const scale = (value: number) => Number((value * factor).toPrecision(2));
  const levels =
    lab.catalogue.schedules.find(({ key }) => key === schedule.kind)?.parameters.filter(({ isLevel }) => isLevel) ?? [];
  const entries = levels.map(
    ({ key }) =>
      [
        key,
        Array.isArray(schedule[key]) ? (schedule[key] as number[]).map(scale) : scale(Number(schedule[key])),
      ] as const,
  );
  return { ...schedule, ...Object.fromEntries(entries) };
}

/**
 * The last of `earlier` under another method. If it has had that method, it gets those settings back.
 * Otherwise it keeps what still applies, at a step size that suits the new method.
 */
export function switched(lab: Lab, method: Method, earlier: Settings[]): Run {
  const last = earlier.at(-1) ?? {};
  const { start, label: given } = last as Settings;
  // A typed rule's label names that rule.
  const label = isTyped(last) ? undefined : given;
  const { lr, batch } = earlier.findLast((run) => "lr" in run) ?? {};
  const kept = { method: method.key, start, label, ...(method.stepSize === "own" ? {} : { batch }) };
  const before = earlier.find((run) => run.method === method.key);
  if (before) return { ...before, ...kept, label: method.isTyped ? before.label : label } as Run;

  const suggested = lab.suggest(kept) as Settings;
  if (typeof lr !== "object") return suggested;
  if (levelOf(lab, lr) === undefined)
    return (method.takesSearch && method.stepSize !== "searched" ? { ...suggested, lr } : suggested) as Run;
  return (typeof suggested.lr === "number" ? { ...suggested, lr: rescaled(lab, lr, suggested.lr) } : suggested) as Run;
}
