import assert from "node:assert/strict";
import { resolve } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { catalogue, evaluate, run } from "descent-lab";
import { assertClose, pointAt } from "../library/support.mjs";
import { numbersIn, openSite } from "./harness.mjs";

const site = await openSite();
after(() => site.close());

const rosenbrock = "(1-x)^2 + 100(y-x^2)^2";

for (const [where, path] of [
  ["over http", "playground.html"],
  ["from a file", pathToFileURL(resolve("dist/site/playground.html")).href],
]) {
  test(`${where}: the textbook bowl step by step, then a typed Rosenbrock race`, async () => {
    const tab = await site.visit(path);
    await tab.choose("Preset", { label: "Textbook bowl" });
    await tab.button("Step forward").click();
    assert.match(await tab.text(".position"), /θ₁ = \(−1\.98, 1\.21\)/);
    await tab.button("Step forward").click();
    assert.match(await tab.text(".position"), /θ₂ = \(−1\.32125, −0\.4237\)/);
    assert.match(await tab.text(".iterates"), /0 −3 −1 40 1 −1\.98 1\.21 /);
    assert.match(await tab.text(".run"), /Reached a minimum in 90 steps/);

    await tab.field("Formula").fill("");
    await tab.field("Formula").pressSequentially(rosenbrock);
    const scene = await tab.scene();
    assert.deepEqual([scene.problem.formula, scene.start, scene.runs.length], [rosenbrock, [-3, -1], 3]);
    for (const { loss } of (await run(scene)).runs) assert.ok(loss.at(-1) < loss[0] / 1000);
    await tab.button("Play").click();
    await tab.page.waitForFunction(() => document.querySelector("descent-lab").scene.view.step > 4);
    await tab.button("Pause").click();
    const { step } = (await tab.scene()).view;
    assertClose(numbersIn(await tab.text(".position .point")), pointAt((await run(scene)).runs[0], step), 1e-5);
    await tab.close();
  });
}

test("typing a formula and dragging the start show the library's numbers", async () => {
  const tab = await site.visit();
  await tab.field("Formula").fill("x² + a·y² + sin(xy)");
  await tab.field("a").fill("2,5");
  await tab.field("step size").fill("5e-2");
  await tab.drag(tab.page.getByRole("button", { name: /^Start, at/ }), 120, 90);
  const scene = await tab.scene();
  assert.deepEqual([scene.problem.constants, scene.runs[0].lr], [{ a: 2.5 }, 0.05]);
  const [dx, dy] = [scene.start[0] + 1.2, scene.start[1] - 1];
  assert.ok(dx > 0.3 && Math.abs(dx / dy + 120 / 90) < 0.02, `the start moved by ${dx}, ${dy}`);

  const [result] = (await run(scene)).runs;
  await tab.page.getByRole("checkbox", { name: "all digits" }).check();
  assert.deepEqual(numbersIn(await tab.text(".iterates tbody tr:nth-child(4)")), [
    3,
    ...pointAt(result, 3),
    result.loss[3],
  ]);
  assert.match(await tab.text(".run"), new RegExp(`Reached a minimum in ${result.lr.length} steps`));
  await tab.close();
});

test("a half-typed formula keeps the picture, and marks the fault", async () => {
  const tab = await site.visit();
  const before = await tab.scene();
  await tab.field("Formula").fill("x^2 + foo(y) <b>");
  assert.equal(await tab.text(".fault mark"), "foo");
  assert.deepEqual(await tab.scene(), before);
  await tab.field("Formula").fill("x^2");
  assert.equal(await tab.page.locator(".fault").count(), 0);
  await tab.close();
});

test("settings that the user chose are never changed for them, and others can be put back", async () => {
  const tab = await site.visit();
  await tab.choose("Preset", "bowl");
  const original = (await tab.scene()).runs;
  await tab.field("step size").fill("0.08");
  await tab.field("Formula").fill(rosenbrock);
  const { runs } = await tab.scene();
  assert.ok(runs[0].lr === 0.08 && runs[1].lr < 0.01);
  await tab.button("Put them back").click();
  assert.deepEqual((await tab.scene()).runs.slice(1), original.slice(1));
  await tab.close();
});

test("a field refuses what is out of range or ambiguous, and keeps the value in force", async () => {
  const tab = await site.visit();
  const { lr } = (await tab.scene()).runs[0];
  for (const [typed, says] of [
    ["−3", /above 0/],
    ["1,000", /1\.000 or 1000/],
    ["fast", /Type a number/],
  ]) {
    await tab.field("step size").fill(typed);
    assert.match(await tab.text(".fault"), says);
    assert.equal((await tab.scene()).runs[0].lr, lr);
  }
  await tab.field("start x").fill("−0,5");
  assert.equal((await tab.scene()).start[0], -0.5);
  await tab.close();
});

