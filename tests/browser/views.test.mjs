import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { after, test } from "node:test";
import { catalogue, evaluate, run } from "descent-lab";
import { assertClose, pointAt, preset } from "../library/support.mjs";
import { numbersIn, openSite } from "./harness.mjs";

const site = await openSite();
after(() => site.close());

/** The playground on a preset, stopped at a step, with a view switched on as a user would. */
async function showing(key, view, change = {}, step = 2) {
  const tab = await site.visit();
  const base = await preset(key);
  await tab.setScene({ ...base, ...change, view: { ...base.view, step, show: [] } });
  await tab.button(view).click();
  const scene = await tab.scene();
  const [result] = (await run(scene)).runs;
  return { tab, scene, result, here: await evaluate(scene.problem, pointAt(result, step)) };
}

const labelsOn = async (tab, within) => (await tab.shapes(within)).flatMap((shape) => shape.text ?? []);
const dot = (a, b) => a[0] * b[0] + a[1] * b[1];

test("the step: Nesterov's working, look-ahead, descent test and arrows", async () => {
  const { tab, scene, result, here } = await showing("bowl", "The step", {
    runs: [{ method: "nag", lr: 0.04, beta: 0.8 }],
  });
  const [before, from, to] = [1, 2, 3].map((step) => pointAt(result, step));
  const ahead = from.map((value, axis) => value + 0.8 * (value - before[axis]));
  const resultOf = async (line) =>
    numbersIn(
      await tab.page
        .locator(`.working li:nth-child(${line}) math:last-child mtd`)
        .evaluateAll((cells) => cells.map((cell) => cell.textContent).join(" ")),
    ).slice(-2);
  assertClose(await resultOf(1), ahead, 1e-5);
  assertClose(await resultOf(2), (await evaluate(scene.problem, ahead)).gradient, 1e-5);
  assertClose(await resultOf(4), to, 1e-5);
  const s = to.map((value, axis) => (value - from[axis]) / 0.04);
  const angle = (Math.acos(-dot(s, here.gradient) / Math.hypot(...s) / Math.hypot(...here.gradient)) * 180) / Math.PI;
  assertClose(numbersIn(await tab.text(".descent-test")), [...s, ...here.gradient, dot(s, here.gradient), angle], 3e-3);

  const labels = await labelsOn(tab);
  for (const name of ["momentum", "gradient step", "step", "look-ahead", "−∇J"]) assert.ok(labels.includes(name), name);
  const tips = (await tab.shapes()).filter((shape) => shape.kind === "area").map((head) => head.points.slice(0, 2));
  assertClose(tips.at(-1), tips.at(-3), 1e-9);
  await tab.close();
});

test("the step: each coordinate's step size, the quadratic model and the fan of batches", async () => {
  const { tab, scene, here } = await showing("line", "The step", { runs: [{ method: "adagrad", lr: 0.5 }] }, 0);
  const rates = (await labelsOn(tab)).filter((label) => label.startsWith("η for")).flatMap(numbersIn);
  assertClose(
    rates.map((rate) => 0.5 / rate),
    here.gradient.map(Math.abs),
    5e-3,
  );
  await tab.setScene({ ...scene, runs: [{ method: "newton" }] });
  assert.ok((await labelsOn(tab)).includes("quadratic model"));
  assertClose(
    numbersIn(
      await tab.page
        .locator(".working li:nth-child(2) mtable")
        .first()
        .evaluate((table) => [...table.querySelectorAll("mtd")].map((cell) => cell.textContent).join(" ")),
    ),
    here.hessian,
    1e-5,
  );
  await tab.setScene({ ...scene, runs: [{ method: "gd", lr: 0.1, batch: { size: 5 } }] });
  assert.ok((await labelsOn(tab)).includes("−∇J of all rows"));
  assert.ok((await tab.shapes()).some((shape) => shape.kind === "marks" && shape.points.length === 64));
  await tab.close();
});

