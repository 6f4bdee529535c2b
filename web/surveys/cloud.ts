import { bisectRight } from "d3-array";
import { html, nothing, type TemplateResult } from "lit";
import { statuses, type CloudOptions, type Question } from "../../wasm/findings.ts";
import { formatCount, formatNumber } from "../draw/format.ts";
import { clamp } from "../draw/scale.ts";
import { contains, pointAt, text, type Shape } from "../draw/shapes.ts";
import { styleOf } from "../draw/theme.ts";
import type { Host, MapContext, View, ViewKind } from "../figure/registry.ts";
import { Memo } from "../lab/memo.ts";
import { chart } from "../views/chart.ts";
import { progressOf } from "./progress.ts";
import { Pursuit, type Answer } from "./pursuit.ts";
import { describeEscape, formatShare, noisyRun } from "./questions.ts";

/** Rows that may be touched for the sake of the bands. */
const rowsForDisplay = 3e7;
const firstSeeds = 64;

/** A run in batches with many seeds at once: dots on the map, and bands on the loss chart. */
class CloudView implements View {
  readonly #whole: Pursuit<"cloud">;
  /** Only some steps are kept, so the seeds run again to any other that the cursor rests on. */
  readonly #exact: Pursuit<"cloud">;
  readonly #shapes = new Memo<Shape[]>();
  readonly #chart: View;

  constructor(readonly host: Host) {
    this.#whole = new Pursuit(host, ({ question, result: { at, bands } }) => {
      host.lab.bands = { run: question.options.run ?? 0, at, ...bands };
      host.requestUpdate();
    });
    this.#exact = new Pursuit(host);
    this.#chart = chart.create(host);
  }

  get #run(): number {
    return noisyRun(this.host.lab.scene, this.host.lab.selected) ?? 0;
  }

  overlay({ frame }: MapContext): Shape[] {
    const { theme } = this.host;
    const now = this.#atCursor();
    const { color } = styleOf(theme, this.#run);
    return this.#shapes.get([now?.found, now?.index, frame, theme, color, this.host.lab.plane.isPlain], () => {
      if (!now || !this.host.lab.plane.isPlain) return [];
      const seeds = now.found.steps.length;
      const placed = frame.placeAll(now.found.points.subarray(2 * seeds * now.index, 2 * seeds * (now.index + 1)));
      const points = placed.filter((_, at) => contains(frame.box, pointAt(placed, at >> 1)));
      const { left, top, height } = frame.box;
      const caption = `${formatCount(seeds)} seeds at step ${formatCount(now.found.at[now.index] ?? 0)}`;
      return [
        {
          kind: "marks",
          points,
          marker: "circle",
          radius: 1.8,
          color: theme.colors.ink,
          opacity: seeds > 300 ? 0.45 : 0.7,
        },
        text([left + 8, top + height - 14], caption, { color, halo: theme.colors.paper, bold: true }),
      ];
    });
  }

  panel(): TemplateResult {
    const { lab } = this.host;
    const now = this.#atCursor();
    const found = this.#whole.answer?.result;
    const key =
      "On the loss chart, the strong line is their median, the dark band holds the middle half, and the light band nine in ten.";
    return html`<p class="note">
        ${lab.labels[this.#run]} with ${formatCount(lab.view.seeds ?? 1000)}
        seeds${lab.plane.isPlain ? ", each a dot on the map" : ""}. ${key}
      </p>
      ${progressOf(this.#whole, "Running the seeds")}${lab.shows("chart") ? nothing : this.#chart.panel?.()}
      ${now ? this.#facts(now.found, now.index) : nothing}
      ${found ? html`<p>${this.#findings().join(" ")}</p>` : nothing}`;
  }

  notes(): string[] {
    return ["Bands: the middle half of the seeds, and nine in ten", ...this.#findings()];
  }

  #findings(): string[] {
    const { question, result } = this.#whole.answer ?? {};
    if (!result) return [];
    const failed = result.status.filter(
      (state) => statuses[state] === "diverged" || statuses[state] === "undefined",
    ).length;
    return [
      ...(question?.options.escape ? [describeEscape(result)] : []),
      ...(failed > 0
        ? [`Of the seeds, ${formatShare(failed / result.status.length)} diverge or become undefined.`]
        : []),
    ];
  }

  async finish(): Promise<void> {
    await this.#whole.finish();
    this.#atCursor();
    await this.#exact.finish();
  }

  dispose(): void {
    this.host.lab.bands = undefined;
    this.#whole.dispose();
    this.#exact.dispose();
  }

  #facts({ at, bands, spread }: Answer<"cloud">["result"], index: number): TemplateResult {
    const show = (values: Float64Array) => formatNumber(values[index], 3);
    return html`<dl>
      <dt>Median loss at step ${formatCount(at[index] ?? 0)}</dt>
      <dd>${show(bands.median)}</dd>
      <dt>Nine in ten</dt>
      <dd>${show(bands.p5)} to ${show(bands.p95)}</dd>
      <dt>Spread, root mean square</dt>
      <dd>${show(spread)}</dd>
    </dl>`;
  }

  /** The cloud at the cursor, or else at the last step before it that is known. */
  #atCursor(): { found: Answer<"cloud">["result"]; index: number } | undefined {
    const { lab } = this.host;
    const { scene, playback } = lab;
    const { problem, start, steps, tolerance, seed, runs } = scene;
    const run = this.#run;
    const seeds = lab.view.seeds ?? 1000;
    const subject = [problem, JSON.stringify([start, steps, tolerance, seed, runs[run], run, seeds])];
    const ask = (options: CloudOptions, last = steps): Question<"cloud"> => ({
      kind: "cloud",
      subject: { ...scene, steps: last },
      options: { run, seeds, escape: false, ...options },
    });
    this.#whole.follow(subject, () => {
      const { facts } = lab.landscape;
      const isNetwork = problem.kind === "network";
      const frames = Math.round(clamp(rowsForDisplay / (seeds * Math.max(facts.rowCount, facts.work / 10)), 12, 240));
      return [
        ...(seeds > firstSeeds ? [ask({ seeds: firstSeeds, frames: Math.min(40, frames) })] : []),
        // With many rows the count of escapes takes far longer than the cloud, which need not wait for it.
        ...(isNetwork || facts.rowCount > 1000 ? [ask({ frames })] : []),
        ...(isNetwork ? [] : [ask({ frames, escape: true })]),
      ];
    });
    const whole = this.#whole.answer?.result;
    if (!whole) lab.bands = undefined;
    const step = playback.followsEnd ? steps : Math.min(steps, playback.step);
    const isWanted = whole && !this.#whole.isBusy && !playback.isPlaying && !whole.at.includes(step);
    this.#exact.follow([...subject, isWanted && step], () => (isWanted ? [ask({ at: [step] }, step)] : []));
    const exact = this.#exact.isStale ? undefined : this.#exact.answer?.result;
    return exact ? { found: exact, index: 0 } : whole && { found: whole, index: bisectRight(whole.at, step) - 1 };
  }
}

export const cloud: ViewKind = {
  key: "cloud",
  title: "Noise cloud",
  suits: (lab) => noisyRun(lab.scene, lab.selected) !== undefined,
  create: (host) => new CloudView(host),
};
