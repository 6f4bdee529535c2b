import { html, type TemplateResult } from "lit";
import { DataDialog } from "../data/dialog.ts";
import type { PageHost, Workbench } from "../figure/registry.ts";
import { acceptFiles, chooseFile, type Receiver } from "../share/files.ts";
import { isLink } from "../share/link.ts";
import { iconButton } from "../views/icons.ts";
import { Fields } from "../views/fields.ts";
import { Modal } from "./modal.ts";
import { ProblemEditor } from "./problem.ts";
import { RunsEditor } from "./runs.ts";
import { handleShortcut, shortcuts } from "./shortcuts.ts";

const mapKeys = [
  { shown: "Tab to the start, then arrows", does: "Move the start; further with Shift" },
  { shown: "Alt and arrows, on the map", does: "Pan" },
];

const listKeys = () =>
  html`<dl>
    ${[...shortcuts, ...mapKeys].map(
      ({ shown, does }) =>
        html`<dt>${shown}</dt>
          <dd>${does}</dd>`,
    )}
  </dl>`;

function toolbar(host: PageHost, help: Modal, receive: Receiver): TemplateResult {
  const { lab, theme } = host;
  const isDark = theme.scheme === "dark";
  return html`<div class="toolbar">
    <slot name="title"></slot>
    <div class="buttons">
      ${iconButton("undo", "Undo", () => lab.travel("undo"), { disabled: !lab.history.canUndo })}
      ${iconButton("redo", "Redo", () => lab.travel("redo"), { disabled: !lab.history.canRedo })}
      ${iconButton("projector", "Projector mode", () => host.restyle({ projector: theme.zoom === 1 }), { pressed: theme.zoom > 1 })}
      ${iconButton("theme", "Dark theme", () => host.restyle({ scheme: isDark ? "light" : "dark" }), { pressed: isDark })}
      ${iconButton("keys", "Keyboard shortcuts", () => help.show())}
      ${iconButton("open", "Open a scene or data file", () => chooseFile(host, ".json,.csv,.tsv,.txt,.dat", receive))}
      <button class="action main" @click=${() => host.share()}>Share</button>
    </div>
    ${help.render("", listKeys)}
  </div>`;
}

export function workbench(host: PageHost): Workbench {
  const fields = new Fields(host);
  const handSet = new Set<number>();
  const data = new DataDialog(host, () => handSet.clear());
  const receive: Receiver = (name, text) =>
    /\.json$/i.test(name) || /^\s*\{/.test(text) || (isLink(text) && text.includes("#scene"))
      ? host.open(text)
      : data.read(name, text);
  const paste = (event: ClipboardEvent) => {
    const text = event.clipboardData?.getData("text") ?? "";
    const isInField = (event.composedPath()[0] as Element).matches("input[type=text], input[type=search], textarea");
    if (!isInField && /\d/.test(text) && /\n|#scene|^\s*\{/.test(text.trim())) receive("The pasted cells", text);
  };
  const problem = new ProblemEditor(host, fields, handSet, () => data.show());
  const runs = new RunsEditor(host, fields, handSet);
  const help = new Modal(host, "Keyboard shortcuts");
  const listening = new AbortController();
  addEventListener("keydown", (event) => handleShortcut(host, event), { signal: listening.signal });
  addEventListener("paste", paste, { signal: listening.signal });
  acceptFiles(host, receive, listening.signal);
  return {
    toolbar: () => html`${toolbar(host, help, receive)}${data.render()}`,
    problem: () => problem.render(),
    runs: () => runs.render(),
    dispose() {
      listening.abort();
      runs.dispose();
    },
  };
}
