import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { fragmentOf, readScene } from "../../web/share/link.ts";
import { preset } from "../library/support.mjs";
import { openSite } from "./harness.mjs";

const site = await openSite();
after(() => site.close());
const bowl = await preset("bowl");

const reload = async (tab) => {
  await tab.page.reload();
  await tab.figure.evaluate((figure) => figure.ready);
};

test("links and files of format 1 open whole in the playground", async () => {
  const links = JSON.parse(readFileSync("tests/fixtures/format-1/links.json", "utf8"));
  for (const [name, { link }] of Object.entries(links)) {
    const path = `tests/fixtures/format-1/${name}.json`;
    const saved = JSON.parse(readFileSync(path, "utf8"));
    const tab = await site.visit(`playground.html${new URL(link).hash}`, { reducedMotion: "reduce" });
    const { window } = (await tab.scene()).view;
    const expected = { ...saved, view: { window, ...saved.view } };
    assert.deepEqual(await tab.scene(), expected);
    await tab.choose("Preset", "ackley");
    const [chooser] = await Promise.all([
      tab.page.waitForEvent("filechooser"),
      tab.button("Open a scene or data file").click(),
    ]);
    await chooser.setFiles(path);
    await tab.page.waitForFunction((steps) => document.querySelector("descent-lab").scene.steps === steps, saved.steps);
    assert.deepEqual(await tab.scene(), expected);
    await tab.close();
  }
});

test("the address follows the scene without adding to Back, and a reload loses nothing, however soon", async () => {
  const tab = await site.visit();
  const entries = await tab.page.evaluate(() => history.length);
  await tab.choose("Preset", "line");
  await tab.button("3-D").click();
  await tab.field("turn").fill("-70");
  await tab.button("Step forward").click();
  await tab.button("Dark theme").click();
  await tab.page.waitForFunction(() => location.hash === document.querySelector("descent-lab").fragment);
  assert.deepEqual(readScene(tab.page.url()), await tab.scene());

  await tab.figure.evaluate((figure) => {
    figure.scene = { ...figure.scene, seed: 99 };
    setTimeout(() => location.reload());
  });
  const before = { ...readScene(tab.page.url()), seed: 99 };
  await tab.page.waitForEvent("load");
  await tab.figure.evaluate((figure) => figure.ready);
  assert.deepEqual(await tab.scene(), before);
  assert.equal(await tab.button("Dark theme").getAttribute("aria-pressed"), "true");
  assert.equal(await tab.page.evaluate(() => history.length), entries);
  await tab.close();
});

test("a scene too large for a link says so, and still survives a reload", async () => {
  const tab = await site.visit();
  const x = Array.from({ length: 40_000 }, (_, row) => Math.sin(row));
  const problem = { kind: "fit", model: "w x", parameters: ["w"], data: { x, y: x.map(Math.exp) } };
  await tab.setScene({ version: 1, problem, start: [0], steps: 2, runs: [{ method: "gd", lr: 0.1 }] });
  await tab.button("Share").click();
  assert.match(await tab.text("dialog[open]"), /too large for a link.*Scene file/);
  await tab.page.waitForFunction(() => history.state?.scene);
  await reload(tab);
  assert.equal(
    await tab.figure.evaluate((figure) => JSON.stringify(figure.scene.problem.data)),
    JSON.stringify(problem.data),
  );
  await tab.close();
});

test("a damaged link, a refused scene and a wrong file each say why, over a playground that works", async () => {
  const cut = fragmentOf(bowl).slice(0, -12);
  const tab = await site.visit(`playground.html${cut}`);
  assert.match(await tab.text(".trouble"), /damaged or was cut short/);
  await tab.page.waitForTimeout(500);
  assert.ok(tab.page.url().endsWith(cut));
  await tab.button("Dismiss").click();

  await tab.page.goto(`${site.url}playground.html${fragmentOf({ ...bowl, steps: -1 })}`);
  assert.match(await tab.text(".trouble"), /^steps: Must be/);
  await tab.page.reload();
  await tab.button("Share").waitFor();
  assert.match(await tab.text(".trouble"), /^steps: Must be/);

  const before = await tab.scene();
  await tab.page.evaluate(() => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File(["x,y\n1,2"], "scene.json"));
    dispatchEvent(new DragEvent("drop", { dataTransfer }));
  });
  await tab.page.getByText("not valid JSON").waitFor();
  assert.deepEqual(await tab.scene(), before);
  await tab.close();
});

test("a link to the site's front page goes on to the playground", async () => {
  const page = await site.browser.newPage();
  await page.goto(site.url + fragmentOf(bowl));
  await page.getByText("Reached a minimum in 90 steps").first().waitFor();
  assert.match(page.url(), /playground\.html#scene/);
  await page.close();
});
