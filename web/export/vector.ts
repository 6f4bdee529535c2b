import { encode } from "fast-png";
import { tracePoints } from "../draw/pen.ts";
import { clamp } from "../draw/scale.ts";
import { edgeWidth, hairline, markerCorners, pointAt, type Pixels, type Shape, type Stroke } from "../draw/shapes.ts";

/** Lines, areas and marks, in the terms that SVG and PDF share. */
export type Outline = { path: string } & ({ fill: string; opacity?: number } | { stroke: Stroke });

const printedHairline = 0.6;
/** Further out than any picture, and within what readers of PDF take. */
const furthest = 3e4;

export const rounded = (value: number): number => Math.round(100 * clamp(value, -furthest, furthest)) / 100;

function pathThrough(points: ArrayLike<number>): string {
  const commands: string[] = [];
  const command = (letter: string) => (x: number, y: number) => {
    if (Number.isFinite(x + y)) commands.push(`${commands.length > 0 ? letter : "M"}${rounded(x)} ${rounded(y)}`);
  };
  tracePoints({ moveTo: command("M"), lineTo: command("L") }, points);
  return commands.join("");
}

function pathOfMarks({ points, marker, radius }: Shape & { kind: "marks" }): string {
  const places = Array.from({ length: points.length / 2 }, (_, index) => pointAt(points, index));
  return places
    .filter(([x, y]) => Math.abs(x) + Math.abs(y) < furthest)
    .map(([x, y]) => {
      const at = (dx: number, dy: number) => `${rounded(x + radius * dx)} ${rounded(y + radius * dy)}`;
      const half = (side: number) => `A${radius} ${radius} 0 0 0 ${at(side, 0)}`;
      return marker === "circle"
        ? `M${at(-1, 0)}${half(1)}${half(-1)}Z`
        : `M${markerCorners[marker].map((corner) => at(...corner)).join("L")}Z`;
    })
    .join("");
}

export function outlinesOf(shape: Shape & { kind: "line" | "area" | "marks" }): Outline[] {
  const path = shape.kind === "marks" ? pathOfMarks(shape) : pathThrough(shape.points);
  const { color, opacity } = shape;
  if (!path) return [];
  if (shape.kind === "line")
    return [
      {
        path,
        stroke: { color, opacity, dash: shape.dash, width: shape.width === hairline ? printedHairline : shape.width },
      },
    ];
  const edge =
    shape.kind === "marks" && shape.edge ? [{ path, stroke: { color: shape.edge, width: edgeWidth, opacity } }] : [];
  return [...edge, { path, fill: color, opacity }];
}

function pixelsOf(canvas: HTMLCanvasElement): Pixels {
  const { width, height } = canvas;
  const copy = new OffscreenCanvas(width, height).getContext("2d");
  copy?.drawImage(canvas, 0, 0);
  return copy?.getImageData(0, 0, width, height) ?? new ImageData(width, height);
}

export function pngOf(source: Pixels | HTMLCanvasElement): Uint8Array {
  const { width, height, data } = "data" in source ? source : pixelsOf(source);
  return encode({ width, height, data });
}

/** From the middle of a line of text to its baseline, in font sizes. */
export const baselineDrop = 0.35;