test("your direction: the descent test follows the angle, typed or dragged", async () => {
  const { tab, here } = await showing("bowl", "Your direction");
  const check = async () => {
    const angle = (Number(await tab.field("angle in degrees").inputValue()) * Math.PI) / 180;
    const slope = dot([Math.cos(angle), Math.sin(angle)], here.gradient);
    const text = await tab.text(".descent-test");
    assertClose(numbersIn(text)[4], slope, 1e-3);
    assert.match(text, slope < 0 ? /downhill/ : /uphill/);
    return slope;
  };
  await tab.field("angle in degrees").fill("40");
  assert.ok((await check()) < 0);
  await tab.drag(tab.page.getByRole("button", { name: /^Direction s/ }), -130, 110);
  assert.ok((await check()) > 0);
  await tab.close();
});

test("along the line: each trial in order, the Armijo line, the interval and the choice", async () => {
  const { tab, scene, result, here } = await showing("exponentials", "Along the line");
  const from = pointAt(result, 2);
  const trials = (await tab.page.locator(".trials tbody tr").allInnerTexts()).map(numbersIn);
  for (const [number, alpha, value] of trials) {
    assertClose(alpha, 0.7 ** (number - 1), 1e-5);
    assertClose(
      value,
      (
        await evaluate(
          scene.problem,
          from.map((x, axis) => x - alpha * here.gradient[axis]),
        )
      ).value,
      1e-4,
    );
  }
  assertClose(numbersIn(await tab.text(".choice")), [result.lr[2], result.loss[2], result.loss[3]], 1e-5);
  const shapes = await tab.shapes('[data-view="line"]');
  const [choice, interval] = [
    shapes.find((shape) => shape.radius === 5.5),
    shapes.find((shape) => shape.kind === "area"),
  ];
  const edge = ((interval.points[2] - interval.points[0]) / (choice.points[0] - interval.points[0])) * result.lr[2];
  assert.ok(edge >= result.lr[2] && edge < result.lr[2] / 0.7 && shapes.some((shape) => shape.text === "Armijo line"));
  await tab.close();
});

test("curvature: eigenvalues, κ, the limit on the slider, and predicted against measured rate", async () => {
  const { tab, here } = await showing("bowl", "Curvature");
  const [a, b, , d] = here.hessian;
  const [low, high] = [-1, 1].map((sign) => (a + d) / 2 + sign * Math.hypot((a - d) / 2, b));
  const facts = (await tab.page.locator(".facts dd").allInnerTexts()).map(numbersIn);
  assertClose(
    [0, 2, 4, 5, 6].flatMap((index) => facts[index]),
    [low, high, high / low, Math.sqrt(high / low), 2 / high],
    1e-5,
  );
  assertClose([a * facts[1][0] + b * facts[1][1]], [low * facts[1][0]], 1e-3);
  assert.equal(await tab.text(".mark"), "2/λmax = 0.0997");
  const rates = [low, low, high, high].map((curvature) => Math.abs(1 - 0.085 * curvature));
  assertClose(numbersIn(await tab.text(".rates tbody")), rates, 1e-3);
  assert.ok((await labelsOn(tab, '[data-view="curvature"]')).includes("z₂"));
  await tab.close();
});

test("memory: past gradients are weighted by powers of β", async () => {
  const { tab } = await showing("bowl", "Memory", { runs: [{ method: "momentum", lr: 0.01, beta: 0.8 }] }, 5);
  const heights = (await tab.shapes('[data-view="memory"]'))
    .filter((shape) => shape.kind === "area")
    .map(({ points }) => points[5] - points[1]);
  assertClose(
    heights.map((height) => height / heights[0]),
    [0, 1, 2, 3, 4, 5].map((age) => 0.8 ** age),
    1e-9,
  );
  assert.match(await tab.text('[data-view="memory"] .note'), /0\.01, 0\.008, 0\.0064/);
  await tab.close();
});

