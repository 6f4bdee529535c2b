import assert from "node:assert/strict";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { cloud, findStepSize, run, tune } from "descent-lab";
import { fragmentOf } from "../../web/share/link.ts";
import { assertClose, preset } from "../library/support.mjs";
import { assertAccessible, courseWith, numbersIn, openSite } from "./harness.mjs";

const [bowl, himmelblau, sharp, line] = await Promise.all(["bowl", "himmelblau", "sharp", "line"].map(preset));
const showing = (scene, view, more) => ({ ...scene, ...more, view: { ...scene.view, ...view } });
const mapped = showing(himmelblau, { show: ["basins"] });
/** Minutes of work. */
const endless = showing(
  himmelblau,
  { show: ["basins"] },
  { steps: 100_000, tolerance: 0, runs: [{ method: "bfgs", lr: 1e-5 }] },
);

const figureOf = (scene) =>
  `<script src="lab/descent-lab.js"></script><descent-lab scene="${fragmentOf(scene)}"></descent-lab>`;
const folder = courseWith({
  "basins.html": figureOf(mapped),
  "sandboxed.html": `<iframe title="Figure" src="lab/embed.html${fragmentOf(mapped)}" width="500" height="700" sandbox="allow-scripts"></iframe>`,
  "forbidden.html": `<meta http-equiv="Content-Security-Policy" content="worker-src 'none'">${figureOf(mapped)}`,
  "below.html": `${"<p>Notes</p>".repeat(100)}${figureOf(showing(himmelblau, { show: ["basins", "sweep", "finder"] }))}`,
});
const site = await openSite([], folder);
after(() => site.close());

const small = { viewport: { width: 520, height: 760 } };
/** Waits for a stretch of quiet, since a key that gains a row makes a frame's map shrink and begin again. */
const settle = (tab) =>
  tab.figure.evaluate(async (figure) => {
    const deadline = performance.now() + 30_000;
    for (let quietFrames = 0; quietFrames < 10;) {
      if (performance.now() > deadline) throw new Error("The views never come to rest.");
      await new Promise(requestAnimationFrame);
      quietFrames = figure.shadowRoot.querySelector("progress") ? 0 : quietFrames + 1;
    }
  });
const wordsOf = (tab, key) =>
  tab.scope.locator(`[data-view="${key}"] descent-lab-plot`).first().getAttribute("aria-label");

async function playground(scene, options = { viewport: { width: 1000, height: 700 } }) {
  const tab = await site.visit("course/lab/playground.html", options);
  await tab.setScene(scene);
  return tab;
}

/** The size of the basin map, and a digest of its pixels. */
const basinImage = (tab) =>
  tab.scope.locator(".map descent-lab-plot").evaluate((plot) => {
    const { source, box } = plot.layers[0].at(-1).shapes.find(({ kind }) => kind === "image");
    return {
      width: source.width,
      shown: Math.round(box.width),
      digest: source.data.reduce((sum, byte) => (Math.imul(sum, 31) + byte) | 0),
    };
  });

test("basins reach the screen's resolution, alike in workers from a server, a file or a sandbox, and in slices with none", async () => {
  const file = pathToFileURL(join(folder, "course/basins.html")).href;
  const images = [];
  for (const [path, frame, worker] of [
    ["course/basins.html", undefined, /descent-lab-extras\.js$/],
    [file, undefined, /^blob:/],
    ["course/forbidden.html"],
    ["course/sandboxed.html", "iframe", /^blob:/],
  ]) {
    const tab = await site.visit(path, { ...small, frame, bypassCSP: Boolean(frame) });
    await settle(tab);
    const image = await basinImage(tab);
    assert.equal(image.width, image.shown);
    if (!frame) images.push(image);
    assert.equal((await wordsOf(tab, "basins")).match(/\d+% to the minimum at/g).length, 4);
    const workers = tab.page.workers().map((each) => each.url());
    assert.equal(
      workers.length,
      worker ? Math.min(16, await tab.page.evaluate(() => navigator.hardwareConcurrency)) : 0,
      path,
    );
    for (const address of workers) assert.match(address, worker);
    // The browser itself reports each refusal.
    if (!worker) assert.ok(tab.complaints.splice(0).every((complaint) => /worker-src/.test(complaint)));
    await tab.close();
  }
  assert.deepEqual(images.slice(1), [images[0], images[0]]);
});

test("long work shows its progress, and is dropped when the scene changes or the view is switched off", async () => {
  const tab = await playground(endless);
  await tab.page.getByRole("progressbar", { name: "Mapping the basins" }).waitFor();
  await tab.setScene(showing(bowl, { show: ["basins"] }));
  await settle(tab);
  assert.match(await wordsOf(tab, "basins"), /100% to the minimum at \(2\.49, 0\.0256\)/);
  await tab.setScene(endless);
  await tab.button("Basins").click();
  const [worker] = tab.page.workers();
  const reports = await worker.evaluate(async () => {
    let count = 0;
    self.postMessage = () => count++;
    await new Promise((resolve) => setTimeout(resolve, 400));
    return count;
  });
  assert.equal(reports, 0);
  await tab.close();
});

