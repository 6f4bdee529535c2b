import assert from "node:assert/strict";
import { after, test } from "node:test";
import { run } from "descent-lab";
import { preset } from "../library/support.mjs";
import { assertAccessible, openSite, phone } from "./harness.mjs";

const site = await openSite();
after(() => site.close());

const sharpPhone = { ...phone, deviceScaleFactor: 2 };
const line = await preset("line");
const everyPanel = [
  "chart",
  "table",
  "scoreboard",
  "step",
  "line",
  "direction",
  "curvature",
  "memory",
  "data",
  "batch-contours",
  "arrows",
];
const busyRun = { method: "adam", lr: { kind: "cosine", initial: 0.1, min: 0.01, period: 90 }, batch: { size: 9 } };
const busy = { ...line, runs: [busyRun, { method: "gd", lr: 3 }], view: { ...line.view, step: 3, show: everyPanel } };

const openEverything = (tab) =>
  tab.page.locator("details").evaluateAll((all) => all.forEach((details) => (details.open = true)));

test("undo and redo take a whole drag as one change", async () => {
  const tab = await site.visit();
  const first = await tab.scene();
  await tab.drag(tab.page.getByRole("button", { name: /^Start, at/ }), 90, 40);
  const dragged = await tab.scene();
  await tab.choose("Preset", "beale");
  await tab.button("Undo").click();
  assert.deepEqual(await tab.scene(), dragged);
  await tab.page.keyboard.press("Control+z");
  assert.deepEqual(await tab.scene(), first);
  await tab.page.keyboard.press("Control+Shift+z");
  assert.deepEqual(await tab.scene(), dragged);
  await tab.close();
});

test("a change of step size from here on keeps the path so far", async () => {
  const tab = await site.visit();
  await tab.choose("Preset", "bowl");
  const [before] = (await run(await tab.scene())).runs;
  await tab.button("Go to step 3").click();
  await tab.page.getByRole("checkbox", { name: "from here on" }).check();
  await tab.field("step size").fill("0.02");
  await tab.button("Go to step 5").click();
  await tab.field("step size").fill("0.05");
  const scene = await tab.scene();
  assert.deepEqual(scene.runs[0].lr, {
    kind: "piecewise",
    at: [3, 5],
    values: [0.085, 0.02, 0.05],
    per: "step",
    warmup: 0,
  });
  assert.deepEqual((await run(scene)).runs[0].theta.slice(0, 8), before.theta.slice(0, 8));
  await tab.close();
});

test("trouble is explained in the case's numbers, and one click mends it", async () => {
  const tab = await site.visit();
  const [bowl, saddle, neuron] = await Promise.all(["bowl", "saddle", "neuron"].map(preset));
  const cases = [
    [{ ...bowl, runs: [{ method: "gd", lr: 0.5 }] }, /Diverged.*curvature is 20\.06.*under 0\.0997/],
    [
      { ...bowl, runs: [{ method: "gd", lr: { kind: "exponential", initial: 0.085, k: 0.1 } }] },
      /Stalled.*decayed to .*slope is still/,
    ],
    [{ ...saddle, start: [-2, 0], runs: [{ method: "gd", lr: 0.1 }] }, /saddle.*curves down \(−1\) along \(0, 1\)/],
    [{ ...saddle, start: [-2, 0.1], runs: [{ method: "newton", hessian: "raw" }] }, /saddle/],
    [{ ...neuron, start: [-40, -40], runs: [{ method: "gd", lr: 1 }] }, /flat ground.*slope is only/],
  ];
  for (const [scene, explanation] of cases) {
    await tab.setScene(scene);
    assert.match(await tab.text(".outcome"), explanation);
    await tab.page.locator(".remedy").click();
    const [[old], [mended]] = [(await run(scene)).runs, (await run(await tab.scene())).runs];
    assert.ok(
      mended.loss.at(-1) < Math.min(...old.loss) && (await tab.page.locator(".troubled").count()) === 0,
      String(explanation),
    );
  }
  await tab.close();
});

