import { extent, max, min } from "d3-array";
import { html, nothing, type TemplateResult } from "lit";
import type { Modes } from "../../wasm/explanations.ts";
import { borrowing, Landscape } from "../../wasm/handles.ts";
import { formatNumber, subscript } from "../draw/format.ts";
import { axes, boxWithin, Frame, padded } from "../draw/frame.ts";
import { plot } from "../draw/plot.ts";
import { clip, line, text, type Shape, type Size } from "../draw/shapes.ts";
import { Trail } from "../draw/trail.ts";
import type { Host } from "../figure/registry.ts";
import { Memo } from "../lab/memo.ts";
import { pathShapes } from "../views/paths.ts";
import { terrain, trace } from "../views/terrain.ts";

/** A quadratic along its own axes, where each coordinate of z = Uᵀθ descends by itself. */
export class ModesPanel {
  readonly #modes = new Memo<Modes[]>();
  readonly #picture = new Memo<{ ground: Shape[]; trails: Trail[] }>();
  readonly #decay = new Memo<Shape[]>();

  constructor(readonly host: Host) {}

  render(): TemplateResult | typeof nothing {
    const { lab, theme } = this.host;
    const all = this.#modes.get([lab.results], () => lab.results.map((_, run) => lab.race.modes(run)));
    const own = all[lab.selected];
    if (!own) return nothing;
    const names = own.modes.map((_, mode) => `z${subscript(mode === 0 ? 1 : lab.dimension)}`);
    const rate = (value: number | null) => (value === null ? "—" : formatNumber(value, 4));
    const picture = html`<p class="note">Turned to its own axes, z = U<sup>T</sup>θ:</p>
      <div class="chart">
        ${plot(theme, "The same race, in the coordinates of the eigenvectors", (size) => this.#drawPicture(size, all, own, names))}
      </div>`;
    const drawDecay = (size: Size) => [
      this.#decay.get([own, size.width, size.height, theme], () => this.#drawDecay(size, own, names)),
    ];
    return html`${own.modes.length > 1 ? picture : nothing}
      <p class="note">How far ${lab.labels[lab.selected]} is from the middle along each axis, by step:</p>
      <div class="chart short">${plot(theme, "The error along each eigenvector, by step", drawDecay)}</div>
      <table class="rates">
        <thead>
          <tr>
            <th scope="col">factor each step</th>
            <th scope="col">predicted</th>
            <th scope="col">measured</th>
          </tr>
        </thead>
        <tbody>
          ${own.modes.map(
            ({ predicted, measured }, mode) =>
              html`<tr>
                <th scope="row">${names[mode]}</th>
                <td>${rate(predicted)}</td>
                <td>${rate(measured)}</td>
              </tr>`,
          )}
        </tbody>
      </table>
      ${own.modes.some(({ predicted }) => predicted === null) ? html`<p class="note">There is no simple prediction for this run's settings.</p>` : nothing}`;
  }

  #drawPicture(size: Size, all: Modes[], { modes, z }: Modes, [xName, yName]: string[]): Shape[][] {
    const { lab, theme } = this.host;
    const { ground, trails } = this.#picture.get([all, lab.selected, size.width, size.height, theme], () => {
      // The start and the middle, with room for an overshoot as large as the start's own error.
      const span = (mode: number) => {
        const [start, centre] = [z[mode]?.[0] ?? 0, modes[mode]?.centre ?? 0];
        const [low = 0, high = 0] = extent([start, centre + (centre - start) * (mode === 0 ? 0.2 : 1)]);
        return padded(low, high, 0.12);
      };
      const frame = Frame.undistorted(boxWithin(size), [...span(0), ...span(1)]);
      const Q = modes.map(({ curvature }, row) => modes.map((_, column) => (row === column ? curvature : 0)));
      const traced = borrowing(
        new Landscape(lab.engine, { kind: "quadratic", Q, b: modes.map(({ pull }) => pull) }, 2),
        (bowl) => trace(bowl, frame, { cell: 6, through: [0, 0], view: { levels: 12, spacing: "even" } }),
      );
      const trailOf = ({ z: { 0: across = [], 1: up = [] } }: { z: Record<number, ArrayLike<number>> }) =>
        new Trail(
          frame.box,
          across.length,
          (step) => frame.x(across[step] ?? NaN),
          (step) => frame.y(up[step] ?? NaN),
        );
      return {
        ground: [clip(frame.box, terrain(frame, traced, theme)), ...axes(frame, theme, { xName, yName })],
        trails: all.map(trailOf),
      };
    });
    return [ground, pathShapes(trails, [], lab.playback.time, lab.selected, theme)];
  }

  #drawDecay(size: Size, { modes, errors }: Modes, names: string[]): Shape[] {
    const { theme } = this.host;
    const logs = modes.map((_, mode) => Array.from(errors[mode] ?? [], Math.log10));
    const finite = logs.flat().filter(Number.isFinite);
    const high = Math.min(max(finite) ?? 0, (max(logs, (each) => each[0]) ?? 0) + 6);
    const low = Math.min(high - 1, Math.max(min(finite) ?? 0, high - 14));
    const frame = new Frame(boxWithin(size), [0, Math.max(1, (logs[0]?.length ?? 0) - 1), ...padded(low, high)]);
    const { ink, accent, paper } = theme.colors;
    const shapes = logs.flatMap((each, mode) => {
      const color = mode === 0 ? ink : accent;
      const legendAt = [frame.box.left + frame.box.width - 4, frame.box.top + 10 + 15 * mode] as const;
      return [
        line(frame.placeAll(each.flatMap((value, step) => [step, value])), {
          color,
          width: 1.5,
          dash: mode === 0 ? [] : [5, 2],
        }),
        text(legendAt, `${names[mode]}, λ = ${formatNumber(modes[mode]?.curvature, 3)}`, {
          color,
          halo: paper,
          align: "right",
          bold: true,
        }),
      ];
    });
    return [...axes(frame, theme, { isLog: true, grid: true, wholeX: true }), clip(frame.box, shapes)];
  }
}
