import { html, nothing, type TemplateResult } from "lit";
import { live } from "lit/directives/live.js";
import { formatCount, formatNumber } from "../draw/format.ts";
import { Modal } from "../editor/modal.ts";
import type { PageHost } from "../figure/registry.ts";
import { chooseFile } from "../share/files.ts";
import { Fields } from "../views/fields.ts";
import { checkbox, optionsOf, select } from "../views/select.ts";
import type { DecimalMark } from "./cells.ts";
import { Draft, type Outlook, type Role } from "./draft.ts";
import { lossNames, models } from "./models.ts";
import { sceneOf, type Plan } from "./plan.ts";
import { DataError, readTable, type Column } from "./table.ts";

const rowsShown = 5;
const roles: Record<Role, string> = { input: "input", target: "target", unused: "not used" };

/** From a file or pasted cells to a scene, by way of a preview. */
export class DataDialog {
  readonly #modal: Modal;
  readonly #fields: Fields;
  #source = "";
  #fault = "";
  /** It stays when the dialog closes, so that another model can be tried on the same table. */
  #draft: Draft | undefined;

  constructor(
    readonly host: PageHost,
    readonly opened: () => void,
  ) {
    this.#modal = new Modal(host, "Your own data");
    this.#fields = new Fields(host);
  }

  show(): void {
    this.#modal.show();
  }

  read(source: string, text: string): void {
    [this.#source, this.#fault, this.#draft] = [source, "", undefined];
    try {
      this.#draft = new Draft(this.host.lab.engine, readTable(text));
    } catch (error) {
      if (!(error instanceof DataError)) throw error;
      this.#fault = `${source}: ${error.message}`;
    }
    this.show();
  }

  render(): TemplateResult {
    return this.#modal.render("share importing", () => this.#content());
  }

  #change(act: () => unknown): void {
    act();
    this.host.requestUpdate();
  }

  #content(): TemplateResult {
    const draft = this.#draft;
    const paste = (event: Event) => {
      const area = event.target as HTMLTextAreaElement;
      const text = (event as ClipboardEvent).clipboardData?.getData("text") ?? area.value;
      event.preventDefault();
      area.value = "";
      if (text.trim()) this.read("The pasted cells", text);
    };
    const choose = () => chooseFile(this.host, ".csv,.tsv,.txt,.dat,text/*", (name, text) => this.read(name, text));
    return html`<div class="source">
        <button class="action" @click=${choose}>Choose a CSV or TSV file</button>
        <textarea
          rows="1"
          aria-label="Paste cells here"
          placeholder="or paste cells from a spreadsheet here"
          @paste=${paste}
          @change=${paste}
        ></textarea>
      </div>
      ${draft ? this.#form(draft) : html`<p class="note">You can also drop a file on the page. It never leaves this device, unless you share it.</p>`}
      ${this.#fault ? html`<p class="fault" role="alert">${this.#fault}</p>` : nothing}`;
  }

