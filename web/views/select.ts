import { html, type TemplateResult } from "lit";
import { live } from "lit/directives/live.js";
import type { Method } from "../../wasm/replies.ts";
import type { Host } from "../figure/registry.ts";

export interface Option {
  value: string;
  label: string;
  group?: string;
}

export function select(
  label: string,
  options: Option[],
  value: string,
  choose: (value: string) => void,
): TemplateResult {
  const item = (option: Option) =>
    html`<option value=${option.value} .selected=${live(option.value === value)}>${option.label}</option>`;
  const groups = [...new Set(options.map((option) => option.group))];
  return html`<select
    aria-label=${label}
    @change=${(event: Event) => choose((event.target as HTMLSelectElement).value)}
  >
    ${groups.map((group) => {
      const items = options.filter((option) => option.group === group).map(item);
      return group ? html`<optgroup label=${group}>${items}</optgroup>` : items;
    })}
  </select>`;
}

/** A choice of what a view shows, or plain words in a figure that offers none. */
export function choice(host: Host, ...[label, options, value, choose]: Parameters<typeof select>): TemplateResult {
  return host.offers("choices")
    ? select(label, options, value, choose)
    : html`<span class="chosen">${options.find((option) => option.value === value)?.label}</span>`;
}

export const optionsOf = (labels: Record<string, string>): Option[] =>
  Object.entries(labels).map(([value, label]) => ({ value, label }));

export function checkbox(label: string, checked: boolean, set: (checked: boolean) => void, help = ""): TemplateResult {
  return html`<label class="check" title=${help}>
    <input
      type="checkbox"
      .checked=${live(checked)}
      @change=${(event: Event) => set((event.target as HTMLInputElement).checked)}
    />
    ${label}
  </label>`;
}

export const methodOptions = (methods: Method[]): Option[] =>
  methods.map(({ key, name, family }) => ({ value: key, label: name, group: family }));
