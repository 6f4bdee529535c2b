import { max } from "d3-array";
import { html, type TemplateResult } from "lit";
import { formatNumber } from "../draw/format.ts";
import { axes, boxWithin, Frame } from "../draw/frame.ts";
import { plot } from "../draw/plot.ts";
import { rectangle, type Shape, type Size } from "../draw/shapes.ts";
import { styleOf } from "../draw/theme.ts";
import type { Host, View, ViewKind } from "../figure/registry.ts";
import { AtCursor, nothingToExplain, subject } from "./cursor.ts";

function bars({ lab, theme }: Host, weights: Float64Array, size: Size): Shape[] {
  const newest = (lab.focus?.step ?? 0) + 1;
  const slots = Math.max(12, weights.length);
  const first = Math.max(1, newest + 1 - slots);
  const frame = new Frame(boxWithin(size), [first - 0.6, first + slots - 0.4, 0, 1.08 * ((max(weights) ?? 0) || 1)]);
  const width = (0.72 * frame.box.width) / slots;
  const { color } = styleOf(theme, lab.selected);
  const bar = (weight: number, age: number) =>
    rectangle(
      { left: frame.x(newest - age) - width / 2, top: frame.y(weight), width, height: frame.y(0) - frame.y(weight) },
      color,
      age === 0 ? 1 : 0.6,
    );
  return [...axes(frame, theme, { grid: true, wholeX: true }), ...Array.from(weights, bar)];
}

function create(host: Host): View {
  const memory = new AtCursor(host.lab, (run, step) => host.lab.race.memory(run, step));
  const panel = (): TemplateResult => {
    const remembered = memory.get();
    if (!remembered) return nothingToExplain;
    const { weights, total } = remembered;
    if (weights.length === 0)
      return html`<p class="note">
        ${host.lab.labels[host.lab.selected]} keeps no running sum of past gradients. Select a run that does.
      </p>`;
    const newest = Array.from(weights.subarray(0, 4), (weight) => formatNumber(weight, 4)).join(", ");
    const summary = `Newest first, the weights are ${newest}${weights.length > 4 ? ", …" : ""}; the ${weights.length} shown add up to ${formatNumber(total, 4)}.`;
    return html`${subject(host)}
      <div class="chart short">${plot(host.theme, summary, (size) => [bars(host, weights, size)])}</div>
      <p class="note">The weight in this step of the gradient from each step so far. ${summary}</p>`;
  };
  return { panel };
}

export const memory: ViewKind = { key: "memory", title: "Memory", explainsStep: true, create };