  #form(draft: Draft): TemplateResult {
    const { outlook, table } = draft;
    const { plan, fault, notes } = outlook;
    const fit = () => this.#fields.attempt("fit", () => plan && this.#fit(plan));
    return html`<section>
        <p>
          <b>${this.#source}</b>: ${formatCount(table.rowNumbers.length)}
          rows${table.hasHeader ? "" : ", with no header"}.
        </p>
        ${this.#preview(draft)} ${this.#reading(draft)}
      </section>
      <section>${this.#model(draft, outlook)}</section>
      <section>
        ${notes.slice(0, 8).map((note) => html`<p class="note">${note}</p>`)}
        ${fault ? html`<p class="fault" role="alert">${fault}</p>` : nothing} ${this.#fields.fault("fit")}
        <button class="action main" aria-disabled=${!plan} @click=${fit}>Fit it</button>
      </section>`;
  }

  #preview(draft: Draft): TemplateResult {
    const { columns, rowNumbers } = draft.table;
    const heading = (column: Column) =>
      html`<th scope="col">
        ${column.header || column.label}${column.name === column.header ? html`<br />` : html`<code>${column.name}</code>`}
        ${select(`Role of column ${column.label}`, optionsOf(roles), draft.roles.get(column) ?? "", (role) => this.#change(() => draft.assign(column, role as Role)))}
      </th>`;
    const row = (number: number, index: number) =>
      html`<tr>
        <th scope="row">${number}</th>
        ${columns.map((column) => html`<td class=${draft.roles.get(column) ?? ""}>${column.cells[index]?.slice(0, 30)}</td>`)}
      </tr>`;
    return html`<div class="scroller" tabindex="0" role="group" aria-label="The first rows">
      <table class="preview">
        <thead>
          <tr>
            <th scope="col">row</th>
            ${columns.map(heading)}
          </tr>
        </thead>
        <tbody>
          ${rowNumbers.slice(0, rowsShown).map(row)}
        </tbody>
      </table>
    </div>`;
  }

  #reading(draft: Draft): TemplateResult {
    const { questions, reading } = draft;
    const set = (change: Draft["reading"]) => this.#change(() => (draft.reading = { ...reading, ...change }));
    const marks = optionsOf({ "": "choose…", ".": "a point: 1,234.5", ",": "a comma: 1.234,5" });
    const mark = select("Decimal mark", marks, reading.decimal ?? "", (to) =>
      set({ decimal: (to || undefined) as DecimalMark }),
    );
    return html`${questions.has("decimal") ? html`<p class="choices"><span>The decimal mark is ${mark}</span></p>` : nothing}
    ${questions.has("skipsEmpty") ? checkbox("leave out the rows that have an empty cell", reading.skipsEmpty ?? false, (skipsEmpty) => set({ skipsEmpty })) : nothing}`;
  }

  #model(draft: Draft, { plan, parameters, kappas }: Outlook): TemplateResult {
    const { formula } = draft;
    const inputs = draft.inputs.map(({ name }) => name);
    const set = (change: Partial<Draft>) => this.#change(() => Object.assign(draft, change));
    const offered = Object.entries(models).filter(([, model]) => !model.formula || model.formula(inputs));
    const options = [
      ...offered.map(([value, { name }]) => ({ value, label: name })),
      { value: "", label: "Your own formula" },
    ];
    const choose = (model: string) => set({ model: model || undefined, typed: formula ?? "" });
    const type = (event: Event) => set({ model: undefined, typed: (event.target as HTMLInputElement).value });
    const count = (id: string, label: string, value: number, most: number, change: (to: number) => Partial<Draft>) =>
      this.#fields.box({
        id,
        label,
        value,
        isWhole: true,
        set: (to) => {
          if (!(Number.isInteger(to) && to >= 0 && to <= most))
            throw new Error(`Must be a whole number from 0 to ${formatCount(most)}.`);
          set(change(to));
        },
      });
    const [asGiven, standardised] = kappas?.map((kappa) => (kappa ? formatNumber(kappa, 3) : "not defined")) ?? [];
    return html`<div class="row choices">
        <span>Model ${select("Model", options, draft.model ?? "", choose)}</span>
        <span
          >Loss
          ${select("Loss", optionsOf(lossNames), plan?.loss ?? draft.loss ?? "squared", (loss) => set({ loss: loss as Plan["loss"] }))}</span
        >
      </div>
      ${formula === undefined ? nothing : html`<input type="text" class="formula" aria-label="The model's formula" autocomplete="off" autocapitalize="off" spellcheck="false" .value=${live(formula)} @input=${type} />`}
      ${formula !== undefined && parameters ? html`<p class="note">It predicts ${draft.target?.name}, with the parameters ${parameters.join(", ")}.</p>` : nothing}
      <div class="row choices terms">
        Hold out
        ${count("share", "Percentage held out", Math.round(100 * draft.holdOut), 90, (to) => ({ holdOut: to / 100 }))} %
        of the rows for validation, drawn with seed
        ${count("seed", "Seed of the draw", draft.seed, 1e9, (seed) => ({ seed }))}
      </div>
      ${this.#fields.fault("share")}${this.#fields.fault("seed")}
      ${checkbox("standardise the inputs, to mean 0 and standard deviation 1", draft.standardises, (standardises) => set({ standardises }))}
      ${kappas ? html`<p class="note kappa">The condition number κ ${formula === undefined ? "of a linear model" : "at the best fit"} is <b>${asGiven}</b> as the data stands, and <b>${standardised}</b> standardised. Plain descent needs steps in proportion to it.</p>` : nothing}`;
  }

  #fit(plan: Plan): void {
    const { lab } = this.host;
    lab.open(sceneOf(lab.engine, plan));
    this.#modal.close();
    this.opened();
  }
}
