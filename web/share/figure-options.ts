import { html, nothing, type TemplateResult } from "lit";
import type { Control, View } from "../../wasm/scene.ts";
import { isTyped } from "../../wasm/typed-runs.ts";
import { usualControls } from "../figure/options.ts";
import type { Host } from "../figure/registry.ts";
import type { Lab } from "../lab/lab.ts";
import { methodOf } from "../lab/methods.ts";
import { hasConstants } from "../views/constants.ts";
import type { Fields } from "../views/fields.ts";
import { checkbox, optionsOf, select } from "../views/select.ts";

const controlNames: Record<Control, string> = {
  playback: "playback",
  position: "numbers at the step",
  start: "drag the start",
  zoom: "zoom and pan",
  legend: "legend",
  runs: "key to the runs",
  choices: "menus",
  constants: "constants",
  steps: "steps",
  seed: "seed",
  open: "link to the playground",
  share: "Share button",
};

/** The controls that would do something for this scene, each with its name. */
function suitableControls(lab: Lab): Map<string, string> {
  const { problem, runs } = lab.experiment.scene;
  const controls = new Map<string, string>(Object.entries(controlNames));
  if (!hasConstants(problem)) controls.delete("constants");
  if (runs.some((run) => "batch" in run)) controls.set("batch.size", "batch size");
  else controls.delete("seed");
  const isCatalogued = (key: string) =>
    key === "lr" || lab.catalogue.methods.some(({ parameters }) => parameters.some((each) => each.key === key));
  for (const run of runs) {
    const { parameters } = methodOf(lab, run);
    for (const { key, label } of [lab.catalogue.stepSize, ...parameters]) {
      if (typeof (run as Record<string, unknown>)[key] === "number" && key !== "eps")
        // A typed rule's settings can have any name, so only `all.` tells them from a slip.
        controls.set(isTyped(run) && !isCatalogued(key) ? `all.${key}` : key, `${label} (${key})`);
    }
  }
  return controls;
}

/** The form for what a scene's figure says and offers. */
export function figureOptions({ lab }: Host, fields: Fields): TemplateResult {
  const { view } = lab;
  const chosen = view.controls ?? [...usualControls, "open"];
  const words = (key: "caption" | "alt", label: string) =>
    html`<label class="field plain"
      ><span class="name">${label}</span
      >${fields.text(key, label, view[key] ?? "", (text) => lab.look({ [key]: text || undefined }))}</label
    >`;
  const toggle = ([control, name]: [string, string]) =>
    checkbox(name, chosen.includes(control), (isOn) =>
      lab.look({ controls: isOn ? [...chosen, control] : chosen.filter((each) => each !== control) }),
    );
  const themes = optionsOf({ auto: "as the reader has set", light: "light", dark: "dark" });
  return html`${words("caption", "Caption")} ${words("alt", "Alt text")}
    <div class="row choices">
      <span
        >Theme
        ${select("Theme", themes, view.theme ?? "auto", (theme) => lab.look({ theme: theme as View["theme"] }))}</span
      >
      ${checkbox("play when it comes into view", view.autoplay ?? false, (autoplay) => lab.look({ autoplay }))}
    </div>
    <div class="ticks" role="group" aria-label="Controls">${[...suitableControls(lab)].map(toggle)}</div>
    <p class="note">
      It shows the views that are on now${lab.playback.followsEnd ? nothing : `, from step ${lab.playback.step}`}.
    </p>`;
}
