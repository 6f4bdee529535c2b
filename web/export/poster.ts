import type { Engine } from "../../wasm/engine.ts";
import type { Scene } from "../../wasm/scene.ts";
import { widthOf } from "../draw/declutter.ts";
import { formatCount, formatNumber } from "../draw/format.ts";
import { drawingsIn, type Drawing } from "../draw/plot.ts";
import { clip, line, rectangle, text, type Box, type Picture, type Shape } from "../draw/shapes.ts";
import { dark, light, styleOf } from "../draw/theme.ts";
import type { Host, ViewKind } from "../figure/registry.ts";
import { Shelf } from "../figure/shelf.ts";
import { Lab } from "../lab/lab.ts";
import { cautionsAbout, spacings } from "../views/legend.ts";
import { mapFrame } from "../views/map-frame.ts";
import { MapView } from "../views/map.ts";
import { describeScene } from "../views/outcomes.ts";

/** Small enough for the lettering to be read when the figure is set at the width of a page. */
const mapSize = { width: 460, height: 360 };
const panelSize = { width: 310, height: 170 };
const margin = 10;
const gap = 18;
const lineHeight = 17;

function wrapped(words: string, width: number): string[] {
  const most = Math.floor(width / (0.9 * widthOf(" ")));
  return words.match(new RegExp(`\\S.{0,${most - 1}}(?=\\s|$)|\\S{${most}}`, "gu")) ?? [];
}

function placed({ draw }: Drawing, { left, top, ...size }: Box): Shape {
  return {
    kind: "moved",
    by: [left, top],
    shapes: [clip({ left: -margin, top: 0, width: size.width + 2 * margin, height: size.height }, draw(size).flat())],
  };
}

/** A scene laid out for a file, by the views that draw it in a page. Its memory is held until `dispose`. */
export class Poster {
  readonly lab: Lab;
  readonly #host: Host;
  readonly #map: MapView;
  readonly #shelf: Shelf;
  #changed: () => void = () => undefined;

  /** With every run at its end. */
  static async of(engine: Engine, scene: Scene, views: readonly ViewKind[]): Promise<Poster> {
    const poster = new Poster(engine, scene, views);
    const { lab } = poster;
    while (lab.experiment.isRunning) await new Promise<void>((resolve) => (poster.#changed = resolve));
    if (!scene.view?.window) lab.look({ window: lab.frame() });
    // Views learn what to work out by being drawn.
    if (poster.#shelf.views().some((view) => "finish" in view)) poster.picture();
    for (const view of poster.#shelf.views()) await view.finish?.();
    return poster;
  }

  private constructor(engine: Engine, scene: Scene, views: readonly ViewKind[]) {
    const requestUpdate = () => this.#changed();
    const lab = (this.lab = new Lab(engine, scene, requestUpdate, ["chart"]));
    const theme = lab.view.theme === "dark" ? dark : light;
    this.#host = { lab, theme, playground: false, density: 2, isStill: true, offers: () => false, requestUpdate };
    this.#map = new MapView(this.#host);
    this.#shelf = new Shelf(this.#host, views);
  }

  picture(): Picture {
    const { lab, theme } = this.#host;
    const views = this.#shelf.views();
    const description = lab.view.alt || describeScene(lab);
    const stage = views.find((view) => "stage" in view)?.stage?.(description);
    const shapes = drawingsIn(stage ?? this.#map.render(views, description)).map((drawing) =>
      placed(drawing, { left: margin, top: margin, ...mapSize }),
    );
    const panels = this.#shelf.inOrder().flatMap(([, view]) => drawingsIn(view.panel?.()));
    const width = 2 * margin + mapSize.width + (panels.length > 0 ? gap + panelSize.width : 0);

    // The map's column and the panels' each grow downward.
    const below = { left: margin, width: mapSize.width, top: margin + mapSize.height + 6 };
    const beside = { left: margin + mapSize.width + gap, width: panelSize.width, top: margin };
    const write = (column: typeof below, words: string, color: string, { indent = 0, bold = false } = {}) => {
      for (const row of wrapped(words, (column.width - indent) * (bold ? 0.9 : 1))) {
        shapes.push(text([column.left + indent, column.top + lineHeight / 2], row, { color, bold }));
        column.top += lineHeight;
      }
    };
    for (const note of this.#notes()) write(below, note, theme.colors.muted);
    below.top += 4;
    lab.experiment.outcomes.forEach(({ headline }, run) => {
      const { marker, ...stroke } = styleOf(theme, run);
      const [x, y] = [below.left, below.top + lineHeight / 2];
      shapes.push(line([x, y, x + 30, y], stroke), {
        kind: "marks",
        points: [x + 15, y],
        marker,
        radius: 4,
        color: stroke.color,
      });
      write(below, `${lab.labels[run]}: ${headline}`, theme.colors.ink, { indent: 38 });
    });
    for (const drawing of panels) {
      const column = beside.top <= below.top + panelSize.height / 2 ? beside : below;
      column.top += column.top > margin ? 10 : 0;
      write(column, drawing.description.split(/\.(?:\s|$)/)[0] ?? "", theme.colors.ink, { bold: true });
      const usual =
        panels.length === 1 ? Math.max(panelSize.height, margin + mapSize.height - column.top) : panelSize.height;
      const height = drawing.height ?? usual;
      shapes.push(placed(drawing, { ...column, height }));
      column.top += height;
    }
    const foot = { left: margin, width: width - 2 * margin, top: Math.max(below.top, beside.top) + 4 };
    write(foot, lab.view.caption ?? "", theme.colors.ink);
    const size = { width, height: Math.ceil(foot.top + margin - 4) };
    return { ...size, description, shapes: [rectangle({ left: 0, top: 0, ...size }, theme.colors.paper), ...shapes] };
  }

  /** The inside of a small map, with no axes or words. */
  thumbnail(): Picture {
    const description = describeScene(this.lab);
    const size = { width: 320, height: 224 };
    const { left, top, ...inside } = mapFrame(this.lab, size).box;
    const wordless = (shapes: Shape[]): Shape[] =>
      shapes
        .filter(({ kind }) => kind !== "text")
        .map((shape) => ("shapes" in shape ? { ...shape, shapes: wordless(shape.shapes) } : shape));
    const shapes = drawingsIn(this.#map.render([], description)).flatMap(({ draw }) => wordless(draw(size).flat()));
    return { ...inside, description, shapes: [{ kind: "moved", by: [-left, -top], shapes }] };
  }

  dispose(): void {
    for (const part of [this.#shelf, this.#map, this.lab]) part.dispose();
  }

  #notes(): string[] {
    const { lab } = this;
    const { playback } = lab;
    const { traced } = this.#map;
    const [first, last] = [traced?.levels[0], traced?.levels.at(-1)];
    return [
      ...(traced && first !== undefined
        ? [`Levels from J = ${formatNumber(first, 3)} to ${formatNumber(last, 3)}, ${spacings[traced.spacing]}`]
        : []),
      ...(traced ? cautionsAbout(lab, traced) : []),
      ...this.#shelf.views().flatMap((view) => view.notes?.() ?? []),
      ...(playback.followsEnd ? [] : [`Step ${formatCount(playback.step)} of ${formatCount(playback.lastStep())}`]),
    ];
  }
}
