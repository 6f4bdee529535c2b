import { html, LitElement, nothing, unsafeCSS, type PropertyValues, type TemplateResult } from "lit";
import { loadEngine, type Engine } from "../../wasm/engine.ts";
import type { Scene } from "../../wasm/scene.ts";
import { dark, light, type Theme } from "../draw/theme.ts";
import { Flurry } from "../lab/flurry.ts";
import { Lab } from "../lab/lab.ts";
import { Memo } from "../lab/memo.ts";
import { MapView } from "../views/map.ts";
import { describeFocus, describeScene, outcomes } from "../views/outcomes.ts";
import { transport } from "../views/transport.ts";
import viewStyles from "../views/views.css";
import styles from "./figure.css";
import type { Extension, Host, ViewKind, Workbench } from "./registry.ts";
import { Shelf } from "./shelf.ts";

const prefersDark = matchMedia("screen and (prefers-color-scheme: dark)");
const projectorZoom = 1.5;

interface Parts {
  lab: Lab;
  map: MapView;
  shelf: Shelf;
  workbench?: Workbench;
}

/** `<descent-lab>`: a scene, drawn and playable. With `playground`, it is editable too. */
export class Figure extends LitElement {
  static override styles = unsafeCSS(styles + viewStyles);
  static override properties = {
    sceneText: { attribute: "scene" },
    playground: { type: Boolean },
    projector: { type: Boolean, reflect: true },
    scheme: { attribute: "theme" },
  };
  declare sceneText?: string;
  declare playground: boolean;
  declare projector: boolean;
  declare scheme?: Theme["scheme"];

  static readonly #viewKinds: ViewKind[] = [];
  static readonly #extensions: Extension[] = [];
  static readonly #connected = new Set<Figure>();
  /** Asks for the script with the editors and the heavier views. */
  static loadExtras: () => Promise<void> = () => Promise.resolve();

