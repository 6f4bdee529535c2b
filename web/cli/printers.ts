import { range } from "d3-array";
import { encode } from "../../wasm/protocol.ts";
import { formatCount, formatNumber } from "../draw/format.ts";
import { csvOf, type Report, type RunReport } from "../export/report.ts";
import { UsageError, type Options } from "./command.ts";

/** With the minus sign that other programs read. */
export const plain = (value: number | undefined, digits = 6): string =>
  formatNumber(value, digits).replaceAll("−", "-");

export function formatIn({ format = "table" }: Options): "table" | "json" | "csv" {
  if (format === "table" || format === "json" || format === "csv") return format;
  throw new UsageError(`--format must be table, json or csv, not "${format}".`);
}

export function aligned(rows: string[][]): string {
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

function tableOf({ label, result, outcome, row }: RunReport, names: string[]): string {
  const count = result.epoch.length;
  const cells = (step: number) => [
    String(step),
    ...row(step).map((value) => (value === undefined ? "" : plain(value, 8))),
  ];
  const body =
    count > 16 ? [...range(11).map(cells), ["⋮"], ...range(count - 3, count).map(cells)] : range(count).map(cells);
  const spent = Object.entries(result.cost).flatMap(([kind, totals]) => {
    const total = totals.at(-1);
    return total ? [`${formatCount(total)} ${kind === "rows" ? "rows" : `${kind} evaluations`}`] : [];
  });
  const cost = spent.length > 0 ? `Cost: ${spent.join(", ")}\n` : "";
  return `${label} [${result.status}]\n${`${outcome.headline}. ${outcome.reason}`.trim()}\n${cost}${count > 0 ? aligned([["step", ...names, "loss", "lr"], ...body]) : ""}`;
}

export const printers = {
  table: ({ runs, variables }) => [runs.map((run) => tableOf(run, variables)).join("\n")],
  json: ({ runs }) => [encode({ runs: runs.map(({ result }) => result) }), "\n"],
  csv: csvOf,
} satisfies Record<string, (report: Report) => Iterable<string>>;
