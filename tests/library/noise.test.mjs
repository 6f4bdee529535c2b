import assert from "node:assert/strict";
import { test } from "node:test";
import { cloud, evaluate, gradientVariance, run } from "descent-lab";
import { assertClose, pointAt } from "./support.mjs";
import { assertSameEnd, every, line, only, sharp } from "./survey-support.mjs";

test("each seed of a cloud is the single run with that seed, and the bands are their quantiles", async () => {
  for (const [order, lr, tolerance] of [
    ["shuffle", 0.1, 0.3],
    ["replacement", 0.62, 1e-6],
  ]) {
    const scene = only(
      line,
      { method: "momentum", lr, beta: 0.5, batch: { size: 3, order } },
      { steps: 700, seed: 7, tolerance },
    );
    const found = await cloud(scene, { seeds: 141, at: [0, 1, 33, 700] });
    const singles = await Promise.all(
      every(141, 1).map(async (seed) => (await run({ ...scene, seed: 7 + seed })).runs[0]),
    );
    singles.forEach((single, seed) => assertSameEnd(found, seed, single, scene.start, order));
    found.at.forEach((step, frame) => {
      const last = (single) => Math.min(step, single.lr.length);
      const isLost = (single) => single.status === "diverged" && step > single.lr.length;
      const points = singles.flatMap((single) => (isLost(single) ? [NaN, NaN] : pointAt(single, last(single))));
      assert.deepEqual([...found.points.subarray(282 * frame, 282 * (frame + 1))], points);
      const losses = Float64Array.from(singles, (single) =>
        isLost(single) ? Infinity : single.loss[last(single)],
      ).sort();
      assert.deepEqual(
        Object.values(found.bands).map((band) => band[frame]),
        [7, 35, 70, 105, 133].map((rank) => losses[rank]),
      );
    });
  }
});

test("small batches escape the sharp minimum and large ones do not; a decaying step shrinks the cloud", async () => {
  const shareAt = async (size) =>
    (await cloud(only(sharp, { ...sharp.runs[1], batch: { size } }), { seeds: 100, frames: 2 })).escape;
  const [small, large] = [await shareAt(2), await shareAt(20)];
  assert.ok(small.share > 0.5, `${small.share}`);
  assert.equal(large.share, 0);
  assertClose(small.point, pointAt((await run(sharp)).runs[0], -1), 1e-3);
  const cloudAt = (lr) =>
    cloud(only(line, { method: "gd", lr, batch: { size: 1, order: "replacement" } }, { steps: 3000 }), {
      seeds: 100,
      frames: 3,
    });
  const [steady, decaying] = [await cloudAt(0.05), await cloudAt({ kind: "inverse", initial: 0.05, k: 0.01 })];
  assert.deepEqual([steady.escape.share, steady.spread[0], steady.at.at(-1)], [0, 0, 3000]);
  assert.ok(decaying.spread.at(-1) < steady.spread.at(-1) / 3);
});

test("the variance of a batch's gradient falls as theory says, and vanishes only with all the rows", async () => {
  const { data } = line.problem;
  const rows = await Promise.all(
    data.x.map((x, row) => evaluate({ ...line.problem, data: { x: [x], y: [data.y[row]] } }, [1, 2])),
  );
  const full = (await evaluate(line.problem, [1, 2])).gradient;
  const single = rows.reduce((sum, { gradient: [w, b] }) => sum + (w - full[0]) ** 2 + (b - full[1]) ** 2, 0) / 100;
  const sizes = [1, 10, 50, 100];
  for (const [order, reduction] of [
    ["shuffle", "mean"],
    ["replacement", "mean"],
    ["shuffle", "sum"],
  ]) {
    const scene = only(
      line,
      { method: "gd", lr: 0.1, batch: { size: 5, order } },
      { problem: { ...line.problem, reduction } },
    );
    const { measured, predicted } = await gradientVariance(scene, { point: [1, 2], sizes, draws: 20_000 });
    const expected = sizes.map(
      (size) => (reduction === "sum" ? 1e4 : 1) * (single / size) * (order === "shuffle" ? (100 - size) / 99 : 1),
    );
    assertClose(predicted, expected, 1e-10);
    expected.forEach((value, index) => assert.ok(Math.abs(measured[index] - value) <= 0.05 * value + 1e-18));
  }
});
