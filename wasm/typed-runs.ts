import type { Run } from "./scene.ts";

/** A run whose update rule is the user's own text. */
export type TypedRun = Run & { method: "custom" };

export const isTyped = (run: { method?: unknown }): run is TypedRun => run.method === "custom";

export const typedRun = (fields: object): TypedRun => ({ method: "custom", ...fields }) as TypedRun;