test("off screen a figure is idle, yet printing finds every view drawn; on screen it finishes", async () => {
  const tab = await site.visit("course/below.html", small);
  const state = (figure) => [
    figure.shadowRoot.querySelector("[data-view=basins] .note").textContent,
    figure.shadowRoot.querySelector("progress").value,
  ];
  await tab.page.waitForTimeout(300);
  const before = await tab.figure.evaluate(state);
  await tab.page.waitForTimeout(400);
  assert.deepEqual(await tab.figure.evaluate(state), before);
  const drawn = await tab.figure.evaluate(async (figure) => {
    dispatchEvent(new Event("beforeprint"));
    // Only what runs before the browser's next task is printed.
    for (let turn = 0; turn < 50; turn++) await Promise.resolve();
    const views = ["basins", "sweep", "finder"].filter((key) =>
      figure.shadowRoot.querySelector(`[data-view=${key}] canvas`),
    );
    dispatchEvent(new Event("afterprint"));
    return views;
  });
  assert.deepEqual(drawn, ["basins", "sweep", "finder"]);
  await tab.figure.scrollIntoViewIfNeeded();
  await settle(tab);
  const image = await basinImage(tab);
  assert.equal(image.width, image.shown);
  await tab.close();
});

test("a click on the hyperparameter map loads that cell's run, arrow keys move it, and the map stands still", async () => {
  const tab = await playground(showing(bowl, { show: ["sweep"] }));
  await settle(tab);
  const labels = (await tab.shapes(".sweep")).map(({ text }) => text);
  assert.ok(labels.includes("stability limit") && labels.includes("optimum"));
  const plot = tab.page.locator(".sweep descent-lab-plot");
  await plot.evaluate((element) => (window.before = element.layers[0]));
  await plot.hover({ position: { x: 150, y: 140 } });
  const [lr, beta, steps] = numbersIn(await tab.text(".pointed"));
  const { x, y } = await plot.boundingBox();
  await tab.page.mouse.down();
  // The run has gained a slider for β, which pushes the map down under the pointer.
  await tab.page.mouse.move(x + 150, y + 140);
  await tab.page.mouse.up();
  const scene = await tab.scene();
  assert.deepEqual([scene.runs[0].method, scene.runs[0].lr, scene.runs[0].beta], ["momentum", lr, beta]);
  assert.equal((await run(scene)).runs[0].lr.length, steps);
  await tab.page.keyboard.press("ArrowUp");
  await tab.page.keyboard.press("ArrowLeft");
  const moved = await tab.scene();
  assert.ok(moved.runs[0].lr < lr && moved.runs[0].beta > beta && moved.view.step === undefined);
  assert.ok(await plot.evaluate((element) => element.layers[0] === window.before));
  await tab.close();
});

test("the map's axes can be chosen, refuse a bad range, and give way when the run lacks them", async () => {
  const tab = await playground(showing(line, { show: ["sweep"] }, { steps: 30 }));
  await tab.choose("Setting on the vertical axis", "batch.size");
  await tab.field("Horizontal axis, to").fill("0,5");
  await tab.choose("Colour of the map", "loss");
  await tab.field("Horizontal axis, from").fill("2");
  assert.match(await tab.text("[data-view=sweep] .fault"), /must be below/);
  const { sweep } = (await tab.scene()).view;
  assert.deepEqual([sweep.x.to, sweep.y.key, sweep.color], [0.5, "batch.size", "loss"]);
  await tab.setScene(showing(bowl, { show: ["sweep"], sweep }));
  await settle(tab);
  assert.match(await wordsOf(tab, "sweep"), /final loss, by step size η and momentum β/);
  await tab.close();
});

test("the finder's best can be taken, and tuning all is one edit", async () => {
  const scene = { ...bowl, runs: [{ method: "gd", lr: 0.01 }, { method: "nag", lr: 0.01 }, { method: "bfgs" }] };
  const tab = await playground(showing(scene, { show: ["finder"] }));
  const { best } = await findStepSize(scene);
  await tab.button(`Use η = ${best.lr}`).click();
  const before = await tab.scene();
  assert.equal(before.runs[0].lr, best.lr);
  await tab.button("Tune all").click();
  await tab.page.getByText(/Tuned for 1,000 steps.*BFGS/).waitFor();
  assert.deepEqual((await tab.scene()).runs, (await tune(before)).scene.runs);
  await tab.button("Undo").click();
  assert.deepEqual((await tab.scene()).runs, before.runs);
  await tab.close();
});

test("the cloud follows the cursor to any step, and puts bands on the chart while it is on", async () => {
  const scene = showing(sharp, { show: ["cloud", "chart"], seeds: 150, step: 777 });
  const tab = await playground(scene);
  await tab.page.getByText("Median loss at step 777").waitFor();
  const expected = await cloud(scene, { run: 1, seeds: 150, at: [777] });
  assertClose(numbersIn(await tab.text("[data-view=cloud] dd")), expected.bands.median, 1e-3);
  assert.match(await tab.text("[data-view=cloud]"), new RegExp(`${Math.round(100 * expected.escape.share)}% escape`));
  assert.ok(
    (await tab.shapes()).some(({ kind, points }) => kind === "marks" && points.length > 270 && points.length <= 300),
  );
  const bandCount = async () => (await tab.shapes("[data-view=chart]")).filter(({ kind }) => kind === "area").length;
  assert.equal(await bandCount(), 2);
  await tab.button("Noise cloud").click();
  assert.equal(await bandCount(), 0);
  await tab.close();
});

test("on a phone, in either theme, the views fit and axe finds nothing", async () => {
  for (const colorScheme of ["light", "dark"]) {
    const scene = showing(
      sharp,
      { show: ["basins", "sweep", "finder", "cloud", "variance"], seeds: 50, run: 1 },
      { steps: 20 },
    );
    const tab = await playground(scene, { viewport: { width: 360, height: 740 }, colorScheme });
    await settle(tab);
    assert.equal(await tab.page.locator(".panel descent-lab-plot").count(), 5);
    assert.equal(await tab.page.evaluate(() => document.documentElement.scrollWidth), 360);
    await assertAccessible(tab);
    await tab.close();
  }
});
