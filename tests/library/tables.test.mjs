import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { evaluate, run } from "descent-lab";
import { loadEngine } from "../../wasm/engine.ts";
import { Draft } from "../../web/data/draft.ts";
import { sceneOf } from "../../web/data/plan.ts";
import { readTable } from "../../web/data/table.ts";
import { valuesOf } from "../../web/data/values.ts";
import { assertClose, descentLab, pointAt, scratchFolder } from "./support.mjs";

const engine = await loadEngine();

function read(text, reading = {}) {
  const table = readTable(text);
  const columns = table.columns.filter(({ isNumeric }) => isNumeric);
  const { values, notes } = valuesOf(table, columns, reading);
  return {
    data: Object.fromEntries(columns.map(({ name }, index) => [name, [...values[index]]])),
    notes: notes.join(" "),
  };
}

test("files as people save them give the clean result", () => {
  for (const [text, note = /^$/] of [
    ["x,y\n-1.5,1200\n2,0.25\n"],
    ["\ufeffx;y\r\n-1,5;1.200\r\n\r\n2;0,25\r\n;\r\n"],
    [" X \t Y (cm) \t\n−1,5\t1 200\t\n2\t0,25\t"],
    ['"who, then",x,y\n"a;b\nc","-1.5","1,200"\nd,2,.25'],
    ["sep=;\nLab 3, spring 2026;\nRows;2\n\nx;y\n(1,5);1200 €\n2;2,5E-1"],
    ["# x y\n-1.5e0   1.2e3\n 2.0  0.25"],
    ["x,y\r1.5-,$1200\r'2,25%", /50% is read as 0.5/],
    ["-1.5,1200\n2,0.25"],
    ["A title\n-1.5,1200\n2,0.25"],
    ["x,y\n(m),(s)\n-1.5,1200\n2,0.25", /Row 2 is left out, as units/],
    [
      "id,x,y\na,-1.5,1200\n# oops\nid,x,y\nb,2,0.25\nTotal,0.5,1200.25\nSource: a ruler",
      /3 .*comment.*4 .*header again.*7 .*remark.*6 .*summary/,
    ],
  ]) {
    const { data, notes } = read(text);
    assert.deepEqual(data, { x: [-1.5, 2], y: [1200, 0.25] }, text);
    assert.match(notes, note, text);
  }
});

test("any header becomes a name of its own", () => {
  const { data } = read(",Height (cm),height,Größe,体重,b,exp,2nd try\n0,1,2,3,4,5,6,7");
  assert.deepEqual(Object.keys(data), ["column1", "height", "height2", "groe", "column5", "bcol", "expcol", "ndtry2"]);
  assert.deepEqual(Object.keys(read("1,a,2,3\n4,b,5,6").data), ["x1", "x2", "y"]);
});

test("an ambiguous number, a bad cell or an empty one is refused with its row and column", () => {
  for (const [text, message] of [
    ["x;y\n1;1.234\n2;3", /Row 2, column "y": "1.234" could be 1.234 or 1234/],
    ['x,y\n1,2\n2,"1,234"', /Row 3, column "y": "1,234" could be 1234 or 1.234/],
    ["x;y\n1;1.5\n2;2,5\n3;1,234", /Row 4, column "y".*could be/],
    ["Title\n\nx,y\n1,2\n3,\n5,6", /Row 5, column "y": the cell is empty/],
    ["x,y\n1,NA\n3,4\n5,6", /Row 2, column "y": the cell has no value/],
    ["x,y\nNA,NA\n3,4\n5,6", /Row 2, column "x": the cell has no value/],
    ["1,oops\n3,4\n5,6", /Row 1, column B: "oops" is not a number/],
    ["x,y\n1,2\n3,10²\n5,1e999\n6,7", /Row 3, column "y": "10²" is not a number/],
    ["x,y\n1,2\n3,4,5", /Row 3 has more cells than the 2 of row 1/],
    ['x,y\n1,2\n3,"4', /Row 3: Quoted field/],
    ["x,y\n", /no rows of numbers/],
    ["x\0,\0y\0\n\x001\0", /CSV UTF-8/],
  ])
    assert.throws(() => read(text), message, text);
  assert.deepEqual(read("x;y\n1;1.234", { decimal: "," }).data.y, [1234]);
  assert.deepEqual(read("x,y\n1,2\n3,\n5,6", { skipsEmpty: true }), {
    data: { x: [1, 5], y: [2, 6] },
    notes: "1 row with an empty cell is left out.",
  });
});

