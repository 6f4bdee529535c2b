import { html, type TemplateResult } from "lit";
import { formatCount, formatNumber } from "../draw/format.ts";
import type { Host, ViewKind } from "../figure/registry.ts";
import type { Progress } from "../lab/experiment.ts";
import { swatch } from "../views/icons.ts";

const costNames = { gradient: "gradients", loss: "losses", hessian: "Hessians", rows: "rows" } as const;

/** A run to a column, so that a narrow panel can hold every measure. */
function panel({ lab, theme }: Host): TemplateResult {
  const { results } = lab;
  const finalLoss = ({ theta, lr }: Progress, run: number) =>
    theta.length > 0 ? formatNumber(lab.experiment.lossAt(run, lr.length), 4) : "—";
  const spent = (result: Progress, kind: keyof typeof costNames) => result.cost[kind].at(-1) ?? 0;
  const costs = (Object.keys(costNames) as (keyof typeof costNames)[]).filter((kind) =>
    results.some((result) => spent(result, kind) > 0),
  );
  const measures: [string, (result: Progress, run: number) => string][] = [
    ["outcome", ({ status, endsAt }) => endsAt ?? status.replace("max-steps", "out of steps")],
    ["final loss", finalLoss],
    ["steps", ({ lr }) => formatCount(lr.length)],
    ...costs.map((kind): (typeof measures)[number] => [costNames[kind], (result) => formatCount(spent(result, kind))]),
  ];
  if (costs.includes("rows")) measures.push(["epochs", ({ epoch }) => formatNumber(epoch.at(-1) ?? 0, 4)]);
  return html`<div class="scroller" tabindex="0" role="group" aria-label="Each run's outcome and cost">
      <table class="scoreboard">
        <thead>
          <tr>
            <th scope="col">run</th>
            ${lab.labels.map((label, run) => html`<th scope="col">${swatch(theme, run)}<br />${label}</th>`)}
          </tr>
        </thead>
        <tbody>
          ${measures.map(
            ([name, measure]) =>
              html`<tr>
                <th scope="row">${name}</th>
                ${results.map((result, run) => html`<td>${measure(result, run)}</td>`)}
              </tr>`,
          )}
        </tbody>
      </table>
    </div>
    <p class="note">Only what a method asks for is counted, not what is evaluated to draw it.</p>`;
}

export const scoreboard: ViewKind = {
  key: "scoreboard",
  title: "Scoreboard",
  create: (host) => ({ panel: () => panel(host) }),
};
