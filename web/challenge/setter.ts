import { html, nothing, type TemplateResult } from "lit";
import { borrowing } from "../../wasm/handles.ts";
import type { Challenge, Scene } from "../../wasm/scene.ts";
import type { PageHost } from "../figure/registry.ts";
import { Experiment } from "../lab/experiment.ts";
import { Memo } from "../lab/memo.ts";
import { methodOf } from "../lab/methods.ts";
import type { Copier } from "../share/copier.ts";
import { playgroundLink, tooLargeForLink } from "../share/link.ts";
import { hasConstants } from "../views/constants.ts";
import { Fields } from "../views/fields.ts";
import { checkbox, optionsOf, select } from "../views/select.ts";
import { costNames, judge, quantityNames } from "./verdict.ts";

/** Milliseconds spent on telling the lecturer whether the scene already meets its goal. */
const patience = 100;
/** A run is given the steps to spend its budget, up to this many. */
const mostStepsAdded = 10_000;

/** The form that turns the selected run into homework. */
export class ChallengeSetter {
  readonly #fields: Fields;
  readonly #made = new Memo<{ link: string | undefined; note: string }>();
  #draft: Challenge = { quantity: "loss", under: 1e-4, within: 60, counting: "gradients", editable: ["lr"] };

  constructor(
    readonly host: PageHost,
    readonly copier: Copier,
  ) {
    this.#fields = new Fields(host);
  }

  render(scene: Scene, site: URL): TemplateResult {
    const { lab } = this.host;
    const { rowCount, validationRowCount } = lab.landscape.facts;
    const quantities = optionsOf(quantityNames).filter(({ value }) => value !== "validation" || validationRowCount > 0);
    const costs = optionsOf(costNames).filter(({ value }) => value !== "rows" || rowCount > 0);
    const settings = this.#settings(scene);
    // The draft outlives a change of problem or method, and so may name what is no longer on offer.
    const offered = (options: { value: string }[], value?: string) =>
      (options.find((option) => option.value === value) ?? options[0])?.value;
    const challenge = {
      ...this.#draft,
      run: lab.selected,
      quantity: offered(quantities, this.#draft.quantity),
      counting: offered(costs, this.#draft.counting),
      editable: this.#draft.editable.filter((name) => settings.has(name)),
    } as Challenge;
    const change = (part: object) => {
      const draft = { ...challenge, ...part };
      new Experiment(lab.engine, { ...scene, challenge: draft }, lab.experiment).dispose(lab.experiment);
      this.#draft = draft;
      this.host.requestUpdate();
    };
    const box = (id: "under" | "within") =>
      this.#fields.box({
        id,
        label: id,
        value: challenge[id],
        isWhole: id === "within",
        set: (to) => change({ [id]: to }),
      });
    const tick = ([name, label]: [string, string]) =>
      checkbox(label, challenge.editable.includes(name), (isOn) => {
        const kept = challenge.editable.filter(
          (each) => each !== name && (name !== "lr" || !["schedule", "search"].includes(each)),
        );
        change({
          editable: isOn
            ? [...new Set([...kept, name, ...(["schedule", "search"].includes(name) ? ["lr"] : [])])]
            : kept,
        });
      });
    const { link, note } = this.#made.get([lab.experiment, lab.view, this.#draft], () =>
      this.#make(scene, challenge, site),
    );
    return html`<div class="row choices terms">
        Get the ${select("Quantity", quantities, challenge.quantity ?? "", (quantity) => change({ quantity }))} under
        ${box("under")} within ${box("within")}
        ${select("What is counted", costs, challenge.counting ?? "", (counting) => change({ counting }))}
      </div>
      ${this.#fields.fault("under")}${this.#fields.fault("within")}
      <p class="note">For the run “${lab.labels[lab.selected]}”, students may change:</p>
      <div class="ticks" role="group" aria-label="What students may change">${[...settings].map(tick)}</div>
      <p class="note" role="status">${note}</p>
      ${link ? this.copier.render("challenge link", link, "Give students this link, and keep it for descent-lab grade") : nothing}`;
  }

  /** What could be left open, each with its name in words. */
  #settings({ problem, runs }: Scene): Map<string, string> {
    const { lab } = this.host;
    const { landscape } = lab;
    const run = runs[lab.selected];
    const method = run && methodOf(lab, run);
    return new Map([
      ["lr", "the step size"],
      ...(method?.parameters ?? []).map(({ key, label }) =>
        method?.isTyped ? ([`rule.${key}`, key] as const) : ([key, `${label} (${key})`] as const),
      ),
      ["method", "the method and its settings"],
      ...(method?.isTyped ? ([["rule", "the rule and its settings"]] as const) : []),
      ["schedule", "to a schedule"],
      ["search", "to a line search"],
      ...(landscape.facts.rowCount > 1
        ? ([
            ["batch", "the batch size"],
            ["seed", "the seed"],
          ] as const)
        : []),
      ...(hasConstants(problem) ? ([["constants", "the constants"]] as const) : []),
      ["start", "the start"],
      ["steps", "the number of steps"],
    ]);
  }

  #make(scene: Scene, challenge: Challenge, site: URL): { link: string | undefined; note: string } {
    const steps = Math.max(scene.steps, Math.min(challenge.within, mostStepsAdded));
    return borrowing(new Experiment(this.host.lab.engine, { ...scene, steps, challenge }), (experiment) => {
      experiment.work(patience);
      const { isMet, reason } = judge(experiment.race, challenge);
      const link = playgroundLink(experiment.scene, site);
      const note = isMet
        ? `Students would start from settings that already meet the goal. ${reason}`
        : `From these settings: ${reason}`;
      return { link, note: link ? note : tooLargeForLink };
    });
  }
}
