import { least } from "d3-array";
import { html, nothing, type TemplateResult } from "lit";
import type { Step } from "../../wasm/explanations.ts";
import type { Columns, DataProblem, Window } from "../../wasm/scene.ts";
import { formatCount } from "../draw/format.ts";
import { axes, boxWithin, Frame } from "../draw/frame.ts";
import { locate, plot, type Listeners } from "../draw/plot.ts";
import { clip, contains, type Point, type Shape, type Size, heldIn, distance } from "../draw/shapes.ts";
import { Fields } from "../views/fields.ts";
import type { Handle, Host, View, ViewKind } from "../figure/registry.ts";
import { Memo } from "../lab/memo.ts";
import { handleButton } from "../views/handle.ts";
import { stepAtCursor, type AtCursor } from "./cursor.ts";
import {
  layoutOf,
  modelShapes,
  mostDrawn,
  pointShapes,
  rowAt,
  rowsOf,
  windowRound,
  type Layout,
} from "./data-picture.ts";

const grabDistance = 14;

/** The model on its data, which can be edited point by point. */
class DataView implements View {
  readonly #fields: Fields;
  readonly #step: AtCursor<Step>;
  /** Held through this view's own edits, so that the axes do not slide under a dragged point. */
  #held: { data: Columns; window: Window } | undefined;
  #drawn: { frame: Frame; size: Size } | undefined;
  readonly #models = new Memo<Shape[]>();
  #row = 0;
  #isDragging = false;

  constructor(readonly host: Host) {
    this.#fields = new Fields(host);
    this.#step = stepAtCursor(host.lab);
  }

