import { range } from "d3-array";
import Papa from "papaparse";
import { loadEngine } from "../../wasm/engine.ts";
import { borrowing, catalogueOf, Landscape, Race } from "../../wasm/handles.ts";
import { encode } from "../../wasm/protocol.ts";
import type { Scene } from "../../wasm/scene.ts";
import { formatCount, formatNumber } from "../draw/format.ts";
import type { Progress } from "../lab/experiment.ts";
import { labelsOf } from "../lab/labels.ts";

export const formats = ["table", "json", "csv"] as const;

interface Report {
  label: string;
  result: Progress;
  /** The point, loss and next step size at a step. */
  row: (step: number) => (number | undefined)[];
}

function aligned(rows: string[][]): string {
  const widths = rows[0]?.map((_, column) => Math.max(...rows.map((row) => row[column]?.length ?? 0))) ?? [];
  return rows
    .map(
      (row) =>
        `${row
          .map((cell, column) => cell.padStart((widths[column] ?? 0) + 2))
          .join("")
          .trimEnd()}\n`,
    )
    .join("");
}

function tableOf({ label, result, row }: Report, names: string[], outcome: string): string {
  const count = result.epoch.length;
  const cells = (step: number) => [
    String(step),
    ...row(step).map((value) => (value === undefined ? "" : formatNumber(value, 8).replaceAll("−", "-"))),
  ];
  const body =
    count > 16 ? [...range(11).map(cells), ["⋮"], ...range(count - 3, count).map(cells)] : range(count).map(cells);
  const spent = Object.entries(result.cost).flatMap(([kind, totals]) => {
    const total = totals.at(-1);
    return total ? [`${formatCount(total)} ${kind === "rows" ? "rows" : `${kind} evaluations`}`] : [];
  });
  const cost = spent.length > 0 ? `Cost: ${spent.join(", ")}\n` : "";
  return `${label} [${result.status}]\n${outcome}\n${cost}${count > 0 ? aligned([["step", ...names, "loss", "lr"], ...body]) : ""}`;
}

/** In pieces, since a long run's text can pass the longest string there is. */
function* csvOf(reports: Report[], names: string[]): Generator<string> {
  // A spreadsheet would run a label that begins like a formula.
  const options = { newline: "\n", escapeFormulae: true };
  yield `${Papa.unparse([["run", "step", ...names, "loss", "lr", "epoch"]], options)}\n`;
  for (const { label, result, row } of reports) {
    const quoted = Papa.unparse([[label]], options);
    for (const first of range(0, result.epoch.length, 10_000)) {
      const steps = range(first, Math.min(first + 10_000, result.epoch.length));
      yield steps.map((step) => `${[quoted, step, ...row(step), result.epoch[step]].join()}\n`).join("");
    }
  }
}

export async function runAndFormat(
  scene: Scene,
  format: (typeof formats)[number],
  lossEvery: number,
): Promise<Iterable<string>> {
  const engine = await loadEngine();
  return borrowing(new Race(engine, scene, { lossEvery }), (race) => {
    race.advance();
    const reports = labelsOf(catalogueOf(engine), race.settled.runs).map((label, run): Report => {
      const result = race.result(run);
      const { theta, dimension, loss, lr } = result;
      return {
        label,
        result,
        row: (step) => [...theta.subarray(step * dimension, (step + 1) * dimension), loss[step / lossEvery], lr[step]],
      };
    });
    if (format === "json") return [encode({ runs: reports.map(({ result }) => result) }), "\n"];
    const names = borrowing(
      new Landscape(engine, scene.problem, scene.start.length),
      (landscape) => landscape.facts.variables,
    );
    if (format === "csv") return csvOf(reports, names);
    return reports.map((report, run) => {
      const { headline, reason } = race.outcome(run);
      return `${run > 0 ? "\n" : ""}${tableOf(report, names, `${headline}. ${reason}`.trim())}`;
    });
  });
}
