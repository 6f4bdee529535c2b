import type { Catalogue } from "../../wasm/replies.ts";
import type { Run } from "../../wasm/scene.ts";
import { formatNumber } from "../draw/format.ts";
import { ruleOf } from "./methods.ts";

function describe(catalogue: Catalogue, run: Run, key: string): string {
  const value = (run as Record<string, unknown>)[key];
  if (key === "batch") return value ? `B = ${(value as { size: number }).size}` : "all rows";
  if (key === "start") return value ? "own start" : "shared start";
  if (typeof value === "object" && value && "kind" in value) {
    return ruleOf(catalogue, value.kind)?.name ?? "";
  }
  const name = { lr: "η", beta: "β" }[key] ?? key;
  return typeof value === "number" ? `${name} = ${formatNumber(value, 3)}` : `${name} ${String(value)}`;
}

/** Each run's label, or its method's name. Runs of one method are named for what tells them apart. */
export function labelsOf(catalogue: Catalogue, runs: readonly Run[]): string[] {
  return runs.map((run) => {
    if (run.label) return run.label;
    const name = catalogue.methods.find((method) => method.key === run.method)?.name ?? run.method;
    const twins = runs.filter((other) => other.method === run.method && !other.label);
    if (twins.length === 1) return name;
    const differs = (key: string) => new Set(twins.map((twin) => describe(catalogue, twin, key))).size === twins.length;
    const key = ["batch", ...Object.keys(run).filter((key) => key !== "rule"), "start"].find(differs);
    return key ? `${name}, ${describe(catalogue, run, key)}` : `${name} ${twins.indexOf(run) + 1}`;
  });
}