  static extend(extension: Extension): void {
    Figure.#extensions.push(extension);
    Figure.#viewKinds.push(
      ...extension.views.filter((view) => !Figure.#viewKinds.some((kind) => kind.key === view.key)),
    );
    for (const figure of Figure.#connected) figure.requestUpdate();
  }

  #engine: Engine | undefined;
  #parts: Parts | undefined;
  /** The scene to open next, or while the figure is out of the page. */
  #waiting: Scene | undefined;
  #fault = "";
  #announcement = "";
  #ready: Promise<void> | undefined;
  readonly #theme = new Memo<Theme>();
  readonly #refresh = () => this.requestUpdate();
  readonly #editing = new Flurry(this.#refresh);

  /** Resolves once the figure is drawn, and rejects if it cannot be. */
  get ready(): Promise<void> {
    return (this.#ready ??= this.#load());
  }

  /** With every default written out. Setting a scene that is refused throws, and changes nothing. */
  get scene(): Scene | undefined {
    return structuredClone(this.#parts?.lab.scene ?? this.#waiting);
  }

  set scene(scene: Scene | undefined) {
    if (this.#parts && scene) this.#parts.lab.open(structuredClone(scene));
    else this.#waiting = structuredClone(scene);
    this.#fault = "";
    this.#ready = undefined;
    if (this.isConnected) this.ready.catch(this.#refresh);
  }

  override connectedCallback(): void {
    super.connectedCallback();
    Figure.#connected.add(this);
    prefersDark.addEventListener("change", this.#refresh);
    // A scene that a script set before this class was defined hides the accessor.
    const early = Object.getOwnPropertyDescriptor(this, "scene")?.value as Scene | undefined;
    if (early && Reflect.deleteProperty(this, "scene")) this.scene = early;
    this.ready.catch(this.#refresh);
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    Figure.#connected.delete(this);
    prefersDark.removeEventListener("change", this.#refresh);
    if (!this.#parts) return;
    const { lab, map, shelf, workbench } = this.#parts;
    this.#waiting = lab.scene;
    this.#parts = this.#ready = undefined;
    for (const part of [workbench, shelf, map, lab]) part?.dispose();
    // At once, so that no plot outlives what it draws from.
    this.requestUpdate();
    this.performUpdate();
  }

  protected override willUpdate(changed: PropertyValues): void {
    if (!changed.has("sceneText") || this.sceneText === undefined || (this.#waiting && !this.hasUpdated)) return;
    try {
      this.scene = JSON.parse(this.sceneText) as Scene;
    } catch (error) {
      this.#fault = `${error instanceof SyntaxError ? "The scene is not valid JSON: " : ""}${(error as Error).message}`;
    }
  }

  async #load(): Promise<void> {
    try {
      if (typeof WebAssembly === "undefined")
        throw new Error("This browser has WebAssembly switched off, and the figure needs it.");
      this.#engine = await loadEngine();
      await this.updateComplete;
      if (this.#fault) throw new Error(this.#fault);
      const panels = (this.#waiting ?? this.#parts?.lab.scene)?.view?.show;
      const isKnown = (key: string) => Figure.#viewKinds.some((kind) => kind.key === key);
      if (this.playground || (Array.isArray(panels) && !panels.every(isKnown))) await Figure.loadExtras();
      if (this.isConnected && !this.#parts && this.#waiting) this.#parts = this.#assemble(this.#engine, this.#waiting);
    } catch (error) {
      this.#fault = (error as Error).message;
      throw error;
    }
    this.requestUpdate();
    while (!(await this.updateComplete));
    // The map lays out its handles once it has been measured.
    await new Promise<void>((resolve) => queueMicrotask(resolve));
    await this.updateComplete;
  }

  #assemble(engine: Engine, scene: Scene): Parts {
    const lab = new Lab(engine, scene, this.#refresh, this.playground ? ["chart", "table"] : ["chart"]);
    this.#waiting = undefined;
    const host = this.#hostOf(lab);
    const workbench = this.playground
      ? Figure.#extensions.findLast((extension) => extension.workbench)?.workbench?.(host)
      : undefined;
    return { lab, map: new MapView(host), shelf: new Shelf(host, Figure.#viewKinds), workbench };
  }

  #hostOf(lab: Lab): Host {
    const currentTheme = () => this.#currentTheme();
    return {
      lab,
      playground: this.playground,
      get theme() {
        return currentTheme();
      },
      restyle: (change) => Object.assign(this, change),
      requestUpdate: this.#refresh,
    };
  }

  #currentTheme(): Theme {
    const isDark = this.scheme ? this.scheme === "dark" : prefersDark.matches;
    return this.#theme.get([isDark, this.projector], () => ({
      ...(isDark ? dark : light),
      zoom: this.projector ? projectorZoom : 1,
    }));
  }

  protected override render(): TemplateResult {
    const root = this.renderRoot as ShadowRoot;
    for (const sheet of Figure.#extensions.map((extension) => extension.styles?.styleSheet)) {
      if (sheet && !root.adoptedStyleSheets.includes(sheet))
        root.adoptedStyleSheets = [...root.adoptedStyleSheets, sheet];
    }
    const theme = this.#currentTheme();
    const variables = Object.entries(theme.colors).map(([name, color]) => `--${name}: ${color}`);
    const style = [...variables, `--zoom: ${theme.zoom}`, `color-scheme: ${theme.scheme}`].join(";");
    return html`<div class="figure ${this.#parts?.workbench ? "playground" : "embedded"}" .style=${style}>
      ${this.#fault ? html`<p class="fault" role="alert">${this.#fault}</p>` : nothing}
      ${this.#parts ? this.#layout(this.#parts) : nothing}
    </div>`;
  }

  #layout({ lab, map, shelf, workbench }: Parts): TemplateResult {
    const views = shelf.views();
    // Not every moment of a playback or a drag, which would bury a screen reader in speech.
    if (!lab.playback.isPlaying && !this.#editing.isOn([lab.results])) this.#announcement = describeFocus(lab);
    const stage = html`<div class="stage">
      ${views.find((view) => "stage" in view)?.stage?.() ?? map.render(views, describeScene(lab))}
      ${transport(map.host)}
      <p class="unseen" role="status">${this.#announcement}</p>
    </div>`;
    if (!workbench)
      return html`${stage}
        <div class="panels">${outcomes(map.host)}${shelf.panels()}</div>`;
    return html`${workbench.toolbar()}
      <div class="bench">
        <div class="problem">${workbench.problem()}</div>
        ${stage}
        <div class="runs">${workbench.runs()}</div>
        <div class="panels">${shelf.switches()}${shelf.panels()}</div>
      </div>`;
  }
}
