import { presetsText } from "./generated/presets.ts";
import type { Preset } from "./replies.ts";
import type { SceneInput } from "./scene.ts";

export type StoredPreset = Omit<Preset, "scene"> & { scene: SceneInput };

/** They are kept out of the wasm, which every embedded figure has to load. */
export const allPresets = (): StoredPreset[] => JSON.parse(presetsText) as StoredPreset[];
