import { html, nothing, type TemplateResult } from "lit";
import type { Host } from "../figure/registry.ts";
import type { Fields } from "../views/fields.ts";

export const mostStartFields = 12;

export function startFields(
  { lab }: Host,
  fields: Fields,
  id: string,
  point: ArrayLike<number>,
  set: (point: number[]) => void,
): TemplateResult {
  const symbols = lab.landscape.facts.symbols.slice(0, mostStartFields);
  const box = (symbol: string, axis: number) =>
    html`<span class="coordinate">
      <i>${symbol}</i>
      ${fields.box({ id: `${id} ${axis}`, label: `${id} ${symbol}`, value: point[axis] ?? 0, isSigned: true, set: (to) => set(Array.from(point).with(axis, to)) })}
    </span>`;
  return html`<div class="field point">
    <span class="name">start</span><span class="coordinates">${symbols.map(box)}</span>
    ${point.length > symbols.length ? html`<p class="note wide">The first ${symbols.length} of ${point.length} variables.</p>` : nothing}
    ${symbols.map((_, axis) => fields.fault(`${id} ${axis}`))}
  </div>`;
}
