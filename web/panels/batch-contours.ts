import { borrowing, Landscape } from "../../wasm/handles.ts";
import type { DataProblem } from "../../wasm/scene.ts";
import { pickRows } from "../data/rows.ts";
import { line, text, type Shape } from "../draw/shapes.ts";
import { styleOf } from "../draw/theme.ts";
import type { Host, MapContext, ViewKind } from "../figure/registry.ts";
import { Memo } from "../lab/memo.ts";
import { mostDirectWork } from "../views/lattice.ts";
import { contourPoints, trace } from "../views/terrain.ts";
import { stepAtCursor } from "./cursor.ts";

/** The landscape as this step sees it: the loss of its batch's rows alone. */
function contoursOf({ lab, theme }: Host, { frame }: MapContext, rows: number[] | undefined): Shape[] {
  const { color } = styleOf(theme, lab.selected);
  const caption = (words: string) =>
    text([frame.box.left + 8, frame.box.top + frame.box.height - 32], words, {
      color,
      halo: theme.colors.paper,
      bold: true,
    });
  if (!rows) return [caption("This run has no batches")];
  if ((rows.length / lab.landscape.facts.rowCount) * lab.landscape.facts.work > mostDirectWork)
    return [caption("This batch is too large to trace at each step")];
  const problem = lab.scene.problem as DataProblem;
  const data = pickRows(problem.data, rows);
  const points = borrowing(
    new Landscape(lab.engine, { ...problem, data, validation: undefined }, lab.dimension),
    (batch) =>
      lab.dimension === 1
        ? frame.placeAll(batch.curve(frame.window[0], frame.window[1], 400).points)
        : contourPoints(
            frame,
            trace(batch, frame, {
              cell: rows.length > 30 ? 24 : 12,
              through: lab.scene.start,
              view: { levels: 8, spacing: lab.view.spacing },
            }),
          ),
  );
  return [
    line(points, { color, width: 1, opacity: 0.8 }),
    caption(`The loss of this step's ${rows.length === 1 ? "row" : `${rows.length} rows`}`),
  ];
}

export const batchContours: ViewKind = {
  key: "batch-contours",
  title: "Batch contours",
  explainsStep: true,
  suits: (lab) => lab.plane.isPlain && lab.scene.runs.some((run) => "batch" in run),
  create(host) {
    const step = stepAtCursor(host.lab);
    const shapes = new Memo<Shape[]>();
    return {
      overlay: (map) =>
        shapes.get([step.get(), map.frame, host.theme], () => contoursOf(host, map, step.get()?.batch?.rows)),
    };
  },
};
