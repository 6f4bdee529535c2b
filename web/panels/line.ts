import { html, nothing, type TemplateResult } from "lit";
import type { Line } from "../../wasm/explanations.ts";
import { formatNumber } from "../draw/format.ts";
import { axes, boxWithin, Frame, padded } from "../draw/frame.ts";
import { plot } from "../draw/plot.ts";
import {
  clip,
  contains,
  dots,
  line,
  rectangle,
  shifted,
  text,
  type Point,
  type Shape,
  type Size,
} from "../draw/shapes.ts";
import { styleOf, type Theme } from "../draw/theme.ts";
import type { Host, MapContext, View, ViewKind } from "../figure/registry.ts";
import { notesOn } from "../views/table.ts";
import { AtCursor, nothingToExplain, subject } from "./cursor.ts";

/** Numbers each trial, unless it would sit on the number of an earlier one. */
function trialShapes(phi: Line, frame: Frame, theme: Theme): Shape[] {
  const { ink, paper } = theme.colors;
  const numbered: Point[] = [];
  return phi.trials.slice(0, 200).flatMap(({ alpha, value }, index) => {
    const at: Point = [frame.x(alpha), Math.max(frame.box.top + 4, frame.y(value ?? Infinity))];
    if (!contains(frame.box, at)) return [];
    const isClear = numbered.every(([x, y]) => Math.abs(x - at[0]) > 15 || Math.abs(y - at[1]) > 12);
    if (isClear) numbered.push(at);
    const label = text(shifted(at, [0, at[1] < frame.box.top + 22 ? 13 : -12]), String(index + 1), {
      color: ink,
      halo: paper,
      align: "center",
    });
    return [dots(at, 2.2, paper, ink), ...(isClear ? [label] : [])];
  });
}

/** φ(α), with its tangent at 0 and whatever a search did. */
export function lineShapes(phi: Line, size: Size, color: string, theme: Theme): Shape[] {
  const fall = phi.loss - phi.low;
  const frame = new Frame(boxWithin(size), [
    0,
    phi.reach,
    ...padded(phi.low, fall > 0.02 * (phi.high - phi.loss) ? Math.min(phi.high, phi.loss + fall) : phi.high, 0.12),
  ]);
  const { muted, good, paper, ink } = theme.colors;
  const { top, height, left, width } = frame.box;
  const fromOrigin = (end: number) => frame.placeAll([0, phi.loss, phi.reach, end]);
  const choice = phi.choice && frame.place(phi.choice.alpha, phi.choice.value ?? NaN);
  const shapes = [
    ...phi.acceptable.map(([from, to]) =>
      rectangle({ left: frame.x(from), top, width: Math.max(2, frame.x(to) - frame.x(from)), height }, good, 0.13),
    ),
    line(fromOrigin(phi.tangentEnd), { color: muted, width: 1, dash: [2, 3] }),
    ...(phi.armijoEnd === undefined
      ? []
      : [
          line(fromOrigin(phi.armijoEnd), { color: good, width: 1.4, dash: [6, 3] }),
          text([left + width / 4, frame.y(phi.loss + (phi.armijoEnd - phi.loss) / 4) - 10], "Armijo line", {
            color: good,
            halo: paper,
          }),
        ]),
    line(frame.placeAll(phi.points), { color: ink, width: 1.8 }),
    ...(choice
      ? [line([...choice, choice[0], top + height], { color, width: 1.2 }), dots(choice, 5.5, color, paper)]
      : []),
    ...trialShapes(phi, frame, theme),
  ];
  return [...axes(frame, theme, { xName: "α", yName: "φ" }), clip(frame.box, shapes)];
}

const trialsListed = 12;

class LineView implements View {
  readonly #phi: AtCursor<Line>;

  constructor(readonly host: Host) {
    this.#phi = new AtCursor(host.lab, (run, step) => host.lab.race.line(run, step));
  }

  panel(): TemplateResult {
    const { lab, theme } = this.host;
    const phi = this.#phi.get();
    if (!phi || !lab.focus) return nothingToExplain;
    const taken = `α = ${formatNumber(phi.choice?.alpha)} takes φ from ${formatNumber(phi.loss)} to ${formatNumber(phi.choice?.value)}.`;
    const trials = phi.trials
      .map((trial, index) => ({ ...trial, index }))
      .filter(({ index }) => index < trialsListed - 4 || index >= phi.trials.length - 4);
    const row = ({ alpha, value, index }: (typeof trials)[number], place: number) =>
      html`<tr
        class=${index > (trials[place - 1]?.index ?? index) + 1 ? "after-gap" : ""}
        aria-current=${alpha === phi.choice?.alpha}
      >
        <th scope="row">${index + 1}</th>
        <td>${formatNumber(alpha)}</td>
        <td>${formatNumber(value)}</td>
      </tr>`;
    return html`${subject(this.host)}
      <div class="chart">
        ${plot(theme, `The loss along the step's direction. ${taken}`, (size) => [lineShapes(phi, size, styleOf(theme, lab.selected).color, theme)])}
      </div>
      <p class="choice">${taken}</p>
      <p class="note">
        φ(α) = J(θ + αs), and the dotted line is its tangent.
        ${phi.armijoEnd === undefined ? "" : "The search would accept any α in a shaded interval."}
      </p>
      ${
        trials.length > 0
          ? html`<table class="trials">
              <thead>
                <tr>
                  <th scope="col">trial</th>
                  <th scope="col">α</th>
                  <th scope="col">φ(α)</th>
                </tr>
              </thead>
              <tbody>
                ${trials.map(row)}
              </tbody>
            </table>`
          : nothing
      }
      ${notesOn(lab.focus.result, lab.focus.step).map((note) => html`<p class="note">${note}</p>`)}`;
  }

  overlay({ frame, place, pixelsOf }: MapContext): Shape[] {
    const { lab, theme } = this.host;
    const phi = this.#phi.get();
    if (!phi || !lab.focus || lab.dimension === 1) return [];
    const origin = place(lab.focus.point);
    const at = (alpha: number) => shifted(origin, pixelsOf(phi.direction), alpha);
    const trials = phi.trials
      .slice(0, 200)
      .map(({ alpha }) => at(alpha))
      .filter((point) => contains(frame.box, point));
    return [
      line([...origin, ...at(phi.reach)], { color: theme.colors.ink, width: 1, dash: [2, 3] }),
      dots(trials.flat(), 1.8, theme.colors.paper, theme.colors.ink),
    ];
  }
}

export const alongTheLine: ViewKind = {
  key: "line",
  title: "Along the line",
  explainsStep: true,
  create: (host) => new LineView(host),
};
