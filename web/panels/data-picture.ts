import { extent } from "d3-array";
import { rgb } from "d3-color";
import { borrowing, Landscape } from "../../wasm/handles.ts";
import type { Columns, DataProblem, Window } from "../../wasm/scene.ts";
import { evenRows } from "../data/rows.ts";
import { padded, type Frame } from "../draw/frame.ts";
import { line, type Point, type Shape } from "../draw/shapes.ts";
import { styleOf } from "../draw/theme.ts";
import type { Host } from "../figure/registry.ts";
import type { Lab } from "../lab/lab.ts";
import { contourPoints, trace } from "../views/terrain.ts";

export const mostDrawn = 2000;

/** Which columns go across and up. With two features both are shown, and the target is each point's colour. */
export interface Layout {
  across: string | undefined;
  up: string;
  isPlane: boolean;
}

export function layoutOf(lab: Lab, { target = "y", loss }: DataProblem): Layout {
  const [first, second] = lab.landscape.facts.features;
  const isPlane = loss === "logistic" && second !== undefined;
  return { across: first, up: isPlane ? second : target, isPlane };
}

export const rowAt = ({ across, up }: Layout, columns: Columns, row: number): Point => [
  across === undefined ? row + 1 : (columns[across]?.[row] ?? NaN),
  columns[up]?.[row] ?? NaN,
];

export const rowsOf = (columns: Columns): number[] => evenRows(columns, mostDrawn);

export function windowRound(layout: Layout, { data, validation = {} }: DataProblem): Window {
  const points = [data, validation].flatMap((columns) => rowsOf(columns).map((row) => rowAt(layout, columns, row)));
  const span = (axis: 0 | 1) => {
    const [low = 0, high = 1] = extent(points, (point) => point[axis]);
    return padded(low, high, points.length < 8 ? 0.4 : 0.12);
  };
  return [...span(0), ...span(1)];
}

/** The model as a function of its features, with the parameters held at θ. */
function modelAt(lab: Lab, problem: DataProblem, theta: Float64Array, asProbability: boolean): Landscape {
  if (problem.kind === "network")
    return new Landscape(lab.engine, { prediction: { theta, asProbability } }, lab.landscape);
  const { features } = lab.landscape.facts;
  const constants = Object.fromEntries(problem.parameters.map((name, index) => [name, theta[index] ?? 0]));
  const variables = features.length > 0 ? features : ["unused_row"];
  const formula = asProbability ? `sigmoid(${problem.model.slice(problem.model.indexOf("=") + 1)})` : problem.model;
  return new Landscape(lab.engine, { kind: "formula", formula, variables, constants }, variables.length);
}

/** The chance of class 1 across the plane of the first two features. */
function tint(chance: Landscape, frame: Frame, color: string): Shape {
  const { box } = frame;
  const [width, height] = [Math.ceil(box.width / 8), Math.ceil(box.height / 8)];
  const stride = chance.facts.variables.length;
  const points = new Float64Array(width * height * stride);
  for (let pixel = 0; pixel < width * height; pixel++) {
    const [across, down] = [((pixel % width) + 0.5) / width, (Math.floor(pixel / width) + 0.5) / height];
    points.set(frame.valueAt([box.left + across * box.width, box.top + down * box.height]), pixel * stride);
  }
  const { r, g, b } = rgb(color);
  const data = new Uint8ClampedArray(4 * width * height);
  chance.sample(points).values.forEach((value, pixel) => data.set([r, g, b, 60 * value], 4 * pixel));
  return { kind: "image", source: { width, height, data }, box };
}

/** Each run's curve or decision boundary at the cursor, and the selected run's residuals. */
export function modelShapes({ lab, theme }: Host, problem: DataProblem, layout: Layout, frame: Frame): Shape[] {
  const { features } = lab.landscape.facts;
  const rows = rowsOf(problem.data);
  return lab.results.flatMap(({ theta, lr }, run) => {
    if (theta.length === 0) return [];
    const step = Math.min(lab.playback.step, lr.length);
    const stroke = { ...styleOf(theme, run), width: run === lab.selected ? 2.4 : 1.2 };
    const point = theta.subarray(step * lab.dimension, (step + 1) * lab.dimension);
    return borrowing(modelAt(lab, problem, point, problem.loss === "logistic" && !layout.isPlane), (model): Shape[] => {
      if (layout.isPlane) {
        const boundary = line(
          contourPoints(frame, trace(model, frame, { cell: 8, through: features.map(() => 0), levels: [0] })),
          stroke,
        );
        if (run !== lab.selected) return [boundary];
        return [borrowing(modelAt(lab, problem, point, true), (chance) => tint(chance, frame, stroke.color)), boundary];
      }
      const curve =
        features.length > 1
          ? []
          : [line(frame.placeAll(model.curve(frame.window[0], frame.window[1], 300).points), stroke)];
      if (run !== lab.selected) return curve;
      const { values } = model.sample(
        rows.flatMap((row) => (features.length > 0 ? features.map((name) => problem.data[name]?.[row] ?? 0) : 0)),
      );
      const ends = rows.map((row, index) => [rowAt(layout, problem.data, row), values[index] ?? NaN] as const);
      const residuals = frame.placeAll(ends.flatMap(([[x, y], predicted]) => [x, y, x, predicted, NaN, NaN]));
      // With more features than axes there is no one curve, only a prediction for each row.
      const predictions: Shape = {
        kind: "marks",
        points: frame.placeAll(ends.flatMap(([[x], predicted]) => [x, predicted])),
        marker: "diamond",
        radius: 2,
        color: stroke.color,
      };
      return [
        line(residuals, { color: stroke.color, width: 1, opacity: 0.45 }),
        ...(features.length > 1 ? [predictions] : curve),
      ];
    });
  });
}

export function pointShapes(
  { lab, theme }: Host,
  problem: DataProblem,
  layout: Layout,
  frame: Frame,
  lit: number[],
): Shape[] {
  const { ink, paper, muted } = theme.colors;
  const placed = (columns: Columns, rows: number[]) =>
    frame.placeAll(rows.flatMap((row) => rowAt(layout, columns, row)));
  const isZero = (columns: Columns, row: number) => layout.isPlane && columns[problem.target ?? "y"]?.[row] === 0;
  const set = (columns: Columns, marker: "circle" | "square", color: string, isHollow: boolean): Shape[] => {
    const rows = rowsOf(columns);
    const radius = rows.length > 150 ? 1.6 : rows.length > 12 ? 2.7 : 4;
    return [
      {
        kind: "marks",
        points: placed(
          columns,
          rows.filter((row) => !isHollow && !isZero(columns, row)),
        ),
        marker,
        radius,
        color,
      },
      {
        kind: "marks",
        points: placed(
          columns,
          rows.filter((row) => isHollow || isZero(columns, row)),
        ),
        marker,
        radius: radius - 0.8,
        color: paper,
        edge: color,
      },
    ];
  };
  return [
    {
      kind: "marks",
      points: placed(problem.data, lit.slice(0, mostDrawn)),
      marker: "circle",
      radius: 7,
      color: styleOf(theme, lab.selected).color,
      opacity: 0.55,
    },
    ...(problem.validation ? set(problem.validation, "square", muted, !layout.isPlane) : []),
    ...set(problem.data, "circle", ink, false),
  ];
}
