import { html, nothing, type TemplateResult } from "lit";
import type { Scene } from "../../wasm/scene.ts";
import { ChallengeSetter } from "../challenge/setter.ts";
import { Modal } from "../editor/modal.ts";
import type { Dialog, PageHost, ViewKind } from "../figure/registry.ts";
import { Memo } from "../lab/memo.ts";
import { Fields } from "../views/fields.ts";
import { Copier } from "./copier.ts";
import { Downloads } from "./downloads.ts";
import { figureOptions } from "./figure-options.ts";
import { playgroundLink, tooLargeForLink } from "./link.ts";
import { qrCode } from "./qr.ts";
import { snippetsOf } from "./snippets.ts";

interface Shared {
  link: string;
  code: TemplateResult | undefined;
  snippets: ReturnType<typeof snippetsOf>;
  /** Whether the link leads to this computer. */
  isLocal: boolean;
}

/** The link with its QR code, snippets for notes, and files. */
export class ShareDialog implements Dialog {
  readonly #modal: Modal;
  readonly #shared = new Memo<Shared | undefined>();
  readonly #fields: Fields;
  readonly #downloads: Downloads;
  readonly #copier: Copier;
  readonly #setter: ChallengeSetter;
  #fillsScreen = false;
  #setsHomework = false;

  constructor(
    readonly host: PageHost,
    views: readonly ViewKind[],
  ) {
    this.#modal = new Modal(host, "Share");
    this.#fields = new Fields(host);
    this.#downloads = new Downloads(host, views);
    this.#copier = new Copier(host);
    this.#setter = new ChallengeSetter(host, this.#copier);
  }

  show(): void {
    const { playback } = this.host.lab;
    if (playback.isPlaying) playback.toggle();
    this.#fillsScreen = false;
    this.#modal.show();
  }

  render(): TemplateResult {
    const [classes, title] = this.#fillsScreen ? ["share hall", "Scan to open"] : ["share"];
    return this.#modal.render(classes, () => this.#content(), title);
  }

  /** Naming its views, since a figure and the playground differ in the usual ones. */
  #scene(): Scene {
    const { scene, view, usualPanels } = this.host.lab;
    return { ...scene, view: { ...scene.view, show: view.show ?? usualPanels } };
  }

  #share(): Shared | undefined {
    const [scene, { site }] = [this.#scene(), this.host];
    const link = site && playgroundLink(scene, site);
    if (!site || !link) return undefined;
    const isLocal = site.protocol === "file:" || /^(localhost|127\.[\d.]+|\[::1\])$/.test(site.hostname);
    return { link, code: qrCode(link), snippets: snippetsOf(scene, new URL(link).hash, site), isLocal };
  }

  #content(): TemplateResult {
    const { lab, site, playground } = this.host;
    const shared = this.#shared.get([lab.experiment, lab.view, lab.playback.step], () => this.#share());
    const noLink = site ? tooLargeForLink : "This figure does not know where the playground is, so it has no link.";
    return html`${shared ? this.#link(shared) : html`<p class="note">${noLink}</p>`}
      <section>
        <h2>Save</h2>
        ${this.#downloads.render(() => this.#scene())}
      </section>
      <section>
        <h2>Put it in your notes</h2>
        ${site?.protocol === "file:" ? html`<p class="note">These are for notes that lie beside this site's folder.</p>` : nothing}
        ${shared ? this.#copier.render("snippet for a page", shared.snippets.script, "Quarto, MkDocs, slides, or any page of your own") : nothing}
        ${shared ? this.#copier.render("snippet for a frame", shared.snippets.iframe, "Canvas, Moodle, or anywhere that strips scripts") : nothing}
        ${
          playground
            ? html`<details>
                <summary>Caption, theme and controls</summary>
                ${figureOptions(this.host, this.#fields)}
              </details>`
            : nothing
        }
      </section>
      ${playground && site && lab.results.length > 0 && !lab.scene.challenge ? this.#homework(site) : nothing}`;
  }

  #homework(site: URL): TemplateResult {
    const toggled = (event: Event) => {
      this.#setsHomework = (event.target as HTMLDetailsElement).open;
      this.host.requestUpdate();
    };
    return html`<section>
      <details ?open=${this.#setsHomework} @toggle=${toggled}>
        <summary><h2>Set it as homework</h2></summary>
        ${this.#setsHomework ? this.#setter.render(this.#scene(), site) : nothing}
      </details>
    </section>`;
  }

  #link({ link, code, isLocal }: Shared): TemplateResult {
    const resize = () => {
      this.#fillsScreen = !this.#fillsScreen;
      this.host.requestUpdate();
    };
    return html`<div class="address">
      <div>
        ${this.#copier.render("link", link, "The link itself holds the whole scene")}
        ${isLocal ? html`<p class="note">It leads to this computer. For others to open it, put the site on a web server, or send them the HTML file.</p>` : nothing}
        ${code ? nothing : html`<p class="note">It is too long for a QR code.</p>`}
      </div>
      ${code ? html`<button class="code" aria-pressed=${this.#fillsScreen} @click=${resize}>${code}<span class="link">${this.#fillsScreen ? "Back" : "Fill the screen"}</span></button>` : nothing}
    </div>`;
  }
}
