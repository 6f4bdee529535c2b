import { html, nothing, type TemplateResult } from "lit";
import { createRef, ref } from "lit/directives/ref.js";
import type { Host } from "../figure/registry.ts";
import { iconButton } from "../views/icons.ts";

/** A dialog whose content exists only while it is open. */
export class Modal {
  readonly #element = createRef<HTMLDialogElement>();
  #isOpen = false;

  constructor(
    readonly host: Host,
    readonly label: string,
  ) {}

  show(): void {
    this.#setOpen(true);
    requestAnimationFrame(() => this.#element.value?.open || this.#element.value?.showModal());
  }

  close(): void {
    this.#element.value?.close();
  }

  render(classes: string, content: () => TemplateResult, title = this.label): TemplateResult {
    const heading = html`<div class="row">
      <h2>${title}</h2>
      ${iconButton("close", "Close", () => this.close())}
    </div>`;
    return html`<dialog
      ${ref(this.#element)}
      class=${classes}
      aria-label=${this.label}
      @close=${() => this.#setOpen(false)}
    >
      ${this.#isOpen ? html`${heading}${content()}` : nothing}
    </dialog>`;
  }

  #setOpen(isOpen: boolean): void {
    this.#isOpen = isOpen;
    this.host.requestUpdate();
  }
}
