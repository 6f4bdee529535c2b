import { least } from "d3-array";
import { html, nothing, type TemplateResult } from "lit";
import { type Setup } from "../../wasm/findings.ts";
import { borrowing } from "../../wasm/handles.ts";
import { isInputError } from "../../wasm/protocol.ts";
import type { Run } from "../../wasm/scene.ts";
import { Survey, withSetup } from "../../wasm/survey.ts";
import { formatNumber } from "../draw/format.ts";
import { isPicking, locate, plot } from "../draw/plot.ts";
import { clip, line, text, type Shape, type Size } from "../draw/shapes.ts";
import { styleOf } from "../draw/theme.ts";
import type { Host, View, ViewKind } from "../figure/registry.ts";
import { Memo } from "../lab/memo.ts";
import { finderShapes, scalesOf } from "./finder-picture.ts";
import { progressOf } from "./progress.ts";
import { Pursuit, type Answer } from "./pursuit.ts";
import { describeOutcome, describeSettings, measures, type Measure, outcomeOf } from "./questions.ts";
import type { Scales } from "./scales.ts";
import { Tuner } from "./tuner.ts";

/** How the selected run fares at each step size. */
class FinderView implements View {
  readonly #pursuit: Pursuit<"finder">;
  readonly #tuner: Tuner;
  readonly #plans = new Memo<{ now?: number; refusal?: string }>();
  readonly #curves = { loss: new Memo<[Scales, Shape[]]>(), steps: new Memo<[Scales, Shape[]]>() };

  constructor(readonly host: Host) {
    this.#pursuit = new Pursuit(host);
    this.#tuner = new Tuner(host);
  }

  panel(): TemplateResult {
    const { lab } = this.host;
    const label = lab.labels[lab.selected];
    const { now, refusal } = this.#plans.get([lab.experiment, lab.selected], () => this.#plan());
    const found = this.#pursuit.answer?.result;
    const best = found?.best;
    const verdict = best
      ? `${label} does best at ${describeSettings(best)}, where it ${describeOutcome(best)}.`
      : `No step size works for ${label} from this start.`;
    const use =
      best && html`<button class="link" @click=${() => this.#use(best.lr)}>Use η = ${formatNumber(best.lr)}</button>`;
    const curves =
      found &&
      html`${this.#curve(found, "loss", now, verdict)}${best?.status === "converged" ? this.#curve(found, "steps", now, verdict) : nothing}
        <p class="note">${verdict} Dots mark the powers of ten, which are tried first.</p>`;
    return html`${progressOf(this.#pursuit, "Trying step sizes")}${curves ?? nothing}
    ${refusal ? html`<p class="note">${refusal}</p>` : nothing}
    ${
      this.host.offers("choices")
        ? html`<div class="row">${use ?? nothing}${this.host.playground ? nothing : this.#tuner.button()}</div>
            ${this.#tuner.status()}`
        : nothing
    }`;
  }

  finish(): Promise<void> {
    return this.#pursuit.finish();
  }

  dispose(): void {
    this.#pursuit.dispose();
    this.#tuner.dispose();
  }

  #ask<Result>(use: (survey: Survey<"finder">) => Result): Result {
    const { engine, landscape, scene, selected } = this.host.lab;
    return borrowing(
      new Survey(engine, { kind: "finder", subject: scene, options: { run: selected } }, landscape),
      use,
    );
  }

  /** The curve does not depend on the run's own step size, `now`, so it stands still while that changes. */
  #plan(): { now?: number; refusal?: string } {
    const { scene, selected } = this.host.lab;
    const { problem, steps, tolerance, seed } = scene;
    const kindOf = (run: Run | undefined) => typeof (run as { lr?: unknown } | undefined)?.lr;
    try {
      const [now, setup] = this.#ask((survey): [number, Setup] => [survey.plan.now, survey.setup(1)]);
      this.#pursuit.follow([problem, JSON.stringify([setup, steps, tolerance, seed])], () => [
        { kind: "finder", subject: withSetup(scene, selected, setup), options: { run: selected } },
      ]);
      // A line search gives way to a number, and has no one step size of its own.
      return kindOf(scene.runs[selected]) === kindOf(setup.run) ? { now } : {};
    } catch (error) {
      if (!isInputError(error)) throw error;
      this.#pursuit.follow([], () => []);
      return { refusal: error.reason };
    }
  }

  #use(lr: number): void {
    const { lab } = this.host;
    const { runs } = withSetup(
      lab.scene,
      lab.selected,
      this.#ask((survey) => survey.setup(lr)),
    );
    lab.edit({ runs }, "finder");
  }

  #curve(
    found: Answer<"finder">["result"],
    measure: Measure,
    now: number | undefined,
    verdict: string,
  ): TemplateResult {
    const { lab, theme } = this.host;
    const { color } = styleOf(theme, lab.selected);
    let shown: Scales | undefined;
    const draw = (size: Size) => {
      const [scales, shapes] = this.#curves[measure].get([found, size.width, size.height, theme, color], () => {
        const laid = scalesOf(found, measure, lab.results[lab.selected]?.loss[0] ?? NaN, size);
        return [laid, finderShapes(found, measure, laid, theme, color)];
      });
      shown = scales;
      const { top, height } = scales.box;
      const [x] = scales.place(now ?? NaN, 1);
      const rule = line([x, top, x, top + height], { color: theme.colors.muted, width: 1, dash: [3, 3] });
      const name = text([x - 4, top + 7], "now", {
        color: theme.colors.muted,
        halo: theme.colors.paper,
        align: "right",
      });
      return [shapes, Number.isFinite(x) ? [clip(scales.box, [rule, name])] : []];
    };
    const pick = (event: PointerEvent) => {
      const wanted = isPicking(event) && this.host.offers("choices") ? shown?.valueAt(locate(event))[0] : undefined;
      const lr = wanted && least(found.lr, (tried) => Math.abs(Math.log(tried / wanted)));
      if (lr) this.#use(lr);
    };
    const decades = Array.from(
      found.lr.subarray(0, found.coarseCount),
      (lr, trial) => `At ${formatNumber(lr)} it ${describeOutcome(outcomeOf(found, trial))}.`,
    );
    const description = `${lab.labels[lab.selected]}: ${measures[measure]} against step size. ${verdict} ${measure === "loss" ? decades.join(" ") : ""}`;
    return html`<div class="chart finder">
      ${plot(theme, description, draw, { pointerdown: pick, pointermove: pick, pointerup: pick })}
    </div>`;
  }
}

export const finder: ViewKind = {
  key: "finder",
  title: "Step-size finder",
  suits: (lab) => lab.scene.runs.length > 0,
  create: (host) => new FinderView(host),
};
