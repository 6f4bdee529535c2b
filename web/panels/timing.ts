import { max } from "d3-array";
import { html, nothing, type TemplateResult } from "lit";
import { borrowing, Race } from "../../wasm/handles.ts";
import { formatCount, formatNumber } from "../draw/format.ts";
import type { Host, View, ViewKind } from "../figure/registry.ts";
import type { Experiment } from "../lab/experiment.ts";
import { Memo } from "../lab/memo.ts";
import { swatch } from "../views/icons.ts";

/** Milliseconds: the wait for a pause in the editing, and a spell of steps that is long enough for a coarse clock. */
const pause = 250;
const spell = 8;
const spells = 4;
const mostSteps = 20_000;

/** The time that an epoch of each run takes on this device, with no losses recorded on the way. */
class TimingView implements View {
  readonly #times = new Memo<(number | undefined)[]>();
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(readonly host: Host) {}

  panel(): TemplateResult {
    const { lab, theme } = this.host;
    const { experiment, results } = lab;
    const times = this.#times.get([experiment], () => this.#measure(experiment));
    const row = (label: string, run: number) => {
      const [time, { epoch, validationLoss } = {}] = [times[run], results[run]];
      return html`<tr>
        <th scope="row">${swatch(theme, run)} ${label}</th>
        <td>${epoch?.[1] ? formatCount(Math.round(1 / epoch[1])) : "—"}</td>
        <td>
          ${time === undefined ? "…" : formatNumber(time, 2)}
          <div class="bar" .style=${`width: ${(100 * (time ?? 0)) / (max(times, (each) => each) ?? 1)}%`}></div>
        </td>
        ${validationLoss ? html`<td>${formatNumber(validationLoss.at(-1), 3)}</td>` : nothing}
      </tr>`;
    };
    const headings = [
      "run",
      "steps in an epoch",
      "ms an epoch",
      ...(results[0]?.validationLoss ? ["last validation loss"] : []),
    ];
    return html`<table class="scoreboard timing">
        <thead>
          <tr>
            ${headings.map((heading) => html`<th scope="col">${heading}</th>`)}
          </tr>
        </thead>
        <tbody>
          ${lab.labels.map(row)}
        </tbody>
      </table>
      <p class="note">Timed just now, on this device. Every epoch reads the same rows.</p>`;
  }

  dispose(): void {
    clearTimeout(this.#timer);
  }

  /** Each run is tried in turn, and keeps its best time. */
  #measure(experiment: Experiment): (number | undefined)[] {
    const { runs } = experiment.scene;
    const times: (number | undefined)[] = [];
    const counts = runs.map(() => 1);
    const take = (turn: number) => {
      const { lab } = this.host;
      if (lab.experiment !== experiment || turn >= spells * runs.length) return;
      const run = turn % runs.length;
      const isBusy = experiment.isRunning || lab.isSuspended;
      if (!isBusy) {
        const { spent, epochs } = this.#time(experiment, run, counts[run] ?? 1);
        const isLongEnough = spent >= spell / 2 || (counts[run] ?? 1) >= mostSteps;
        if (!isLongEnough && epochs > 0) {
          counts[run] = Math.min(mostSteps, (counts[run] ?? 1) * (spent < spell / 8 ? 6 : 2));
          return void (this.#timer = setTimeout(() => take(turn)));
        }
        times[run] = Math.min(times[run] ?? Infinity, spent / epochs);
        this.host.requestUpdate();
      }
      this.#timer = setTimeout(() => take(isBusy ? turn : turn + 1), isBusy ? pause : 0);
    };
    clearTimeout(this.#timer);
    if (!this.host.isStill) this.#timer = setTimeout(() => take(0), pause);
    return times;
  }

  #time({ scene, landscape }: Experiment, run: number, steps: number): { spent: number; epochs: number } {
    const alone = { ...scene, steps, tolerance: 0, runs: scene.runs.slice(run, run + 1), challenge: undefined };
    return borrowing(new Race(this.host.lab.engine, alone, { lossEvery: 1e9 }, landscape), (race) => {
      const began = performance.now();
      race.advance(steps);
      return { spent: performance.now() - began, epochs: race.result(0, true).epoch.at(-1) ?? 0 };
    });
  }
}

export const timing: ViewKind = {
  key: "timing",
  title: "Time of an epoch",
  suits: (lab) => lab.landscape.facts.rowCount > 1 && lab.scene.runs.length > 0,
  create: (host) => new TimingView(host),
};