test("the keyboard alone steps, plays, selects, moves the start and works sliders", async () => {
  const tab = await site.visit();
  const { keyboard } = tab.page;
  for (const key of ["Home", "ArrowRight", "ArrowRight", "ArrowRight", "ArrowLeft", "2"]) await keyboard.press(key);
  assert.match(await tab.page.locator(".stage [role=status]").textContent(), /^Momentum, step 2: at \(.*with loss/);
  await keyboard.press("Space");
  await tab.button("Pause").waitFor();
  await keyboard.press("Space");
  await tab.button("Play").waitFor();

  const tabTo = async (label) => {
    for (let presses = 0; presses < 80; presses++) {
      await keyboard.press("Tab");
      if (
        await tab.figure.evaluate(
          (figure, wanted) => figure.shadowRoot.activeElement?.ariaLabel?.startsWith(wanted),
          label,
        )
      )
        return;
    }
    assert.fail(`Tab never reaches ${label}`);
  };
  const before = await tab.scene();
  await tabTo("Start, at");
  for (const key of ["ArrowRight", "Shift+ArrowUp", "Alt+ArrowUp"]) await keyboard.press(key);
  await tabTo("momentum slider");
  await keyboard.press("ArrowLeft");
  const { start, runs, view } = await tab.scene();
  assert.ok(start[0] > before.start[0] && start[1] > before.start[1] && view.window[2] > before.view.window[2]);
  assert.ok(runs[1].beta < before.runs[1].beta && view.step === before.view.step);
  await tab.close();
});

test("projector mode enlarges lines and type, and dragging still lands where it should", async () => {
  const tab = await site.visit();
  const scale = () =>
    tab.page
      .locator(".map canvas")
      .first()
      .evaluate((canvas) => canvas.getContext("2d").getTransform().a);
  const type = () =>
    tab.page.locator(".position").evaluate((element) => parseFloat(getComputedStyle(element).fontSize));
  const small = await type();
  await tab.button("Projector mode").click();
  await tab.page.waitForTimeout(100);
  assert.ok((await scale()) > 1.45 && (await type()) > 1.25 * small);
  const handle = tab.page.getByRole("button", { name: /^Start, at/ });
  const { x } = await handle.boundingBox();
  await tab.drag(handle, 100, 0);
  assert.ok(Math.abs((await handle.boundingBox()).x - x - 100) < 2);
  await tab.close();
});

test("playback follows the speed, and with reduced motion it does not glide", async () => {
  const watch = async (options, speed) => {
    const tab = await site.visit("playground.html", options);
    await tab.choose("Playback speed", speed);
    await tab.button("Play").click();
    const seen = await tab.figure.evaluate(async (figure) => {
      const frames = [];
      while (frames.length < 25) {
        await new Promise(requestAnimationFrame);
        const head = figure.shadowRoot
          .querySelector(".map descent-lab-plot")
          .layers[1][0].shapes.findLast((shape) => shape.radius === 4.5);
        frames.push([figure.scene.view.step ?? Infinity, String(head.points)]);
      }
      return [0, 1].map((part) => new Set(frames.map((frame) => frame[part])).size);
    });
    await tab.close();
    return seen;
  };
  const [slowSteps, glidingPlaces] = await watch({}, "0.25");
  const [fastSteps, places] = await watch({ reducedMotion: "reduce" }, "2");
  assert.ok(glidingPlaces > slowSteps && places <= fastSteps);
});

test("a phone can pinch, tap, drag and change a sign, and never scrolls sideways", async () => {
  const tab = await site.visit("playground.html", sharpPhone);
  const session = await tab.page.context().newCDPSession(tab.page);
  const swipe = async (...frames) => {
    for (const [index, points] of frames.entries()) {
      await session.send("Input.dispatchTouchEvent", {
        type: index ? "touchMove" : "touchStart",
        touchPoints: points.map(([x, y], id) => ({ x, y, id })),
      });
    }
    await session.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  };
  const width = async () => (await tab.scene()).view.window[1] - (await tab.scene()).view.window[0];
  const before = await width();
  const { x, y, width: side } = await tab.page.getByRole("button", { name: /^Start, at/ }).boundingBox();
  await swipe(...[0, 20, 40].map((dx) => [[x + side / 2 + dx, y + side / 2]]));
  assert.ok((await tab.scene()).start[0] > -1);
  await swipe(
    [
      [170, 90],
      [230, 90],
    ],
    [
      [150, 90],
      [250, 90],
    ],
    [
      [140, 90],
      [260, 90],
    ],
  );
  assert.ok(Math.abs((await width()) / before - 0.5) < 0.01);
  await tab.page.touchscreen.tap(250, 100);
  assert.match(await tab.text(".readout"), /∇J/);
  await tab.button("Change the sign of start y").tap();
  assert.ok((await tab.scene()).start[1] < 0);

  await tab.setScene(busy);
  await openEverything(tab);
  assert.equal(await tab.page.evaluate(() => document.documentElement.scrollWidth), 360);
  await tab.close();
});

for (const colorScheme of ["light", "dark"]) {
  test(`axe finds nothing in the ${colorScheme} theme`, async () => {
    for (const [path, options] of [
      ["playground.html", {}],
      ["playground.html", sharpPhone],
      ["index.html", {}],
    ]) {
      const tab = await site.visit(path, { ...options, colorScheme });
      await assertAccessible(tab);
      await tab.setScene(busy);
      await openEverything(tab);
      await assertAccessible(tab);
      await tab.setScene({ ...line, view: { show: ["surface"] } });
      if (path !== "index.html") await tab.field("Model").fill("w x + (");
      await assertAccessible(tab);
      await tab.close();
    }
  });
}