test("data: the batch is lit, and moving, adding or deleting a point reshapes the landscape", async () => {
  const { tab, scene } = await showing("line", "Data", {
    runs: [{ method: "gd", lr: 0.1, batch: { size: 7, order: "sequential" } }],
  });
  const marks = (await tab.shapes('[data-view="data"]')).filter((shape) => shape.kind === "marks");
  assert.deepEqual(marks[0].points, marks.find((shape) => shape.points.length === 200).points.slice(28, 42));

  const lossShown = async () => numbersIn(await tab.text(".position")).at(-1);
  const agrees = async (rows) => {
    const now = await tab.scene();
    assert.equal(now.problem.data.y.length, rows);
    assertClose(await lossShown(), (await run(now)).runs[0].loss[2], 1e-5);
    return now;
  };
  await tab.drag(tab.page.getByRole("button", { name: /^Row 1\./ }), 0, -60);
  assert.ok((await agrees(100)).problem.data.y[0] > scene.problem.data.y[0] + 1);
  await tab.button("Add a point").click();
  await agrees(101);
  await tab.field("row").fill("2");
  await tab.button("Delete this point").click();
  assert.equal((await agrees(100)).problem.data.x[1], scene.problem.data.x[2]);

  await tab.button("Batch contours").click();
  assert.ok((await labelsOn(tab)).includes("The loss of this step's 7 rows"));
  await tab.close();
});

test("data: a decision boundary parts the classes as the weights do", async () => {
  const { tab, scene, result } = await showing("logistic", "Data", { runs: [{ method: "newton", lr: 0.3 }] });
  const shapes = await tab.shapes('[data-view="data"]');
  const [x0, y0] = shapes.find((shape) => shape.width === 2.4).points;
  const [x1, y1] = shapes.find((shape) => shape.width === 2.4).points.slice(-4);
  const ones = shapes.find((shape) => shape.kind === "marks" && shape.points.length === 60).points;
  const { x1: first, x2: second, y } = scene.problem.data;
  const predicted = y.flatMap((label, row) =>
    label === 1 ? [dot(pointAt(result, 2), [first[row], second[row]]) > 0] : [],
  );
  assert.deepEqual(
    predicted.map((_, at) => (x1 - x0) * (ones[2 * at + 1] - y0) - (y1 - y0) * (ones[2 * at] - x0) < 0),
    predicted,
  );
  await tab.close();
});

test("charts: each quantity, against each axis, and the scoreboard", async () => {
  const runs = [
    {
      method: "momentum",
      lr: { kind: "inverse", initial: 0.1, k: 0.1 },
      beta: { kind: "inverse", initial: 0.9, k: 0.01 },
      batch: { size: 4 },
    },
  ];
  const { tab, scene, result } = await showing("validation", "Chart", { runs, steps: 50 });
  const best = (await run({ ...scene, runs: [{ method: "newton" }] })).runs[0].loss.at(-1);
  const norms = await Promise.all(
    [0, -1].map(async (step) => Math.hypot(...(await evaluate(scene.problem, pointAt(result, step))).gradient)),
  );
  const columns = {
    loss: result.loss,
    gap: result.loss.map((loss) => loss - best),
    validation: result.validationLoss,
    gradient: norms,
    lr: result.lr,
    beta: result.beta,
  };
  for (const [series, values] of Object.entries(columns)) {
    await tab.choose("Quantity on the chart", series);
    const [first, last] = numbersIn(await tab.page.locator(".chart descent-lab-plot").getAttribute("aria-label"));
    assertClose([first / values[0], last / values.at(-1)], [1, 1], 5e-3);
  }
  await tab.choose("Quantity on the chart", "loss");
  for (const [axis, along] of [
    ["epochs", result.epoch],
    ["evaluations", result.cost.rows],
  ]) {
    await tab.choose("Horizontal axis", axis);
    const xs = (await tab.shapes(".chart")).find((shape) => shape.width === 1.6).points.filter((_, at) => at % 2 === 0);
    assertClose(
      xs.map((x) => (x - xs[0]) / (xs.at(-1) - xs[0])),
      along.map((value) => value / along.at(-1)),
      1e-9,
    );
  }
  await tab.button("Scoreboard").click();
  assertClose(
    numbersIn(await tab.text(".scoreboard tbody")),
    [result.loss.at(-1), 50, 50, result.cost.rows.at(-1), 25],
    1e-4,
  );
  await tab.close();
});

