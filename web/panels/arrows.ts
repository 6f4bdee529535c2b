import { cross, quantile, range } from "d3-array";
import { arrow, pointAt, resized, shifted, type Shape } from "../draw/shapes.ts";
import type { Host, MapContext, ViewKind } from "../figure/registry.ts";
import { Memo } from "../lab/memo.ts";

const spacing = 38;
/** For each of some hundreds of arrows, all at once. */
const mostWork = 1e5;

/** −∇J on a lattice. Length grows with the root of the slope, so that gentle ground still shows a direction. */
function field({ lab, theme }: Host, { frame }: MapContext): Shape[] {
  const { left, top, width, height } = frame.box;
  const places = cross(
    range(left + spacing / 2, left + width, spacing),
    range(top + spacing / 2, top + height, spacing),
  );
  const { landscape, through } = lab.plane;
  const held = Array.from(through).slice(2);
  const { gradients } = landscape.sample(
    places.flatMap((at) => [...frame.valueAt(at), ...held]),
    true,
  );
  const pulls = places.map((_, index) => frame.move(pointAt(gradients.subarray(index * through.length), 0)));
  const steep = quantile(pulls, 0.9, (pull) => Math.hypot(...pull)) ?? 1;
  return places.flatMap((at, index) => {
    const pull = pulls[index] ?? [0, 0];
    const half = resized(pull, 0.4 * spacing * Math.sqrt(Math.min(1, 0.04 + Math.hypot(...pull) / steep)));
    return Math.hypot(...half) > 0
      ? arrow(shifted(at, half), shifted(at, half, -1), { color: theme.colors.muted, width: 0.9 })
      : [];
  });
}

export const arrows: ViewKind = {
  key: "arrows",
  title: "Downhill arrows",
  suits: (lab) => lab.dimension > 1 && lab.landscape.facts.work <= mostWork,
  create(host) {
    const shapes = new Memo<Shape[]>();
    const { lab } = host;
    return {
      underlay: (map) =>
        shapes.get([map.frame, lab.plane.landscape, lab.plane.identity, host.theme], () => field(host, map)),
    };
  },
};
