import type { Method } from "../../wasm/replies.ts";
import type { Run } from "../../wasm/scene.ts";
import { typedRun, type TypedRun } from "../../wasm/typed-runs.ts";
import { linesOf } from "../lab/methods.ts";

/** A run of a method that `canBeTyped`, as a typed rule that takes the same path. */
export function asTyped(method: Method, run: Run): TypedRun {
  const { lr, batch, start, label, ...settings } = run as Record<string, unknown>;
  const lines = linesOf(method, run).filter(({ when }) => !when || when.includes("="));
  const rule = `${lines.map(({ text, caption }) => `# ${caption}\n${text}\n`).join("")}${method.typedForm}`.trim();
  const named = method.parameters.filter(({ nameInRules }) => nameInRules);
  const own = Object.fromEntries(named.map(({ key, nameInRules }) => [nameInRules, settings[key]]));
  return typedRun({ rule, lr, batch, start, label: label ?? `${method.name}, edited`, ...own });
}

/** One without `lr` gets a step size that suits the scene. */
export const exampleRules: (Partial<TypedRun> & { label: string; rule: string })[] = [
  {
    label: "Sign descent",
    rule: "# the same distance in each coordinate\ntheta = theta - lr sign(g)",
  },
  {
    label: "Polyak's step",
    rule: "# where the tangent reaches the lowest loss\nsize = (loss - lowest)/(dot(g, g) + epsilon)\ntheta = theta - lr size g",
    lr: 1,
    lowest: 0,
    epsilon: 1e-30,
  },
  {
    label: "Gradient clipping",
    rule: "# no longer than the limit\nd = g limit/max(limit, norm(g))\ntheta = theta - lr d",
    limit: 1,
  },
  {
    label: "QHM",
    rule: "# average the gradients\nm = beta m + (1 - beta) g\n# mix that with the newest\ntheta = theta - lr ((1 - nu) g + nu m)",
    beta: 0.9,
    nu: 0.7,
  },
];
