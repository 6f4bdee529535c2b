import type { Run } from "../../wasm/scene.ts";
import { clamp } from "../draw/scale.ts";
import type { Size } from "../draw/shapes.ts";
import type { Lab } from "../lab/lab.ts";
import { firstEffort } from "./pursuit.ts";

/** A map is refined no further once it could take this many steps, counting each row of data, and each pair of variables, as one. */
const mostWork = 3e9;
const mostCells = 2.2e6;

/** Grids for a picture of this many pixels, each with about three times the nodes of the last along a side. */
export function gridsFor(lab: Lab, run: Run, { width, height }: Size, millisecondsEach = 0.004): [number, number][] {
  const { rowCount } = lab.landscape.facts;
  const rows = "batch" in run && run.batch ? Math.min(rowCount, run.batch.size) : rowCount;
  const finest = Math.min(
    width * height,
    mostCells,
    Math.max(1500, mostWork / ((lab.scene.steps + 1) * (rows + 1) * Math.max(1, lab.dimension / 2))),
  );
  const coarsest = Math.min(finest, clamp((0.3 * firstEffort) / millisecondsEach, 300, 8000));
  const rungs = Math.ceil(Math.log(finest / coarsest) / Math.log(10));
  return Array.from({ length: rungs + 1 }, (_, rung) => {
    const share = (coarsest * (finest / coarsest) ** (rung / (rungs || 1))) / (width * height);
    const nodes = (pixels: number) => clamp(Math.round(pixels * (height > 1 ? Math.sqrt(share) : share)), 2, 4097);
    return [nodes(width), height > 1 ? nodes(height) : 1];
  });
}