test("leaving a refused number puts back the earlier one", async () => {
  const tab = await site.visit();
  const { lr } = (await tab.scene()).runs[0];
  await tab.field("step size").fill("");
  await tab.field("step size").pressSequentially("1/x");
  await tab.page.keyboard.press("Tab");
  assert.equal((await tab.scene()).runs[0].lr, lr);
  await tab.field("step size").fill("1/400");
  assert.equal((await tab.scene()).runs[0].lr, 0.0025);
  await tab.close();
});

test("a typed function whose minimum is out of view is solved and shown, and an undefined start can be moved", async () => {
  const tab = await site.visit();
  await tab.field("Formula").fill("(x - 10)^2 + (y - 20)^2");
  const scene = await tab.scene();
  assert.ok((await run(scene)).runs.every((result) => result.endsAt === "minimum") && scene.view.window[3] > 20);
  await tab.choose("Preset", "rosenbrock");
  await tab.field("Formula").fill("x - log(x) + y^2");
  await tab.button("Move the start").first().click();
  assert.ok((await tab.scene()).start[0] > 0);
  await tab.close();
});

test("switching method keeps a run's schedule and batch, and switching back restores its settings", async () => {
  const tab = await site.visit();
  await tab.choose("Preset", "line");
  await tab.button("Select Gradient descent, B = 20").click();
  await tab.choose("How the step size is set", "cosine");
  await tab.field("first value").fill("0.0123");
  const original = (await tab.scene()).runs[1];
  await tab.choose(/^Method of/, "adam");
  const { lr, batch } = (await tab.scene()).runs[1];
  assert.deepEqual([lr.kind, lr.period, batch], ["cosine", original.lr.period, original.batch]);
  await tab.choose(/^Method of/, "lm");
  await tab.choose(/^Method of/, "gd");
  assert.deepEqual((await tab.scene()).runs[1], original);
  await tab.close();
});

test("one variable is a curve with its tangent", async () => {
  const tab = await site.visit();
  await tab.choose("Preset", "quartic");
  await tab.button("Go to the start").click();
  const { gradient } = await evaluate((await tab.scene()).problem, [-6]);
  assert.ok((await tab.shapes()).some((shape) => shape.text === `slope −${-gradient[0]}`));
  await tab.close();
});

test("every method, schedule, search and batch can be chosen, and nothing meaningless is offered", async () => {
  const { methods, schedules, searches } = await catalogue();
  const tab = await site.visit();
  const offered = (name) =>
    tab.page
      .getByRole("combobox", { name })
      .locator("option")
      .evaluateAll((all) => all.map((option) => option.value));
  assert.ok(!(await offered(/^Method of/)).includes("lm"));
  assert.equal(await tab.page.getByRole("checkbox", { name: "in batches" }).count(), 0);

  await tab.choose("Preset", "line");
  await tab.page.getByRole("checkbox", { name: "in batches" }).check();
  for (const { key, takesSearch, stepSize } of methods) {
    await tab.choose(/^Method of/, key);
    const [first] = (await tab.scene()).runs;
    assert.deepEqual([first.method, "batch" in first], [key, stepSize !== "own"]);
    const kinds =
      stepSize === "own"
        ? []
        : ["constant", ...[...schedules, ...(takesSearch ? searches : [])].map((rule) => rule.key)];
    assert.deepEqual(await offered("How the step size is set"), kinds);
  }
  for (const [method, name, key, rules] of [
    ["gd", "step size", "lr", [...schedules, ...searches]],
    ["nag", "momentum", "beta", schedules],
  ]) {
    await tab.choose(/^Method of/, method);
    for (const rule of [...rules, { key: "constant" }]) {
      await tab.choose(`How the ${name} is set`, rule.key);
      assert.equal((await tab.scene()).runs[0][key].kind ?? "constant", rule.key);
    }
  }
  await tab.close();
});

test("runs can be added and removed, and a label stays text", async () => {
  const tab = await site.visit();
  await tab.button("Add a run").click();
  await tab.choose(/^Method of/, "gd");
  await tab.field("step size").fill("0.0007");
  await tab.button("Remove Momentum").click();
  assert.deepEqual(
    (await tab.scene()).runs.map(({ method }) => method),
    ["gd", "nag", "gd"],
  );
  assert.ok((await tab.shapes()).some((shape) => shape.text === "Gradient descent, η = 0.0007"));
  await tab.page.getByText("More settings").click();
  await tab.field("label").fill("</script><b>x");
  assert.match(await tab.text('[data-view="table"] .row'), /<\/script><b>x/);
  await tab.close();
});