test("--data finds a model's columns whatever their spelling, and says what it left out", () => {
  const path = join(scratchFolder(), "data.csv");
  const fitted = (text, problem, ...options) => {
    writeFileSync(path, text);
    const scene = { version: 1, problem, start: [0, 0], steps: 1, runs: [{ method: "newton" }] };
    const { stdout, stderr } = descentLab(["run", "-", "--format", "json", "--data", path, ...options], scene);
    if (stdout) assertClose(JSON.parse(stdout).runs[0].theta.slice(2), [2, 1]);
    return `${Boolean(stdout)} ${stderr}`;
  };
  const line = { kind: "fit", model: "w Height + b", parameters: ["w", "b"], target: "mass" };
  assert.equal(fitted("HEIGHT (cm),age,Mass [kg]\n0,,1\n1,oops,3\n2,4,5", line), "true ");
  assert.equal(fitted("0,1\n1,3", line), "true ");
  assert.equal(fitted("X,Y\n0,1\n1,3", { ...line, model: "wx + b", target: undefined }), "true ");
  assert.match(fitted("height,mass\n0,1\n1,3\n2,", line), /^false .*row 4, column "mass".*--skip-empty/);
  assert.match(
    fitted("height,mass\n0,1\n1,3\n2,", line, "--skip-empty"),
    /^true .*1 row with an empty cell is left out/,
  );
  assert.equal(fitted("height;mass\n0;1\n1.000;2.001", line, "--decimal", "comma"), "true ");
  assert.match(fitted("size,mass\n0,1", line), /^false .*no column "Height". The columns are size, mass/);
  assert.equal(fitted("u,y\n0,1\n1,3", { kind: "network", hidden: [] }), "true ");
});

const rows = Array.from({ length: 200 }, (_, row) => [150 + row / 4, 0.9 * (150 + row / 4) - 80 + Math.sin(7 * row)]);
const heights = () =>
  new Draft(engine, readTable(`id,Height (cm),Weight\n${rows.map((cells, row) => [row + 1, ...cells]).join("\n")}`));

test("standardising shows what it does to κ, and the window and step sizes suit the data either way", async () => {
  for (const standardises of [false, true]) {
    const { plan, kappas } = Object.assign(heights(), { standardises }).outlook;
    const scene = sceneOf(engine, plan);
    assert.equal(scene.problem.model, "w height + b");
    const [a, b, , d] = (await evaluate(scene.problem, [0, 0])).hessian;
    const greatest = (a + d) / 2 + Math.hypot((a - d) / 2, b);
    assertClose(kappas[Number(standardises)], greatest ** 2 / (a * d - b * b), 1e-6);
    assert.ok(kappas[0] > 1e6 && kappas[1] < 1.001);
    const [best, ...runs] = (await run({ ...scene, runs: [{ method: "lm" }, ...scene.runs] })).runs;
    const [[x, y], [left, right, low, high]] = [pointAt(best, -1), scene.view.window];
    assert.ok(
      left < Math.min(0, x) &&
        x < right &&
        low < Math.min(0, y) &&
        Math.max(0, y) < high &&
        right - left < 10 * Math.max(x, standardises * y),
    );
    for (const { loss } of runs) assert.ok(loss.at(-1) < loss[0] / 50);
  }
});

test("a seeded share is held out, and is standardised by the training rows alone", () => {
  const problemOf = (seed) =>
    sceneOf(engine, Object.assign(heights(), { holdOut: 0.25, seed, standardises: true }).outlook.plan).problem;
  const { data, validation } = problemOf(1);
  assert.deepEqual([data.weight.length, validation.weight.length], [150, 50]);
  assert.deepEqual([...data.weight, ...validation.weight].sort(), rows.map(([, weight]) => weight).sort());
  assertClose(
    [1, 2].map((power) => data.height.reduce((sum, value) => sum + value ** power / 150, 0)),
    [0, 1],
  );
  assert.deepEqual(problemOf(1).validation, validation);
  assert.notDeepEqual(problemOf(2).validation.weight, validation.weight);
});

test("two words or two numbers are classes, for the logistic loss", () => {
  for (const [no, yes] of [
    ["No", "yes"],
    [-1, 1],
  ]) {
    const { plan, notes } = new Draft(engine, readTable(`hours,passed\n1,${no}\n2,${yes}\n3,${no}\n4,${yes}\n5,${yes}`))
      .outlook;
    assert.deepEqual([plan.loss, [...plan.data.passed], notes.length], ["logistic", [0, 1, 0, 1, 1], 1]);
  }
});
