import { html, nothing, type TemplateResult } from "lit";
import type { DescentTest, Step, WorkedLine } from "../../wasm/explanations.ts";
import { borrowing, Landscape } from "../../wasm/handles.ts";
import { formatNumber, formatPoint } from "../draw/format.ts";
import { dots, line, shifted, text, type Shape } from "../draw/shapes.ts";
import type { Host, MapContext, View, ViewKind } from "../figure/registry.ts";
import { Memo } from "../lab/memo.ts";
import { notesOn } from "../views/table.ts";
import { contourPoints, trace } from "../views/terrain.ts";
import { nothingToExplain, stepAtCursor, subject, type AtCursor } from "./cursor.ts";
import { after, display } from "../views/math.ts";
import { stepArrows } from "./step-arrows.ts";

export function descentTest({ direction, gradient, slope, angle }: DescentTest): TemplateResult {
  const verdict = slope === null || Math.abs((angle ?? 90) - 90) < 1e-9 ? "level" : slope < 0 ? "downhill" : "uphill";
  return html`<p class="descent-test">
    <span>s<sup>T</sup>∇J = ${formatPoint(direction, 4)} · ${formatPoint(gradient, 4)} </span>
    <span>
      = <b>${formatNumber(slope, 4)}</b>:
      <b class=${verdict === "downhill" ? "good" : "troubled"}>${verdict}</b
      >${angle === null ? "" : `, at ${formatNumber(Math.round(10 * angle) / 10)}° to −∇J`}
    </span>
  </p>`;
}

function workedLine({ caption, target, symbols, numbers, result }: WorkedLine): TemplateResult {
  const working = [...after("", "=", numbers), ...after("", "=", [result])];
  return html`<li><span class="note">${caption}</span>${display(caption, after(target, "←", symbols), working)}</li>`;
}

class StepView implements View {
  readonly #step: AtCursor<Step>;
  readonly #model = new Memo<Shape[]>();

  constructor(readonly host: Host) {
    this.#step = stepAtCursor(host.lab);
  }

  panel(): TemplateResult {
    const step = this.#step.get();
    const { focus } = this.host.lab;
    if (!step || !focus) return nothingToExplain;
    const notes = [
      ...(step.wasTaken
        ? []
        : [
            step.lines.length > 0
              ? "The run ends here, so this step was not taken."
              : "The method finds no step from here.",
          ]),
      ...notesOn(focus.result, focus.step),
      ...(step.batch
        ? [
            `The gradient is that of this batch's ${step.batch.rows.length === 1 ? "row" : `${step.batch.rows.length} rows`}. The grey fan shows other batches'.`,
          ]
        : []),
      ...(step.outlines ? [`On the map, the ${step.outlines[0]?.name} is dashed, and the next one is in colour.`] : []),
      ...(step.rates && step.from.length > 1
        ? ["Squares, roots and quotients of vectors act on each coordinate."]
        : []),
    ];
    return html`${subject(this.host)}
      <ol class="working">
        ${step.lines.map(workedLine)}
      </ol>
      ${step.lines.length > 0 && !step.outlines ? html`<span class="note">the descent test, where the step is ηs</span>${descentTest(step)}` : nothing}
      ${notes.map((note) => html`<p class="note">${note}</p>`)}`;
  }

  overlay(map: MapContext): Shape[] {
    const step = this.#step.get();
    if (!step) return [];
    return [
      ...this.#model.get([step, map.frame, this.host.theme], () => this.#modelOf(step, map)),
      ...stepArrows(step, map, this.host),
    ];
  }

  #modelOf({ model, from }: Step, { frame }: MapContext): Shape[] {
    const { lab, theme } = this.host;
    if (!model || !lab.plane.isPlain) return [];
    const { accent, paper } = theme.colors;
    return borrowing(new Landscape(lab.engine, model.problem, from.length), (bowl) => {
      const points =
        from.length === 1
          ? frame.placeAll(bowl.curve(frame.window[0], frame.window[1], 300).points)
          : contourPoints(frame, trace(bowl, frame, { cell: 10, through: from, levels: model.levels }));
      const aim = frame.place(model.aim[0] ?? NaN, model.aim[1] ?? bowl.evaluate(model.aim, false).value);
      return [
        line(points, { color: accent, width: 1.4 }),
        dots(aim, 3, paper, accent),
        text(shifted(aim, [0, 17]), "quadratic model", { color: accent, halo: paper, align: "center", bold: true }),
      ];
    });
  }
}

export const step: ViewKind = {
  key: "step",
  title: "The step",
  explainsStep: true,
  create: (host) => new StepView(host),
};
