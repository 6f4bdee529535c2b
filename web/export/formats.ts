import type { Engine } from "../../wasm/engine.ts";
import { borrowing } from "../../wasm/handles.ts";
import { encode } from "../../wasm/protocol.ts";
import type { Scene } from "../../wasm/scene.ts";
import type { Picture } from "../draw/shapes.ts";
import type { ViewKind } from "../figure/registry.ts";
import { completed } from "../lab/experiment.ts";
import { pageOf } from "./html.ts";
import { Poster } from "./poster.ts";
import { scriptOf } from "./python/script.ts";
import { csvOf, reportOn } from "./report.ts";
import { svgOf } from "./svg.ts";

/** What the page and the command each bring to an export. */
export interface Press {
  engine: Engine;
  views: readonly ViewKind[];
  /** The text of descent-lab.js and descent-lab-extras.js. */
  scripts(): Promise<string[]>;
  png(picture: Picture): Promise<Uint8Array>;
  pdf(picture: Picture): Promise<Uint8Array>;
}

/** Indented, with each list of numbers on one line. */
export const jsonOf = (scene: Scene): string =>
  `${JSON.stringify(JSON.parse(encode(scene)), null, 2).replace(/\[\n[-+\d.e,\s]*\]/g, (list) => list.replace(/\s+/g, "").replaceAll(",", ", "))}\n`;

const pictureOf = async (scene: Scene, { engine, views }: Press) =>
  borrowing(await Poster.of(engine, scene, views), (poster) => poster.picture());

type Pieces = Iterable<string | Uint8Array>;

/** By a file's extension. */
export const formats = {
  json: (scene, { engine }) => [jsonOf(completed(engine, scene))],
  html: async (scene, press) => [pageOf(completed(press.engine, scene), await press.scripts())],
  svg: async (scene, press) => [svgOf(await pictureOf(scene, press))],
  png: async (scene, press) => [await press.png(await pictureOf(scene, press))],
  pdf: async (scene, press) => [await press.pdf(await pictureOf(scene, press))],
  csv: async (scene, { engine }) => csvOf(await reportOn(engine, scene)),
  // No step depends on the losses that are recorded, and on large data those are most of the work.
  py: async (scene, { engine }) => [scriptOf(engine, completed(engine, scene), await reportOn(engine, scene, 1e9))],
} satisfies Record<string, (scene: Scene, press: Press) => Pieces | Promise<Pieces>>;

export type Format = keyof typeof formats;
