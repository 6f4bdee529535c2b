import { html, nothing, type TemplateResult } from "lit";
import type { SettledAxis, SweepOptions } from "../../wasm/findings.ts";
import type { SweepAxis } from "../../wasm/scene.ts";
import { formatExactly } from "../draw/format.ts";
import type { Fields } from "../views/fields.ts";
import { parseNumber } from "../views/numbers.ts";
import { optionsOf, select } from "../views/select.ts";
import { measures, type Measure } from "./questions.ts";

export const pinned = ({ key, from, to, scale }: SettledAxis): SweepAxis => ({ key, from, to, scale });

/** The menus and fields that choose a map's axes and colouring. `check` throws if axes are refused. */
export function sweepForm(
  fields: Fields,
  plan: Record<"x" | "y", SettledAxis>,
  coloring: Measure,
  check: (axes: SweepOptions) => void,
): TemplateResult {
  const { lab } = fields.host;
  const set = (change: typeof lab.view.sweep) => lab.look({ sweep: { ...lab.view.sweep, ...change } });
  const axis = (name: "x" | "y", words: string) => {
    const [own, other] = [plan[name], name === "x" ? "y" : "x"] as const;
    const end = (which: "from" | "to") =>
      fields.text(`${name}.${which}`, `${words} axis, ${which}`, formatExactly(own[which]), (typed) => {
        const axes = {
          x: pinned(plan.x),
          y: pinned(plan.y),
          [name]: { ...pinned(own), [which]: parseNumber(typed) },
        };
        check(axes);
        set(axes);
      });
    const pick = (key: string) =>
      set({
        [name]: { key },
        [other]: lab.view.sweep?.[other]?.key === plan[other].key ? pinned(plan[other]) : { key: plan[other].key },
      });
    return html`<div class="row axis">
        ${select(`Setting on the ${words.toLowerCase()} axis`, optionsOf(own.choices), own.key, pick)}
        <span class="box">${end("from")}<span>to</span>${end("to")}</span>
      </div>
      ${fields.fault(`${name}.from`)}${fields.fault(`${name}.to`)}`;
  };
  const reset = () => set({ x: { key: plan.x.key }, y: { key: plan.y.key } });
  return html`${axis("x", "Horizontal")}${axis("y", "Vertical")}
    <div class="row">
      <span class="choices"
        ><span>Colour by</span>
        ${select("Colour of the map", optionsOf(measures), coloring, (color) => set({ color: color as Measure }))}</span
      >
      ${[lab.view.sweep?.x, lab.view.sweep?.y].some((each) => each?.from !== undefined) ? html`<button class="link" @click=${reset}>Reset the ranges</button>` : nothing}
    </div>`;
}
