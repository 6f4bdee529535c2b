import { addRest, loadFirstPart } from "./first-engine.ts";
import { restPart } from "./generated/rest-part.ts";
import type { Engine } from "./instance.ts";

export type { Engine };

/** The whole engine. */
export const loadEngine = async (): Promise<Engine> => addRest(await loadFirstPart(), restPart);