  get #problem(): DataProblem {
    return this.host.lab.scene.problem as DataProblem;
  }

  get #layout(): Layout {
    return layoutOf(this.host.lab, this.#problem);
  }

  get #window(): Window {
    const { data } = this.#problem;
    if (this.#held?.data !== data) this.#held = { data, window: windowRound(this.#layout, this.#problem) };
    return this.#held.window;
  }

  panel(): TemplateResult {
    const { lab, theme } = this.host;
    const { rowCount, validationRowCount } = lab.landscape.facts;
    this.#row = Math.min(this.#row, rowCount - 1);
    const { isPlane } = this.#layout;
    const key = [
      isPlane
        ? "Filled points are 1 and hollow ones 0; each line is a run's decision boundary, and the tint is where the selected run says 1."
        : "Thin lines are the selected run's residuals: its misses.",
      this.#step.get()?.batch ? "This step's batch is lit." : "",
      rowCount > mostDrawn ? `An even sample of the ${formatCount(rowCount)} rows is drawn.` : "",
      validationRowCount > 0 ? "Squares are the validation set." : "",
    ].join(" ");
    const frame = this.#drawn && new Frame(this.#drawn.frame.box, this.#window);
    const isEditable = this.host.offers("choices");
    const handle = isEditable ? frame && this.#handle(frame) : undefined;
    return html`<div class="chart tall">
        ${plot(theme, `${rowCount} rows of data and the model. ${key}`, (size) => [this.#draw(size)], isEditable ? this.#listeners : {})}
        ${this.#drawn && frame && handle && contains(frame.box, handle.at) ? handleButton(handle, this.#drawn.size) : nothing}
      </div>
      <p class="note">${key} ${isEditable ? "Drag a point to move it." : nothing}</p>
      ${isEditable ? this.#form(rowCount) : nothing}`;
  }

  #draw(size: Size): Shape[] {
    const [problem, layout] = [this.#problem, this.#layout];
    const frame = new Frame(boxWithin(size), this.#window);
    if (size.width !== this.#drawn?.size.width || size.height !== this.#drawn.size.height)
      queueMicrotask(() => this.host.requestUpdate());
    this.#drawn = { frame, size };
    const { lab, theme } = this.host;
    const seen = [lab.results, lab.playback.step, lab.selected, theme, size.width, size.height, this.#window];
    const shapes = [
      ...this.#models.get(seen, () => modelShapes(this.host, problem, layout, frame)),
      ...pointShapes(this.host, problem, layout, frame, this.#step.get()?.batch?.rows ?? []),
    ];
    return [
      ...axes(frame, this.host.theme, { xName: layout.across ?? "row", yName: layout.up }),
      clip(frame.box, shapes),
    ];
  }

  #form(rowCount: number): TemplateResult {
    const fields = this.#fields;
    const choose = (number: number) => {
      if (!Number.isInteger(number) || number < 1 || number > rowCount)
        throw new Error(`Must be a row from 1 to ${rowCount}.`);
      this.#row = number - 1;
    };
    const columns = Object.entries(this.#problem.data);
    const cell = ([name, column]: (typeof columns)[number]) =>
      html`<span class="coordinate">
        <i>${name}</i>
        ${fields.box({ id: `cell ${name}`, label: `${name} of this row`, value: column[this.#row] ?? 0, isSigned: true, set: (to) => this.#setCells({ [name]: to }, false) })}
      </span>`;
    return html`<div class="coordinates">
        <span class="coordinate"
          >row ${fields.box({ id: "row", label: "row", value: this.#row + 1, isWhole: true, set: choose })}</span
        >
        ${columns.map(cell)}
      </div>
      ${["row", "rows", ...columns.map(([name]) => `cell ${name}`)].map((id) => fields.fault(id))}
      <div class="row choices">
        <button class="link" @click=${() => fields.attempt("rows", () => this.#add())}>Add a point</button> ·
        <button class="link" @click=${() => fields.attempt("rows", () => this.#delete())}>Delete this point</button>
      </div>`;
  }

  #edit(change: (column: number[], name: string) => number[], keepsWindow: boolean, gesture?: string): void {
    const window = this.#window;
    const data = Object.fromEntries(
      Object.entries(this.#problem.data).map(([name, column]) => [name, change(Array.from(column), name)]),
    );
    const { lab } = this.host;
    lab.offer(() => lab.edit({ problem: { ...this.#problem, data } }, gesture));
    if (keepsWindow) this.#held = { data, window };
  }

  #setCells(cells: Record<string, number>, keepsWindow: boolean): void {
    this.#edit(
      (column, name) => (Object.hasOwn(cells, name) ? column.with(this.#row, cells[name] ?? 0) : column),
      keepsWindow,
      `row ${this.#row}`,
    );
  }

  /** The cells that put a row at this place; a class stays 0 or 1. */
  #cellsAt(frame: Frame, at: Point): Record<string, number> {
    const { across, up, isPlane } = this.#layout;
    const values = frame.roundValueAt(heldIn(frame.box, at));
    const isClass = this.#problem.loss === "logistic" && !isPlane;
    return {
      ...(across === undefined ? {} : { [across]: values[0] }),
      [up]: isClass ? Number(values[1] > 0.5) : values[1],
    };
  }

  /** Like the selected row, in the middle of the picture. */
  #add(): void {
    const frame = this.#drawn?.frame;
    const cells = frame
      ? this.#cellsAt(frame, [frame.box.left + frame.box.width / 2, frame.box.top + frame.box.height / 2])
      : {};
    this.#edit(
      (column, name) => [...column, (Object.hasOwn(cells, name) ? cells[name] : column[this.#row]) ?? 0],
      true,
    );
    this.#row = this.host.lab.landscape.facts.rowCount - 1;
  }

  #delete(): void {
    if (this.host.lab.landscape.facts.rowCount === 1) throw new Error("The data needs at least one row.");
    this.#edit((column) => column.toSpliced(this.#row, 1), true);
  }

  #handle(frame: Frame): Handle {
    const at = frame.place(...rowAt(this.#layout, this.#problem.data, this.#row));
    return { label: `Row ${this.#row + 1}`, at, moveTo: (to) => this.#setCells(this.#cellsAt(frame, to), true) };
  }

  readonly #listeners: Listeners = {
    pointerdown: (event) => {
      const frame = this.#drawn?.frame;
      if (!frame) return;
      const [layout, { data }, at] = [this.#layout, this.#problem, locate(event)];
      const gapTo = (row: number) => distance(at, frame.place(...rowAt(layout, data, row)));
      const nearest = least(rowsOf(data), gapTo);
      this.#isDragging = nearest !== undefined && gapTo(nearest) < grabDistance;
      if (nearest === undefined || !this.#isDragging) return;
      (event.currentTarget as Element).setPointerCapture(event.pointerId);
      this.#row = nearest;
      this.host.requestUpdate();
    },
    pointermove: (event) => {
      if (this.#isDragging && event.buttons === 1 && this.#drawn) this.#handle(this.#drawn.frame).moveTo(locate(event));
    },
    pointerup: () => (this.#isDragging = false),
    pointercancel: () => (this.#isDragging = false),
  };
}

export const data: ViewKind = {
  key: "data",
  title: "Data",
  suits: (lab) => lab.landscape.facts.rowCount > 0,
  create: (host) => new DataView(host),
};
