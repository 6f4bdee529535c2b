import { group } from "d3-array";
import { html, nothing, type TemplateResult } from "lit";
import type { Place, Question } from "../../wasm/findings.ts";
import type { Run } from "../../wasm/scene.ts";
import { formatCount } from "../draw/format.ts";
import type { Frame } from "../draw/frame.ts";
import { plot } from "../draw/plot.ts";
import type { Shape } from "../draw/shapes.ts";
import type { Host, MapContext, View, ViewKind } from "../figure/registry.ts";
import { Memo } from "../lab/memo.ts";
import { BasinPicture, keyRowHeight, landmarkShapes } from "./basin-picture.ts";
import { gridsFor } from "./ladder.ts";
import { progressOf } from "./progress.ts";
import { littleWork, Pursuit } from "./pursuit.ts";
import { basinsOf } from "./questions.ts";

/** Every start on the map, coloured by where the selected run goes from it. */
class BasinsView implements View {
  readonly #pursuit: Pursuit<"basins">;
  readonly #landmarks = new Memo<Place[]>();
  readonly #pictures = new Memo<BasinPicture | undefined>();
  readonly #shapes = new Memo<Shape[]>();
  readonly #keys = new Memo<Shape[]>();
  /** The finest picture of this subject so far. After a pan or a zoom, it covers a coarser one until that catches up. */
  readonly #finest = new Memo<{ picture?: BasinPicture }>();
  #isPanelBehind = false;
  /** It never falls. Where the map takes what room the panel leaves, each change would start the map again, without end. */
  #keyRows = 4;

  constructor(readonly host: Host) {
    this.#pursuit = new Pursuit(host);
  }

  get #picture(): BasinPicture | undefined {
    const { answer } = this.#pursuit;
    const { theme } = this.host;
    return this.#pictures.get([answer, theme], () => answer && new BasinPicture(answer, theme));
  }

  underlay(map: MapContext): Shape[] {
    const { lab, theme, density } = this.host;
    const { frame } = map;
    const run = lab.scene.runs[lab.selected] as Run;
    const { problem, ...request } = basinsOf(lab.scene, run, [0, 1, 0, 1], [2, 2]);
    const subject = [problem, JSON.stringify(request)];
    const places = this.#landmarks.get([lab.landscape, ...frame.window], () =>
      lab.landscape.facts.work <= littleWork ? lab.landscape.landmarks(frame.window) : [],
    );
    this.#pursuit.follow([...subject, frame, density], () => {
      // A map that has just been resized is drawn after its panel, which must then catch up.
      this.#isPanelBehind = true;
      queueMicrotask(() => this.#isPanelBehind && this.host.requestUpdate());
      return this.#questions(run, frame, places);
    });

    const picture = this.#picture;
    const finest = this.#finest.get([...subject, theme], () => ({}));
    const spacing = ({ answer: { question } }: BasinPicture) =>
      (question.subject.window[1] - question.subject.window[0]) / question.subject.size[0];
    const isSettled =
      !this.#pursuit.isBusy || !finest.picture || (picture && spacing(picture) <= spacing(finest.picture));
    if (!this.#pursuit.isStale && isSettled) finest.picture = picture;
    const layers = [...new Set([picture, finest.picture])].flatMap((each) => each ?? []);
    const contours = map.contours();
    return this.#shapes.get([...layers, frame, contours, places], () => [
      ...layers.map((each) => each.image(frame)),
      ...(layers.length > 0 ? contours : []),
      ...[...group(places, ({ kind }) => kind)].flatMap(([kind, alike]) =>
        landmarkShapes(
          kind,
          alike.map(({ point }) => map.place(point)),
          places.length > 60 ? 2 : 3.5,
          theme,
        ),
      ),
    ]);
  }

  panel(): TemplateResult {
    const { lab, theme } = this.host;
    const picture = this.#picture;
    this.#isPanelBehind = false;
    this.#keyRows = Math.max(this.#keyRows, picture?.keyRows ?? 0);
    const title = `Where ${lab.labels[lab.selected]} ends from each start, within ${formatCount(lab.scene.steps)} steps`;
    const key = (shown: BasinPicture) =>
      html`<div class="chart key" .style=${`height: ${this.#keyRows * keyRowHeight * theme.zoom}px`}>
        ${plot(theme, `${title}. ${shown.entries.map(({ words }) => `${words}.`).join(" ")} ${shown.shading}`, () => [this.#keys.get([shown], () => shown.key())], {}, shown.keyRows * keyRowHeight)}
      </div>`;
    const count = picture ? `From ${formatCount(picture.answer.result.basin.length)} runs.` : "";
    const aside = lab.shows("surface") ? " They are drawn on the flat map, and not in 3-D." : "";
    return html`<p class="note">${title}.${aside}<br />${count}</p>
      ${progressOf(this.#pursuit, "Mapping the basins")}${picture ? key(picture) : nothing}`;
  }

  finish(): Promise<void> {
    return this.#pursuit.finish();
  }

  dispose(): void {
    this.#pursuit.dispose();
  }

  #questions(run: Run, { box, window }: Frame, places: Place[]): Question<"basins">[] {
    const { lab, density } = this.host;
    const pixels = { width: box.width * density, height: lab.dimension > 1 ? box.height * density : 1 };
    return gridsFor(lab, run, pixels, this.#pursuit.millisecondsEach).map((size) => ({
      kind: "basins",
      subject: basinsOf(lab.scene, run, window, size),
      options: { places },
    }));
  }
}

export const basins: ViewKind = {
  key: "basins",
  title: "Basins",
  suits: (lab) => lab.scene.runs.length > 0 && lab.plane.isPlain,
  create: (host) => new BasinsView(host),
};
