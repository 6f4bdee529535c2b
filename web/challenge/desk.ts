import { html, nothing, type TemplateResult } from "lit";
import type { Challenge } from "../../wasm/scene.ts";
import { RuleEditor } from "../editor/rule-editor.ts";
import type { Desk, PageHost } from "../figure/registry.ts";
import { Memo } from "../lab/memo.ts";
import { Copier } from "../share/copier.ts";
import { playgroundLink, tooLargeForLink } from "../share/link.ts";
import { Fields } from "../views/fields.ts";
import { problemDisplay } from "../views/math.ts";
import { challengeForm } from "./form.ts";
import { breachesOf } from "./locks.ts";
import { describeGoal, judge, type Verdict } from "./verdict.ts";

/** Where a student works on a challenge: its goal, its open settings, the verdict and the answer link. */
export class ChallengeDesk implements Desk {
  readonly #fields: Fields;
  readonly #rule: RuleEditor;
  readonly #copier: Copier;
  readonly #verdict = new Memo<Verdict>();
  readonly #link = new Memo<string | undefined>();
  #objection = "";

  constructor(readonly host: PageHost) {
    this.#fields = new Fields(host);
    this.#rule = new RuleEditor(host);
    this.#copier = new Copier(host);
    // Views can edit the scene too, by dragging data or loading a cell of a map.
    host.lab.permits = (before, after) => {
      const [breach] = before.challenge && after.challenge ? breachesOf(host.lab.catalogue, before, after) : [];
      this.#objection = breach ? `In this challenge, ${breach.split(",")[0]}.` : "";
      return !breach;
    };
  }

  render(challenge: Challenge): TemplateResult {
    const { host } = this;
    const { lab, site } = host;
    const { facts } = lab.landscape;
    const { isMet, reason } = this.#verdict.get([lab.results], () => judge(lab.race, challenge));
    const link = site && this.#link.get([lab.experiment], () => playgroundLink(lab.scene, site));
    const sign = (student: string) =>
      lab.edit({ challenge: { ...challenge, student: student || undefined } }, "student");
    return html`<section class="desk" aria-label="Challenge">
      <h2>Challenge</h2>
      <p class="goal">${describeGoal(challenge)}</p>
      ${problemDisplay("The function", facts)} ${challengeForm(host, this.#fields, this.#rule, challenge)}
      <p class="verdict ${isMet ? "met" : ""}" role="status">
        <b>${isMet ? "Goal met." : isMet === false ? "Not yet." : ""}</b> ${reason}
      </p>
      ${this.#objection ? html`<p class="fault" role="alert">${this.#objection}</p>` : nothing}
      <label class="field plain"
        ><span class="name">Your name</span
        >${this.#fields.text("student", "Your name", challenge.student ?? "", sign)}</label
      >
      ${link ? this.#copier.render("answer link", link, "Hand in this link. It holds your settings and your name") : html`<p class="note">${site ? tooLargeForLink : nothing}</p>`}
      ${host.playground ? html`<button class="link" @click=${() => lab.edit({ challenge: undefined })}>Leave the challenge, and explore freely</button>` : nothing}
    </section>`;
  }
}
