import { html, LitElement, nothing, unsafeCSS, type TemplateResult } from "lit";
import type { Engine } from "../../wasm/engine.ts";
import { loadFirstPart } from "../../wasm/first-engine.ts";
import { asJson } from "../../wasm/protocol.ts";
import type { Scene } from "../../wasm/scene.ts";
import type { Plot } from "../draw/plot-element.ts";
import { isPrinting, reachedShare, unwatch, watch } from "../draw/presence.ts";
import { dark, light, type Theme, cssOf } from "../draw/theme.ts";
import { Lab } from "../lab/lab.ts";
import { Memo } from "../lab/memo.ts";
import { prefersStillness } from "../lab/playback.ts";
import { fragmentOf, readScene } from "../share/link.ts";
import fieldStyles from "../views/fields.css";
import { iconButton } from "../views/icons.ts";
import viewStyles from "../views/views.css";
import { Assembly } from "./assembly.ts";
import styles from "./figure.css";
import { mindManners } from "./manners.ts";
import { usualControls, viewAttributes, withAttributes } from "./options.ts";
import type { Extension, PageHost } from "./registry.ts";
import { extensions, load, register, scriptFolder, viewKinds } from "./scripts.ts";
import { stateOf, type FigureState } from "./state.ts";

const prefersDark = matchMedia("screen and (prefers-color-scheme: dark)");
const projectorZoom = 1.5;
/** A step cannot be sliced, so one step of all the runs may take about a second at most. */
const mostWork = 1e9;
/** Milliseconds that printing waits for a figure's long run. */
const printingPatience = 1000;

/** Milliseconds on screen before autoplay, since a figure may only be scrolling past, or pushed down as the page loads. */
const lingering = 400;

async function startEngine(): Promise<Engine> {
  try {
    return await loadFirstPart();
  } catch (cause) {
    throw new Error("This figure needs WebAssembly, which this browser or this page has switched off, or lacks.", {
      cause,
    });
  }
}

/** `<descent-lab>`: a scene, drawn and playable. With `playground`, it is editable too. */
export class Figure extends LitElement {
  static override styles = unsafeCSS(styles + viewStyles + fieldStyles);
  static override properties = {
    playground: { type: Boolean },
    projector: { type: Boolean, reflect: true },
    scheme: { attribute: "theme", converter: (text: string | null) => text?.toLowerCase() },
    site: {},
  };
  declare playground: boolean;
  declare projector: boolean;
  declare scheme?: Theme["scheme"] | "auto";
  declare site?: string;

  static readonly #connected = new Set<Figure>();

  static override get observedAttributes(): string[] {
    return [...super.observedAttributes, "scene", ...viewAttributes];
  }

  static async engine(): Promise<Engine> {
    await load("descent-lab-extras", undefined);
    return loadFirstPart();
  }