test("downhill arrows point against the gradient", async () => {
  const { tab, scene } = await showing("bowl", "Downhill arrows");
  const { window } = scene.view;
  const box = await tab.page.locator(".map descent-lab-plot").evaluate((plot) => plot.layers[0][0].box);
  const unit = (window[1] - window[0]) / box.width;
  const shapes = await tab.shapes();
  const arrows = shapes.flatMap((shape, at) =>
    shape.width === 0.9 && at % 20 < 2 ? [[shape.points, shapes[at + 1].points]] : [],
  );
  assert.ok(arrows.length > 20);
  for (const [[x0, y0], [x1, y1]] of arrows) {
    const point = [window[0] + ((x0 + x1) / 2 - box.left) * unit, (box.top + box.height / 2 - (y0 + y1) / 2) * unit];
    const { gradient } = await evaluate(scene.problem, point);
    assertClose(dot([x1 - x0, y0 - y1], gradient) / Math.hypot(x1 - x0, y1 - y0) / Math.hypot(...gradient), -1, 1e-6);
  }
  await tab.close();
});

test("the surface can be orbited, tilts down onto the map, and shares one WebGL context", async () => {
  const tab = await site.visit("playground.html", { reducedMotion: "reduce" });
  await tab.page.evaluate(() => {
    const { getContext } = HTMLCanvasElement.prototype;
    window.contexts = 0;
    HTMLCanvasElement.prototype.getContext = function (kind) {
      window.contexts += kind.startsWith("webgl");
      return getContext.call(this, kind);
    };
  });
  const heads = async () =>
    (await tab.shapes()).filter((shape) => shape.radius === 4.5).flatMap((shape) => shape.points);
  const onMap = await heads();
  await tab.button("3-D").click();
  const tilted = await heads();
  await tab.drag(tab.page.locator(".surface descent-lab-plot"), 80, 20);
  assert.notDeepEqual(await heads(), tilted);
  await tab.field("turn").fill("0");
  await tab.field("tilt").fill("0");
  assertClose(await heads(), onMap, 1e-6);
  const isPainted = (canvas) =>
    canvas.getContext("2d").getImageData(canvas.width / 2, canvas.height / 2, 1, 1).data[3] === 255;
  assert.ok(await tab.page.locator(".surface canvas").first().evaluate(isPainted));

  await tab.page.evaluate(
    (scene) => Object.assign(document.body.appendChild(document.createElement("descent-lab")), { scene }).ready,
    await tab.scene(),
  );
  assert.equal(await tab.page.locator(".surface").count(), 2);
  assert.equal(await tab.page.evaluate(() => window.contexts), 1);
  await tab.close();
});

test("without WebGL the surface says so, and the map stays", async () => {
  const bare = await openSite(["--disable-3d-apis"]);
  try {
    const tab = await bare.visit();
    await tab.button("3-D").click();
    assert.match(await tab.text('[data-view="surface"]'), /needs WebGL/);
    assert.ok((await labelsOn(tab)).includes("start"));
    await tab.close();
  } finally {
    await bare.close();
  }
});

test("no view knows a method's name", async () => {
  const { methods } = await catalogue();
  const names = new RegExp(
    `["'\`](${methods.map(({ key }) => key).join("|")})["'\`]|\\b(${methods
      .slice(2)
      .map(({ name }) => name)
      .join("|")})\\b`,
  );
  for (const file of readdirSync("web", { recursive: true }).filter((name) => name.endsWith(".ts"))) {
    assert.doesNotMatch(readFileSync(`web/${file}`, "utf8"), names, file);
  }
});
