import type { Sweep } from "../../../wasm/findings.ts";
import type { SweepAxis } from "../../../wasm/scene.ts";
import { sweep as sweepScene } from "../../../wasm/surveys.ts";
import { formatCount } from "../../draw/format.ts";
import { describeOutcome } from "../../surveys/questions.ts";
import { UsageError, type Options } from "../command.ts";
import { plain } from "../printers.ts";
import { endColumns, runIn, runOption, sizeIn, statusShares, surveyCommand } from "../surveys.ts";

function axisIn(options: Options, name: string): SweepAxis | undefined {
  const text = options[name];
  if (typeof text !== "string") return undefined;
  const [key = "", ...rest] = text.split(":");
  const [from, to] = rest.slice(0, 2).map((part) => (part.trim() === "" ? NaN : Number(part)));
  if (rest.length === 1 || rest.length > 3 || Number.isNaN(from) || Number.isNaN(to))
    throw new UsageError(
      `--${name} must be KEY or KEY:FROM:TO or KEY:FROM:TO:SCALE, as in lr:0.001:1:log, not "${text}".`,
    );
  return { key, from, to, scale: rest[2] as SweepAxis["scale"] };
}

function tableOf(found: Sweep): string {
  const { x, y, best, theory, status, steps, loss } = found;
  const at = (across?: number, up?: number) => `${x.key} = ${plain(across)}, ${y.key} = ${plain(up)}`;
  const lines = [
    ...[x, y].map(
      ({ key, from, to, scale, values }) =>
        `${key}: ${values.length} values from ${plain(from)} to ${plain(to)}, ${scale}`,
    ),
    `${formatCount(status.length)} runs: ${statusShares(found)}`,
  ];
  if (best !== undefined) {
    const outcome = { status: status[best] ?? "max-steps", steps: steps[best] ?? 0, loss: loss[best] ?? NaN };
    const place = at(x.values[best % x.values.length], y.values[Math.floor(best / x.values.length)]);
    lines.push(`Best: ${place}, which ${describeOutcome(outcome)}`);
  }
  if (theory?.rate !== undefined)
    lines.push(`Theory: ${at(...theory.optimum)}, which multiplies the error by ${plain(theory.rate)} a step`);
  return `${lines.join("\n")}\n`;
}

export const sweep = surveyCommand({
  about:
    "Runs again for each pair of values of two settings: by default those of the scene's map, or else lr and beta.",
  options: {
    ...runOption,
    x: ["AXIS", "KEY[:FROM:TO[:SCALE]], as in lr:0.001:1:log, batch.size or constants.a:0:2"],
    y: ["AXIS", "likewise; SCALE is linear, log or near-one"],
    size: ["NXxNY", "the values along each axis; 64 by default"],
  },
  async ask(scene, options, watch) {
    const [nx, ny] = sizeIn(options, 64);
    const named = { x: axisIn(options, "x"), y: axisIn(options, "y") };
    const { x, y } = named.x || named.y ? named : (scene.view?.sweep ?? {});
    const found = await sweepScene(
      scene,
      { run: runIn(scene, options), x: { ...x, count: nx }, y: { ...y, count: ny } },
      watch,
    );
    const { status, steps, loss } = found;
    const across = found.x.values;
    return {
      table: () => tableOf(found),
      json: found,
      columns: {
        [found.x.key]: steps.map((_, cell) => across[cell % across.length] ?? NaN),
        [found.y.key]: steps.map((_, cell) => found.y.values[Math.floor(cell / across.length)] ?? NaN),
        status,
        steps,
        loss,
        ...endColumns(found),
      },
    };
  },
});
