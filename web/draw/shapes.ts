import { clamp } from "./scale.ts";

export type Point = readonly [x: number, y: number];

export interface Size {
  width: number;
  height: number;
}

export interface Box extends Size {
  left: number;
  top: number;
}

export type Marker = "circle" | "square" | "triangle" | "diamond";

export interface Stroke {
  color: string;
  width: number;
  dash?: readonly number[];
  opacity?: number;
}

/** Red, green, blue and opacity, row after row from the top. */
export interface Pixels extends Size {
  data: Uint8ClampedArray<ArrayBuffer>;
}

/** Coordinates are x, y, x, y… in pixels; a NaN breaks a line. */
export type Shape =
  | ({ kind: "line"; points: ArrayLike<number> } & Stroke)
  | { kind: "area"; points: ArrayLike<number>; color: string; opacity?: number }
  | {
      kind: "marks";
      points: ArrayLike<number>;
      marker: Marker;
      radius: number;
      color: string;
      edge?: string;
      opacity?: number;
    }
  | ({ kind: "text"; at: Point; text: string } & Lettering)
  | { kind: "image"; source: Pixels | HTMLCanvasElement; box: Box }
  | { kind: "moved"; by: Point; shapes: Shape[] }
  | { kind: "clip"; box: Box; shapes: Shape[] };

export interface Lettering {
  color: string;
  align?: "left" | "center" | "right";
  /** A rim in the colour of the ground, to keep text legible over lines. */
  halo?: string;
  bold?: boolean;
}

/** How much of a text's width lies left of its place. */
export const alignShares = { left: 0, center: 0.5, right: 1 };

export const fontSize = 12;
export const haloWidth = 3.5;
export const edgeWidth = 3;
/** The width of a line as thin as the medium draws well. */
export const hairline = 0;

export const line = (points: ArrayLike<number>, stroke: Stroke): Shape => ({ kind: "line", points, ...stroke });
/** Like a line's points, words at a place that is not finite are left out. */
export const text = (at: Point, words: string, style: Lettering): Shape =>
  at.every(Number.isFinite) ? { kind: "text", at, text: words, ...style } : dots([], 0, style.color);
/** To within half a pixel. */
export const covers = (outer: Box, inner: Box): boolean =>
  Math.max(
    outer.left - inner.left,
    outer.top - inner.top,
    inner.left + inner.width - outer.left - outer.width,
    inner.top + inner.height - outer.top - outer.height,
  ) < 0.5;

export const clip = (box: Box, shapes: Shape[]): Shape => ({ kind: "clip", box, shapes });

export function dots(points: ArrayLike<number>, radius: number, color: string, edge?: string): Shape {
  return { kind: "marks", points, marker: "circle", radius, color, edge };
}

export function rectangle({ left, top, width, height }: Box, color: string, opacity?: number): Shape {
  return {
    kind: "area",
    points: [left, top, left + width, top, left + width, top + height, left, top + height],
    color,
    opacity,
  };
}

export const shifted = ([x, y]: Point, [dx, dy]: Point, factor = 1): Point => [x + factor * dx, y + factor * dy];
export const between = (from: Point, to: Point): Point => [to[0] - from[0], to[1] - from[1]];

export const distance = (a: Point, b: Point): number => Math.sqrt((a[0] - b[0]) ** 2 + (a[1] - b[1]) ** 2);

/** A move of the given length in the same direction; none if it has no direction. */
export function resized([dx, dy]: Point, length: number): Point {
  const size = Math.hypot(dx, dy);
  return size > 0 && size < Infinity ? [(dx / size) * length, (dy / size) * length] : [0, 0];
}

export function arrow(from: Point, to: Point, stroke: Stroke): Shape[] {
  const move = between(from, to);
  const [dx, dy] = resized(move, Math.min(5 + 2.5 * stroke.width, Math.hypot(...move) / 2));
  const neck = shifted(to, [-dx, -dy]);
  const head = [...to, ...shifted(neck, [-dy, dx], 0.42), ...shifted(neck, [dy, -dx], 0.42)];
  return [
    line([...from, ...neck], stroke),
    { kind: "area", points: head, color: stroke.color, opacity: stroke.opacity },
  ];
}

export function ellipse([x, y]: Point, [ax, ay]: Point, [bx, by]: Point): number[] {
  return Array.from({ length: 49 }, (_, index) => (index * Math.PI) / 24).flatMap((turn) => [
    x + ax * Math.cos(turn) + bx * Math.sin(turn),
    y + ay * Math.cos(turn) + by * Math.sin(turn),
  ]);
}

/** The corners of a marker of unit radius; a circle has none. */
export const markerCorners: Record<Marker, Point[]> = {
  circle: [],
  square: [
    [-0.9, -0.9],
    [0.9, -0.9],
    [0.9, 0.9],
    [-0.9, 0.9],
  ],
  triangle: [
    [0, -1.3],
    [1.2, 0.85],
    [-1.2, 0.85],
  ],
  diamond: [
    [0, -1.25],
    [1.25, 0],
    [0, 1.25],
    [-1.25, 0],
  ],
};

export const pointAt = (points: ArrayLike<number>, index: number): Point => [
  points[2 * index] ?? NaN,
  points[2 * index + 1] ?? NaN,
];

export function contains({ left, top, width, height }: Box, [x, y]: Point, margin = 0): boolean {
  return x >= left - margin && x <= left + width + margin && y >= top - margin && y <= top + height + margin;
}

/** The nearest point that is at least so far inside a box. */
export const heldIn = ({ left, top, width, height }: Box, [x, y]: Point, [insetX, insetY]: Point = [0, 0]): Point => [
  clamp(x, left + insetX, left + width - insetX),
  clamp(y, top + insetY, top + height - insetY),
];

/** A whole figure, for a file. */
export interface Picture extends Size {
  shapes: Shape[];
  description: string;
}

/** Pixels of a PNG for each of a picture's: over 300 to the inch across a page. */
export const pngDensity = 3;
