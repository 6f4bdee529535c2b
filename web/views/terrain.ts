import { rgb } from "d3-color";
import { interpolateRgbBasis } from "d3-interpolate";
import type { Landscape } from "../../wasm/handles.ts";
import type { PackedContours } from "../../wasm/replies.ts";
import type { Numbers, View } from "../../wasm/scene.ts";
import type { Frame } from "../draw/frame.ts";
import { clamp } from "../draw/scale.ts";
import { line, rectangle, type Box, type Shape } from "../draw/shapes.ts";
import type { Theme } from "../draw/theme.ts";

/** The finest grid worth having, in pixels a cell; the core refines lines within cells. */
export const finestCell = 4;
/** A corner can stray a few times as far as the tolerance, and painting adds a little: half a pixel in all. */
const tolerancePixels = 0.1;

export interface Traced extends PackedContours {
  size: [number, number];
}

export interface TraceOptions {
  cell: number;
  through: Numbers;
  levels?: Numbers;
  view?: View;
  /** Lets a landscape be traced more loosely while it moves, and a costly one much more so. */
  isDraft?: boolean;
}

export function trace(
  landscape: Landscape,
  { box, window }: Frame,
  { cell, through, levels, view, isDraft }: TraceOptions,
): Traced {
  const nodes = (pixels: number) => clamp(Math.ceil(pixels / cell) + 1, 4, 2000);
  const size: [number, number] = [nodes(box.width), nodes(box.height)];
  const contours = landscape.contours({
    window,
    size,
    through,
    levels: levels ?? {
      count: view?.levels ?? Math.min(20, Math.round(6 + Math.min(box.width, box.height) / 40)),
      spacing: view?.spacing,
    },
    tolerance: Math.min(1, (isDraft ? (cell > 2 * finestCell ? 15 : 2) : 1) * (tolerancePixels / cell)),
    shading: !levels,
  });
  return { ...contours, size };
}

/** All the lines as one broken line, in pixels. */
export function contourPoints(frame: Frame, { points, ends }: PackedContours): Float32Array {
  const placed = frame.placeAll(points);
  const broken = new Float32Array(points.length + 2 * ends.length).fill(NaN);
  ends.forEach((end, index) => {
    const start = ends[index - 1] ?? 0;
    broken.set(placed.subarray(start, end), start + 2 * index);
  });
  return broken;
}

const palettes = new Map<string[], Uint32Array>();

/** 256 opaque pixels, from low ground to high. */
export function paletteOf({ ground }: Theme): Uint32Array {
  let palette = palettes.get(ground);
  if (!palette) {
    const colorAt = interpolateRgbBasis(ground);
    const bytes = Array.from({ length: 256 }, (_, index) => rgb(colorAt(index / 255))).flatMap(({ r, g, b }) => [
      r,
      g,
      b,
      255,
    ]);
    palettes.set(ground, (palette = new Uint32Array(Uint8Array.from(bytes).buffer)));
  }
  return palette;
}

function shading(box: Box, { heights = new Float64Array(), size: [nx, ny] }: Traced, theme: Theme): Shape {
  const palette = paletteOf(theme);
  const pixels = new Uint32Array(nx * ny);
  for (let row = 0; row < ny; row++) {
    for (let column = 0, node = (ny - 1 - row) * nx; column < nx; column++, node++) {
      const height = heights[node] ?? NaN;
      pixels[row * nx + column] = height >= 0 ? (palette[(height * 255) | 0] ?? 0) : 0;
    }
  }
  // Nodes lie on the edges, and each is the centre of its pixel.
  const [dx, dy] = [box.width / (nx - 1), box.height / (ny - 1)];
  return {
    kind: "image",
    source: { width: nx, height: ny, data: new Uint8ClampedArray(pixels.buffer) },
    box: { left: box.left - dx / 2, top: box.top - dy / 2, width: box.width + dx, height: box.height + dy },
  };
}

export const hasHoles = (traced: Traced): boolean => traced.heights?.includes(NaN) ?? false;

function hatching({ left, top, width, height }: Box, theme: Theme): Shape[] {
  const points = Array.from({ length: Math.ceil((width + height) / 9) }, (_, index) => left + 9 * index).flatMap(
    (x) => [...[x, top, x - height, top + height, NaN, NaN]],
  );
  return [
    rectangle({ left, top, width, height }, theme.colors.paper),
    line(points, { color: theme.colors.rule, width: 1.5 }),
  ];
}

/** Shaded ground under its contours, hatched where the function has no value. */
export function terrain(frame: Frame, traced: Traced, theme: Theme): Shape[] {
  return [
    ...(hasHoles(traced) ? hatching(frame.box, theme) : []),
    shading(frame.box, traced, theme),
    // Lines no wider than a device pixel are drawn several times faster than any others.
    line(contourPoints(frame, traced), { color: theme.contour, width: 0.5, opacity: 0.85 }),
  ];
}
