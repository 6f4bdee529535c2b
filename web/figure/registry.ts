import type { CSSResult, TemplateResult } from "lit";
import type { Engine } from "../../wasm/engine.ts";
import type { Part } from "../../wasm/first-engine.ts";
import type { Challenge, Control, Panel } from "../../wasm/scene.ts";
import type { Frame } from "../draw/frame.ts";
import type { Picture, Point, Shape } from "../draw/shapes.ts";
import type { Theme } from "../draw/theme.ts";
import type { Lab } from "../lab/lab.ts";

/** What a view knows of its figure. */
export interface Host {
  readonly lab: Lab;
  readonly theme: Theme;
  /** Whether the figure has the page to itself, and so may take the wheel and the keyboard. */
  readonly playground: boolean;
  /** The pixels worth computing for each of a picture's. */
  readonly density: number;
  /** Whether it is drawn once, for a file, and so cannot be refined later. */
  readonly isStill?: boolean;
  offers(control: Control): boolean;
  requestUpdate(): void;
}

/** A figure that stands in a page, and not in an export. */
export interface PageHost extends Host {
  /** The address of the site's folder, where it is known. */
  readonly site: URL | undefined;
  /** Opens a link or a scene's JSON, or shows why it cannot. */
  open(text: string): void;
  complain(message: string): void;
  share(): void;
  /** Loads one of the site's scripts, if need be. */
  load(script: Script): Promise<Extension>;
  restyle(change: { projector?: boolean; scheme?: Theme["scheme"] }): void;
}

/** The map as it is now drawn. */
export interface MapContext {
  frame: Frame;
  /** Where a point is; for one variable, on the curve. */
  place: (point: ArrayLike<number>) => Point;
  /** A move among the variables, in pixels. */
  pixelsOf: (move: ArrayLike<number>) => Point;
  /** The contour lines or the curve, for a view that covers the ground. */
  contours: () => Shape[];
}

/** Something on the map that can be dragged, or moved with the arrow keys. */
export interface Handle {
  label: string;
  at: Point;
  moveTo(at: Point): void;
}

export interface View {
  panel?(): TemplateResult;
  /** Shapes that go under the paths, and change only when the array does. */
  underlay?(map: MapContext): Shape[];
  overlay?(map: MapContext): Shape[];
  handles?(map: MapContext): Handle[];
  /** Takes the map's place. */
  stage?(description: string): TemplateResult;
  /** What a file says of it below the map, having no panel to say it in. */
  notes?(): string[];
  /** Resolves once the work that drawing it has set going is done. */
  finish?(): Promise<void>;
  /** Asked to leave: calls `done` when it has. */
  close?(done: () => void): void;
  dispose?(): void;
}

export interface ViewKind {
  key: Panel;
  title: string;
  /** Whether it is about one step, and so has nothing to say at the end of a run. */
  explainsStep?: boolean;
  suits?(lab: Lab): boolean;
  create(host: Host): View;
}

/** The controls that make a figure a playground. */
export interface Workbench {
  toolbar(): TemplateResult;
  problem(): TemplateResult;
  runs(): TemplateResult;
  dispose(): void;
}

/** What takes the editors' place while the scene is a challenge. */
export interface Desk {
  render(challenge: Challenge): TemplateResult;
}

export interface Dialog {
  render(): TemplateResult;
  show(): void;
}

/** The site's classic scripts, without `.js`. */
export type Script = "descent-lab" | "descent-lab-extras" | "descent-lab-pdf";

/** What a script adds to the figure, which imports none of it. */
export interface Extension {
  script: Script;
  /** The function that the build wraps the script in. Its text goes into a self-contained page. */
  source: () => void;
  restOfEngine?: Part;
  views?: ViewKind[];
  styles?: CSSResult;
  workbench?: (host: PageHost) => Workbench;
  desk?: (host: PageHost) => Desk;
  shareDialog?: (host: PageHost) => Dialog;
  writePdf?: (picture: Picture) => Promise<Uint8Array>;
}

export interface FigureClass {
  /** The page's one engine, whole. */
  engine(): Promise<Engine>;
  extend(extension: Extension): void;
}