test("contours stay within half a pixel of their level through pans and zooms", async () => {
  const tab = await site.visit("playground.html", { deviceScaleFactor: 2 });
  const functions = [
    [rosenbrock, (x, y) => (1 - x) ** 2 + 100 * (y - x * x) ** 2],
    ["|x - 0.1| + 2|x + y|", (x, y) => Math.abs(x - 0.1) + 2 * Math.abs(x + y)],
    ["sin(5x)cos(7y) + x/3", (x, y) => Math.sin(5 * x) * Math.cos(7 * y) + x / 3],
    ["x^2 - y^2 + x y", (x, y) => x * x - y * y + x * y],
    ["1/(x - y)", (x, y) => 1 / (x - y)],
  ];
  const plot = tab.page.locator(".map descent-lab-plot");
  for (const [index, [text, f]] of functions.entries()) {
    await tab.field("Formula").fill(text);
    const before = (await tab.scene()).view.window;
    await tab.drag(plot, 17, -23);
    await tab.page.mouse.wheel(0, index % 2 ? -120 : 120);
    // Once the gesture has ended, the picture must become as sharp as the screen.
    await tab.page.waitForTimeout(500);
    await tab.page.waitForFunction(
      (element) => element.firstChild.width === 2 * element.clientWidth,
      await plot.elementHandle(),
    );
    const { window } = (await tab.scene()).view;
    assert.notEqual(window[1] - window[0], before[1] - before[0]);

    const shapes = await tab.shapes();
    const { points } = shapes.findLast((shape, at) => shapes[at - 1]?.kind === "image");
    const box = await plot.evaluate((element) => element.layers[0][0].box);
    const unit = Math.max((window[1] - window[0]) / box.width, (window[3] - window[2]) / box.height);
    const valueAt = (px, py) =>
      f(
        (window[0] + window[1]) / 2 + (px - box.left - box.width / 2) * unit,
        (window[2] + window[3]) / 2 - (py - box.top - box.height / 2) * unit,
      );
    // A line is within half a pixel of a level if that level is met within half a pixel of each of its points.
    let [low, high, lines] = [-Infinity, Infinity, 0];
    for (let at = 0; at < points.length; at += 2) {
      const [x, y, nextX = NaN, nextY] = points.slice(at, at + 4);
      if (Number.isNaN(x)) [low, high, lines] = [-Infinity, Infinity, lines + 1];
      for (const [px, py] of [
        [x, y],
        [(x + nextX) / 2, (y + nextY) / 2],
      ].filter(([value]) => !Number.isNaN(value))) {
        const round = Array.from({ length: 33 }, (_, k) =>
          valueAt(px + (k && 0.5 * Math.cos(k / 5)), py + (k && 0.5 * Math.sin(k / 5))),
        );
        [low, high] = [Math.max(low, Math.min(...round)), Math.min(high, Math.max(...round))];
        assert.ok(low <= high, `${text} strays at ${px}, ${py}`);
      }
    }
    assert.ok(lines > 8);
  }
  await tab.close();
});

test("hovering reads out the point, the value and the gradient", async () => {
  const tab = await site.visit();
  await tab.page.locator(".map descent-lab-plot").hover({ position: { x: 300, y: 500 } });
  const [x, y, ...shown] = numbersIn(await tab.text(".readout"));
  const { value, gradient } = await evaluate((await tab.scene()).problem, [x, y]);
  assertClose(shown, [value, ...gradient], 5e-3);
  await tab.close();
});

test("a diverging run is clipped with an arrow, and the view stays", async () => {
  const tab = await site.visit();
  const { window } = (await tab.scene()).view;
  await tab.field("step size").fill("0.01");
  assert.deepEqual((await tab.scene()).view.window, window);
  const own = (await tab.shapes()).filter((shape) => shape.color === "#d1530a");
  assert.ok(own.some((shape) => shape.kind === "area"));
  assert.ok(own.every((shape) => shape.points.every((value) => !(Math.abs(value) > 1500))));
  await tab.close();
});

test("a very long run is worked in slices, and its full loss is thinned when the data is large", async () => {
  const tab = await site.visit();
  const x = Array.from({ length: 20_000 }, (_, row) => Math.sin(row));
  const problem = {
    kind: "fit",
    model: "w x + b",
    parameters: ["w", "b"],
    data: { x, y: x.map((value, row) => 2 * value + Math.cos(3 * row)) },
  };
  await tab.setScene({
    version: 1,
    problem,
    start: [0, 1],
    steps: 400_000,
    runs: [{ method: "gd", lr: 0.01, batch: { size: 8 } }],
  });
  await tab.page.getByText("Not settled after 400").first().waitFor();
  assert.match(await tab.text('[data-view="chart"] .note'), /once in 4,000 steps/);
  await tab.close();
});
