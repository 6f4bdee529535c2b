import { html, type TemplateResult } from "lit";
import type { Step } from "../../wasm/explanations.ts";
import { subscript } from "../draw/format.ts";
import { arrow, between, resized, shifted, text, type Point, type Shape, type Stroke } from "../draw/shapes.ts";
import type { Theme } from "../draw/theme.ts";
import type { Host } from "../figure/registry.ts";
import type { Lab } from "../lab/lab.ts";
import { Memo } from "../lab/memo.ts";
import { swatch } from "../views/icons.ts";

/** An answer about the step that leaves the selected run's point at the cursor, kept until that changes. */
export class AtCursor<Answer> {
  readonly #answer = new Memo<Answer | undefined>();

  constructor(
    readonly lab: Lab,
    readonly ask: (run: number, step: number) => Answer,
  ) {}

  get(...more: unknown[]): Answer | undefined {
    const { focus, results } = this.lab;
    return this.#answer.get(
      [results, focus?.run, focus?.step, ...more],
      () => focus && this.ask(focus.run, focus.step),
    );
  }
}

export const stepAtCursor = (lab: Lab): AtCursor<Step> => new AtCursor(lab, (run, step) => lab.race.step(run, step));

export const nothingToExplain = html`<p class="note">The selected run has no point to explain.</p>`;

/** Which run and step a panel is about. */
export function subject({ lab, theme }: Host): TemplateResult {
  const step = lab.focus?.step ?? 0;
  return html`<p>
    ${swatch(theme, lab.selected)} ${lab.labels[lab.selected]}, from θ${subscript(step)} to θ${subscript(step + 1)}
  </p>`;
}

/** A label that stands clear of `at`, on the side that `away` points to. */
export function labelToward(at: Point, away: Point, words: string, color: string, { colors }: Theme): Shape {
  const [dx, dy] = resized(away, 1);
  const align = dx > 0.35 ? "left" : dx < -0.35 ? "right" : "center";
  return text(shifted(at, [7 * dx, 12 * dy]), words, { color, align, halo: colors.paper, bold: true });
}

/** An arrow on a rim of the page's colour, so that it stands out from the paths under it. */
export function boldArrow(from: Point, to: Point, stroke: Stroke, theme: Theme): Shape[] {
  if (!(Math.hypot(...between(from, to)) > 1.5)) return [];
  const far = shifted(from, resized(between(from, to), Math.min(3000, Math.hypot(...between(from, to)))));
  return [
    ...arrow(from, far, { color: theme.colors.paper, width: stroke.width + 2.5, opacity: 0.8 }).slice(0, 1),
    ...arrow(from, far, stroke),
  ];
}
