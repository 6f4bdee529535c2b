import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { describe, test } from "node:test";
import { evaluate, run } from "descent-lab";

/** Relative to each expected number, or to `floor` where that is larger. */
function compare(what, actual, expected, within, floor = 1) {
  const got = typeof actual === "number" ? [actual] : Array.from(actual);
  const wanted = [expected].flat(2);
  assert.equal(got.length, wanted.length, `the length of ${what}`);
  wanted.forEach((value, index) =>
    assert.ok(
      Math.abs(got[index] - value) <= within * Math.max(floor, Math.abs(value)),
      `${what}[${index}] is ${got[index]}, not ${value}`,
    ),
  );
}

async function check({ scene, problem, point, expect }) {
  const { error, within = 1e-9, floor, steps, end, status, endsAt, ...columns } = expect;
  if (error) return assert.rejects(run(scene), { message: new RegExp(error, "i") });
  const result = point ? await evaluate(problem, point) : (await run(scene)).runs[0];
  for (const [name, numbers] of Object.entries(columns)) compare(name, result[name], numbers, within);
  if (point) return;
  if (status) assert.equal(result.status, status);
  if (endsAt) assert.equal(result.endsAt, endsAt);
  if (steps !== undefined) assert.equal(result.lr.length, steps);
  if (end) compare("end", result.theta.slice(-end.length), end, within, floor);
  assert.ok([...result.theta, ...result.loss, ...result.lr].every(Number.isFinite));
}

const casesIn = (file) => JSON.parse(readFileSync(`tests/reference/${file}.json`, "utf8"));

for (const file of ["formulas", "descent", "methods", "nist"]) {
  describe(`the reference cases in ${file}.json`, () => {
    for (const each of casesIn(file)) test(each.name, () => check(each));
  });
}

describe("NIST's problems with BFGS", () => {
  for (const each of casesIn("nist"))
    test(each.name, () => check({ ...each, scene: { ...each.scene, runs: [{ method: "bfgs" }] } }));
});
