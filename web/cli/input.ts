import { readFileSync } from "node:fs";
import { loadEngine } from "../../wasm/engine.ts";
import type { Scene } from "../../wasm/scene.ts";
import { isLink, readScene, UnreadableScene } from "../share/link.ts";
import { UsageError, type Options } from "./command.ts";
import { dataFor } from "./data.ts";

export function readText(path: string, decoding?: TextDecoderOptions): string {
  try {
    return new TextDecoder("utf-8", decoding).decode(readFileSync(path === "-" ? 0 : path));
  } catch (error) {
    if (error instanceof TypeError) throw new UsageError(`${path} is not in UTF-8. Save it as "CSV UTF-8".`);
    throw new UsageError(`Cannot read ${path}: ${(error as Error).message}`);
  }
}

function parse(source: string): Scene {
  try {
    return readScene(isLink(source) ? source : readText(source));
  } catch (error) {
    if (!(error instanceof UnreadableScene)) throw error;
    throw new UsageError(error.message.replace(/^The scene/, source === "-" ? "Standard input" : source));
  }
}

/** From a file, standard input or a link, with the data that `--data` names. */
export async function sceneFrom(source: string, options: Options): Promise<Scene> {
  const scene = parse(source);
  const { problem } = scene;
  if (typeof options.data !== "string") return scene;
  if (problem?.kind !== "fit" && problem?.kind !== "network")
    throw new UsageError('--data needs a scene whose problem is of kind "fit" or "network".');
  return {
    ...scene,
    problem: { ...problem, data: dataFor(await loadEngine(), problem, readText(options.data), options) },
  };
}
