import { html, nothing, type TemplateResult } from "lit";
import { live } from "lit/directives/live.js";
import { formatCount, formatNumber, formatPoint, subscript } from "../draw/format.ts";
import type { Host } from "../figure/registry.ts";
import { iconButton, swatch } from "./icons.ts";
import { select } from "./select.ts";

const usualSpeeds = [0.1, 0.25, 0.5, 1, 2, 4];

/** The controls of the step cursor. */
export function transport({ lab }: Host): TemplateResult {
  const { playback } = lab;
  const { step, isPlaying } = playback;
  const last = playback.lastStep();
  const speeds = [...new Set([...usualSpeeds, playback.speed()])]
    .sort((a, b) => a - b)
    .map((speed) => ({ value: String(speed), label: `${speed}×` }));
  const scrub = (event: Event) => {
    const to = (event.target as HTMLInputElement).valueAsNumber;
    playback.seek(to < last ? to : undefined);
  };
  return html`<div class="transport" role="group" aria-label="Playback">
    <div class="buttons">
      ${iconButton("first", "Go to the start", () => playback.seek(0))}
      ${iconButton("back", "Step back", () => playback.back())}
      ${iconButton(isPlaying ? "pause" : "play", isPlaying ? "Pause" : "Play", () => playback.toggle())}
      ${iconButton("forward", "Step forward", () => playback.forward())}
      ${iconButton("last", "Go to the end", () => playback.seek())}
    </div>
    <input type="range" aria-label="Step" min="0" .max=${String(last)} .value=${live(String(step))} @input=${scrub} />
    ${select("Playback speed", speeds, String(playback.speed()), (speed) => lab.look({ speed: Number(speed) }))}
  </div>`;
}

/** The selected run's numbers at the cursor. */
export function position({ lab, theme }: Host): TemplateResult {
  const { playback, focus } = lab;
  return html`<div class="position">
    <span class="count"
      >Step ${formatCount(playback.step)} of
      ${formatCount(playback.lastStep())}${lab.experiment.isRunning ? html` so far <button class="link" @click=${() => lab.halt()}>Stop</button>` : nothing}</span
    >
    ${
      focus
        ? html`<span class="point"
              >${swatch(theme, focus.run)} θ${subscript(focus.step)} =
              ${formatPoint(focus.point, lab.dimension > 4 ? 3 : 6)}</span
            >
            <span>J = ${formatNumber(lab.experiment.lossAt(focus.run, focus.step))}</span>`
        : nothing
    }
  </div>`;
}
