import { html, type TemplateResult } from "lit";
import type { Line } from "../../wasm/explanations.ts";
import { plot } from "../draw/plot.ts";
import { between, ellipse, line, resized, shifted, text, type Point, type Shape } from "../draw/shapes.ts";
import { Fields } from "../views/fields.ts";
import type { Handle, Host, MapContext, View, ViewKind } from "../figure/registry.ts";
import { AtCursor, boldArrow, labelToward, nothingToExplain } from "./cursor.ts";
import { lineShapes } from "./line.ts";
import { descentTest } from "./step.ts";

const armLength = 84;

/** A direction s of length 1 that the reader turns by hand. */
class DirectionView implements View {
  readonly #fields: Fields;
  readonly #phi: AtCursor<Line>;

  constructor(readonly host: Host) {
    this.#fields = new Fields(host);
    this.#phi = new AtCursor(host.lab, (run, step) =>
      host.lab.race.line(run, step, { angle: this.#angle, reach: this.#reach }),
    );
  }

  get #angle(): number {
    return this.host.lab.view.angle ?? 30;
  }

  get #reach(): number {
    const [xMin, xMax, yMin, yMax] = this.host.lab.view.window;
    return Math.min(xMax - xMin, yMax - yMin) / 3;
  }

  get #line(): Line | undefined {
    return this.#phi.get(this.#angle, this.#reach);
  }

  readonly #turn = (angle: number): void => {
    if (!Number.isFinite(angle)) throw new Error("Type an angle in degrees.");
    this.host.lab.look({ angle: Math.abs(angle) > 360 ? angle % 360 : angle });
  };

  panel(): TemplateResult {
    const { theme } = this.host;
    const phi = this.#line;
    if (!phi) return nothingToExplain;
    const slider = { min: 0, max: 360, scale: "linear" } as const;
    return html`<p class="note">
        Turn s here or on the map. Any direction in the shaded half lowers the loss at first.
      </p>
      ${this.#fields.number({ id: "angle", label: "angle in degrees", value: this.#angle, slider, set: this.#turn })}
      ${descentTest(phi)}
      <div class="chart">
        ${plot(theme, "The loss along the chosen direction", (size) => [lineShapes(phi, size, theme.colors.accent, theme)])}
      </div>`;
  }

  #geometry({ frame, place }: MapContext): { phi: Line; origin: Point; along: Point } | undefined {
    const [phi, { focus }] = [this.#line, this.host.lab];
    return phi && focus && { phi, origin: place(focus.point), along: frame.move(phi.direction) };
  }

  overlay(map: MapContext): Shape[] {
    const geometry = this.#geometry(map);
    if (!geometry) return [];
    const { phi, origin, along } = geometry;
    const { theme } = this.host;
    const { good, accent, muted, paper } = theme.colors;
    const radius = Math.min(170, map.frame.box.height / 2.4);
    const [gx = 0, gy = 0] = phi.gradient;
    const down = resized(map.frame.move([-gx, -gy]), radius);
    const edge = resized(map.frame.move([-gy, gx]), radius);
    const [left, right] = [shifted(origin, edge), shifted(origin, edge, -1)];
    const tip = shifted(origin, resized(along, armLength));
    const steepest = shifted(origin, resized(down, 56));
    return [
      { kind: "area", points: ellipse(origin, edge, down).slice(0, 50), color: good, opacity: 0.17 },
      line([...left, ...right], { color: good, width: 1 }),
      text(shifted(shifted(origin, edge, 0.65), down, 0.3), "downhill", { color: good, halo: paper, align: "center" }),
      line([...origin, ...shifted(origin, along, phi.reach)], { color: accent, width: 1, dash: [2, 3] }),
      ...boldArrow(origin, steepest, { color: muted, width: 1.2, dash: [4, 3] }, theme),
      labelToward(steepest, down, "−∇J", muted, theme),
      ...boldArrow(origin, tip, { color: accent, width: 3 }, theme),
      labelToward(shifted(tip, resized(along, 9)), along, "s", accent, theme),
    ];
  }

  handles(map: MapContext): Handle[] {
    const geometry = this.#geometry(map);
    if (!geometry) return [];
    const moveTo = (to: Point) => {
      const [dx, dy] = between(map.frame.valueAt(geometry.origin), map.frame.valueAt(to));
      this.#turn(Math.round(360 + (Math.atan2(dy, dx) * 180) / Math.PI) % 360);
    };
    return [
      {
        label: `Direction s, at ${this.#angle} degrees`,
        at: shifted(geometry.origin, resized(geometry.along, armLength)),
        moveTo,
      },
    ];
  }
}

export const direction: ViewKind = {
  key: "direction",
  title: "Your direction",
  explainsStep: true,
  suits: (lab) => lab.dimension > 1 && lab.plane.isPlain,
  create: (host) => new DirectionView(host),
};