  static extend(extension: Extension): void {
    void register(extension).then(() => Figure.#connected.forEach((figure) => figure.requestUpdate()));
  }

  #assembly: Assembly | undefined;
  /** The scene to open next, or while the figure is out of the page. */
  #waiting: Scene | undefined;
  #fault = "";
  #ready: Promise<void> | undefined;
  #hasStarted = false;
  #shareOnScreen = 0;
  #playsWhenReached = false;
  /** What listeners last heard of. */
  #told: unknown[] | undefined;
  readonly #theme = new Memo<Theme>();
  readonly #refresh = () => this.requestUpdate();

  /** Resolves once the figure is drawn, and rejects if it cannot be. */
  get ready(): Promise<void> {
    return (this.#ready ??= this.#load());
  }

  /** With every default written out. It takes a link or JSON text too. One that is refused throws, and changes nothing. */
  get scene(): Scene | undefined {
    return structuredClone(this.#lab ? asJson(this.#lab.scene) : this.#waiting);
  }

  set scene(given: Scene | string | undefined) {
    const scene = typeof given === "string" ? readScene(given) : structuredClone(given);
    if (this.#lab && scene) {
      this.#lab.open(withAttributes(scene, this, !this.#hasStarted));
      this.#start(this.#lab);
    } else this.#waiting = scene;
    this.#fault = "";
    this.#ready = undefined;
    if (this.isConnected) this.ready.catch(this.#refresh);
  }

  /** For the site's own script: the scene without copying its data, which must not be changed. */
  get heldScene(): Scene | undefined {
    return this.#lab?.scene ?? this.#waiting;
  }

  /** The scene as the part of a link from `#` on, unless it is too large for one. */
  get fragment(): string | undefined {
    const scene = this.heldScene;
    return scene && fragmentOf(scene);
  }

  get state(): FigureState | undefined {
    return this.#lab && stateOf(this.#lab);
  }

  get step(): number | undefined {
    return this.#lab?.playback.step;
  }

  /** Stops at a step; at the end, for `Infinity`. */
  set step(step: number) {
    if (!(step >= 0 || step < 0)) throw new Error(`The step must be a number, not ${step}.`);
    this.#drive(({ playback }) =>
      playback.seek(step > playback.lastStep() && !this.#lab?.experiment.isRunning ? undefined : step),
    );
  }

  play(): void {
    this.#drive(({ playback }) => playback.isPlaying || playback.toggle());
  }

  pause(): void {
    this.#drive(({ playback }) => playback.isPlaying && playback.toggle());
  }

  /** Like setting `scene`, but a refusal is shown in the figure. Resolves to whether it opened. */
  async open(scene: Scene | string): Promise<boolean> {
    try {
      this.scene = scene;
      await this.ready;
      return true;
    } catch (error) {
      this.#complain(error);
      return false;
    }
  }

  override attributeChangedCallback(name: string, old: string | null, text: string | null): void {
    super.attributeChangedCallback(name, old, text);
    if (name === "scene" || name === "step") this.#hasStarted = false;
    if (name === "scene" && text !== null) void this.open(text);
    const scene = viewAttributes.includes(name) && this.hasUpdated ? this.scene : undefined;
    if (scene) void this.open({ ...scene, view: { ...scene.view, [name]: undefined } });
  }

  override connectedCallback(): void {
    super.connectedCallback();
    Figure.#connected.add(this);
    prefersDark.addEventListener("change", this.#refresh);
    watch(this, { moved: (share) => this.#moved(share), printed: () => this.#printed() });
    // A scene that a script set before this class was defined hides the accessor.
    const early = Object.getOwnPropertyDescriptor(this, "scene")?.value as Scene | undefined;
    if (this.hasUpdated) this.#ready = undefined;
    if (early && Reflect.deleteProperty(this, "scene")) void this.open(early);
    this.ready.catch(this.#refresh);
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    Figure.#connected.delete(this);
    prefersDark.removeEventListener("change", this.#refresh);
    unwatch(this);
    if (!this.#assembly) return;
    this.#waiting = this.#lab?.scene;
    this.#assembly.dispose();
    this.#assembly = this.#told = undefined;
    // At once, so that no plot outlives what it draws from.
    this.requestUpdate();
    this.performUpdate();
  }

  protected override firstUpdated(): void {
    mindManners(this.renderRoot as ShadowRoot, () => !this.playground);
  }

  protected override updated(): void {
    const lab = this.#lab;
    const told = this.#told;
    this.#told = lab && [
      lab.results,
      lab.view,
      lab.playback.step,
      lab.playback.isPlaying,
      lab.playback.followsEnd,
      this.scheme,
      this.projector,
    ];
    if (told && this.#told?.some((now, index) => now !== told[index])) this.dispatchEvent(new Event("change"));
  }

  get #lab(): Lab | undefined {
    return this.#assembly?.host.lab;
  }

  get #site(): URL | undefined {
    return this.site ? new URL(this.site.replace(/\/?$/, "/"), document.baseURI) : scriptFolder;
  }

  /** Now, or else once there is something to drive. */
  #drive(act: (lab: Lab) => unknown): void {
    const take = () => {
      this.#playsWhenReached = false;
      if (this.#lab) act(this.#lab);
    };
    if (this.#lab) take();
    else this.ready.then(take, this.#refresh);
  }

  #complain(error: unknown): void {
    this.#fault = (error as Error).message;
    this.requestUpdate();
  }

  #moved(share: number): void {
    this.#shareOnScreen = share;
    this.#lab?.suspend(share < 0);
    const isReached = () => this.#playsWhenReached && this.#shareOnScreen >= reachedShare;
    if (isReached()) setTimeout(() => isReached() && this.play(), lingering);
  }

  #printed(): void {
    if (this.#lab?.playback.isPlaying) this.#lab.playback.seek();
    if (isPrinting && this.#lab?.experiment.isRunning) this.#lab.hurry(printingPatience);
    for (const chore of isPrinting ? (this.#lab?.chores ?? []) : []) chore.hurry(printingPatience / 4);
    this.requestUpdate();
  }

  #start(lab: Lab): void {
    this.#hasStarted = true;
    this.#playsWhenReached = lab.view.autoplay === true && !prefersStillness();
    this.#moved(this.#shareOnScreen);
  }

  async #load(): Promise<void> {
    const wanted = () => this.#lab?.scene ?? (this.#waiting && withAttributes(this.#waiting, this, !this.#hasStarted));
    try {
      const engine = await startEngine();
      await this.updateComplete;
      if (this.#fault && !this.#lab) throw new Error(this.#fault);
      const panels = wanted()?.view?.show;
      const isKnown = (key: string) => viewKinds.some((kind) => kind.key === key);
      if (this.playground || wanted()?.challenge || (Array.isArray(panels) && !panels.every(isKnown)))
        await load("descent-lab-extras", this.#site);
      const scene = wanted();
      if (this.isConnected && !this.#assembly && scene) this.#assemble(engine, scene);
    } catch (error) {
      this.#complain(error);
      throw error;
    }
    this.requestUpdate();
    while (!(await this.updateComplete));
    await Promise.all(Array.from(this.renderRoot.querySelectorAll<Plot>("descent-lab-plot"), (plot) => plot.painted));
    // The map lays out its handles once it has been drawn.
    await new Promise<void>((resolve) => queueMicrotask(resolve));
    await this.updateComplete;
  }

  #assemble(engine: Engine, scene: Scene): void {
    const lab = new Lab(engine, scene, this.#refresh, this.playground ? ["chart", "table"] : ["chart"], mostWork);
    lab.onRefusal = (error) => this.#complain(error);
    const [currentTheme, currentSite] = [() => this.#currentTheme(), () => this.#site];
    const host: PageHost = {
      lab,
      playground: this.playground,
      get theme() {
        return currentTheme();
      },
      get density() {
        return Math.min(2, devicePixelRatio);
      },
      get site() {
        return currentSite();
      },
      offers: (control) => {
        const { challenge } = lab.experiment.scene;
        if (challenge && control === "start") return challenge.editable.includes(control);
        return (
          this.playground || (lab.view.controls ?? [...usualControls, ...(this.site ? ["open"] : [])]).includes(control)
        );
      },
      open: (text) => void this.open(text),
      complain: (message) => this.#complain({ message }),
      share: () => void this.#assembly?.share().catch((error) => this.#complain(error)),
      load: (script) => load(script, this.#site),
      restyle: (change) => Object.assign(this, change),
      requestUpdate: this.#refresh,
    };
    this.#waiting = undefined;
    this.#assembly = new Assembly(host);
    this.#start(lab);
  }

  #currentTheme(): Theme {
    const scheme = isPrinting ? "light" : (this.scheme ?? this.#lab?.view.theme);
    const isDark = scheme === "dark" || (scheme !== "light" && prefersDark.matches);
    return this.#theme.get([isDark, this.projector], () => ({
      ...(isDark ? dark : light),
      zoom: this.projector ? projectorZoom : 1,
    }));
  }

  /** Why there is no picture, with what the author wrote about it; or why the picture has not changed. */
  #trouble(): TemplateResult {
    const view = this.#waiting && withAttributes(this.#waiting, this, false).view;
    const dismiss = () => this.#complain({ message: "" });
    return html`<div class="trouble">
        <p class="fault" role="alert">${this.#fault}</p>
        ${this.#assembly ? iconButton("close", "Dismiss", dismiss) : nothing}
      </div>
      ${[view?.alt, view?.caption].map((words) => (typeof words === "string" ? html`<p>${words}</p>` : nothing))}`;
  }

  protected override render(): TemplateResult {
    const root = this.renderRoot as ShadowRoot;
    for (const { styles } of extensions.values()) {
      if (styles?.styleSheet && !root.adoptedStyleSheets.includes(styles.styleSheet))
        root.adoptedStyleSheets = [...root.adoptedStyleSheets, styles.styleSheet];
    }
    const theme = this.#currentTheme();
    const style = `${cssOf(theme)}; --zoom: ${theme.zoom}`;
    return html`<div class="frame">
      <div class="figure ${this.#assembly?.host.playground ? "playground" : "embedded"}" .style=${style}>
        ${this.#fault ? this.#trouble() : nothing} ${this.#assembly?.render() ?? nothing}
      </div>
    </div>`;
  }
}
