/** The surveys against hand-written JavaScript. It runs unchanged in Node and in a browser. */
import { basins, cloud, contours, sweep } from "descent-lab";
import {
  cloudPeer,
  functions as tuned,
  generators,
  gridPeer,
  methods,
  models,
  otherFunctions,
  surfacePeer,
} from "./peers.mjs";
import { race } from "./timing.mjs";

export const nodes = (low, high, count) =>
  Float64Array.from({ length: count }, (_, node) => low + (high - low) * (node / (count - 1)));

const sum = (values) => values.reduce((total, value) => total + value, 0);

/** Times both sides, once they are seen to agree on `measure` to within a share of it. */
async function compare(name, contenders, measure, within, rounds) {
  const [mine, peers] = [measure(await contenders[0]()), measure(contenders[1]())];
  if (!(Math.abs(mine - peers) <= within * Math.abs(peers))) throw new Error(`${name}: ${mine} against ${peers}`);
  const [ours, theirs] = await race(contenders, rounds);
  return { name, "ours, ms": ours, "by hand, ms": theirs, "times as fast": theirs / ours };
}

const stepsTaken = ({ steps }) => sum(steps);

export async function basinRows(functions, rounds) {
  const rows = [];
  for (const [name, { formula, inline, window, lr: stepSizes }] of Object.entries(functions)) {
    for (const [index, method] of methods.entries()) {
      const lr = stepSizes[index];
      const request = {
        problem: { kind: "formula", formula },
        window,
        size: [256, 256],
        steps: 200,
        run: { method, lr },
      };
      const peer = gridPeer(inline, method, `x = u; y = v; lr = ${lr};`);
      const [xs, ys] = [nodes(window[0], window[1], 256), nodes(window[2], window[3], 256)];
      rows.push(
        await compare(
          `${name}, ${method}`,
          [() => basins(request), () => peer(xs, ys, 200)],
          stepsTaken,
          0.002,
          rounds,
        ),
      );
    }
  }
  return rows;
}

export async function sweepRows(functions, rounds) {
  const rows = [];
  for (const [
    name,
    {
      formula,
      inline,
      start,
      lr: [, lr],
    },
  ] of Object.entries(functions)) {
    const scene = {
      version: 1,
      problem: { kind: "formula", formula },
      start,
      steps: 300,
      runs: [{ method: "momentum", lr }],
    };
    const axes = {
      x: { key: "lr", from: lr / 30, to: lr * 30, scale: "log", count: 128 },
      y: { key: "beta", from: 0, to: 0.99, count: 128 },
    };
    const { x, y } = await sweep(scene, axes);
    const peer = gridPeer(inline, "momentum", `x = ${start[0]}; y = ${start[1]}; lr = u; beta = v;`);
    rows.push(
      await compare(name, [() => sweep(scene, axes), () => peer(x.values, y.values, 300)], stepsTaken, 0.01, rounds),
    );
  }
  return rows;
}

const x = Float64Array.from({ length: 1000 }, (_, row) => 3 * Math.sin(row));
const y = x.map((value, row) => Number(value + Math.cos(7 * row) > 0.3));
const fitOf = (model) => ({ kind: "fit", model, parameters: ["w", "b"], data: { x, y } });

export async function surfaceRows(rounds) {
  const axis = nodes(-4, 4, 128);
  // With no levels to trace, all the work is in the surface.
  const surface = { problem: fitOf(models.sigmoid.model), window: [-4, 4, -4, 4], size: [128, 128], levels: [] };
  const [ours, theirs] = await race([() => contours(surface), () => surfacePeer(x, y, axis, axis)], rounds);
  return [{ name: "sigmoid", "ours, ms": ours, "by hand, ms": theirs, "times as fast": theirs / ours }];
}

export async function cloudRows(generator, rounds) {
  const rows = [];
  for (const [name, { model, inline }] of Object.entries(models)) {
    const lr = name === "sigmoid" ? 0.5 : 0.05;
    const runs = [{ method: "gd", lr, batch: { size: 10 } }];
    const scene = { version: 1, problem: fitOf(model), start: [0, 0], steps: 500, runs };
    const peer = cloudPeer(inline, generators[generator]);
    const contenders = [() => cloud(scene, { at: [], escape: false }), () => peer(x, y, 1000, 500, 10, lr)];
    rows.push(await compare(name, contenders, ({ loss }) => sum(loss), generator === "same" ? 1e-9 : 0.01, rounds));
  }
  return rows;
}

export async function tables() {
  const found = [];
  for (const [which, functions] of Object.entries({ "profiled on": tuned, "held back": otherFunctions })) {
    const basinTitle = `basins, 256² starts × 200 steps, functions ${which} (aim: 2× in the mean, none under 1×)`;
    found.push({ title: basinTitle, rows: await basinRows(functions, 4), hasMean: true });
    const sweepTitle = `a 128² η × β map, 300 steps, functions ${which} (aim: 2×)`;
    found.push({ title: sweepTitle, rows: await sweepRows(functions, 7), hasMean: true });
  }
  const seeds = "1,000 seeds × 500 batches of 10 from 1,000 rows";
  return [
    ...found,
    { title: "a loss surface, 128² nodes × 1,000 rows (aim: 2×)", rows: await surfaceRows(7) },
    { title: `${seeds}, by hand with the same draws (aim: 2×)`, rows: await cloudRows("same", 4), hasMean: true },
    { title: `${seeds}, by hand with a cheaper generator (aim: 2×)`, rows: await cloudRows("cheap", 4), hasMean: true },
  ];
}
