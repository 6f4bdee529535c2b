import assert from "node:assert/strict";
import { after, test } from "node:test";
import { catalogue } from "descent-lab";
import { fragmentOf } from "../../web/share/link.ts";
import { extremes } from "../library/extremes.mjs";
import { formula, preset } from "../library/support.mjs";
import { isPainted, openSite } from "./harness.mjs";

const site = await openSite();
after(() => site.close());
const { panels } = await catalogue();
const bowl = await preset("bowl");
const small = { viewport: { width: 800, height: 500 } };

test("every view copes with scenes at the edges of what doubles can hold", async () => {
  const tab = await site.visit("playground.html", small);
  for (const [name, scene] of Object.entries(extremes)) {
    for (const show of [panels.filter((key) => key !== "surface"), ["surface"]]) {
      await tab.setScene({ ...scene, view: { ...scene.view, show, step: 0 } });
      await tab.page.mouse.move(200, 200);
      await tab.page.mouse.wheel(0, -300);
      await tab.figure.evaluate((figure) => ((figure.step = Infinity), figure.updateComplete));
      assert.doesNotMatch(await tab.text(".bench"), /NaN|Infinity/, name);
      assert.deepEqual(tab.complaints, [], name);
    }
  }
  await tab.close();
});

test("a figure of no size, or in a tab that draws no frames, is ready, and is drawn once it can be", async () => {
  const tab = await site.visit(`embed.html${fragmentOf(bowl)}`, small);
  for (const style of ["display: none", "width: 0; height: 0; overflow: hidden", ""]) {
    await tab.page.evaluate(
      async ([cssText, scene]) => {
        if (!cssText) window.requestAnimationFrame = () => 0;
        const box = document.body.appendChild(document.createElement("div"));
        box.style.cssText = cssText;
        await Object.assign(box.appendChild(document.createElement("descent-lab")), { scene }).ready;
        box.style.cssText = "";
      },
      [style, { ...bowl, view: { show: ["chart", "step", "curvature", "basins"] } }],
    );
    const shown = await tab.page.locator("descent-lab").last().elementHandle();
    await tab.page.waitForFunction(isPainted, shown, { polling: 50 });
  }
  await tab.close();
});

test("the 3-D view draws on after its WebGL context is lost", async () => {
  const tab = await site.visit("playground.html", { ...small, reducedMotion: "reduce" });
  await tab.page.evaluate(() => {
    const { getContext } = HTMLCanvasElement.prototype;
    HTMLCanvasElement.prototype.getContext = function (kind, ...more) {
      const context = getContext.call(this, kind, ...more);
      return kind === "webgl2" ? (window.lastGl = context) : context;
    };
  });
  await tab.button("3-D").click();
  const covered = () =>
    tab.scope
      .locator(".surface canvas")
      .first()
      .evaluate((canvas) => {
        const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
        return data.filter((value, index) => index % 4 === 3 && value > 0).length / (canvas.width * canvas.height);
      });
  await tab.page.evaluate(() => window.lastGl.getExtension("WEBGL_lose_context").loseContext());
  await tab.field("turn").fill("40");
  assert.ok((await covered()) > 0.15);
  tab.complaints.splice(0, Infinity, ...tab.complaints.filter((text) => !text.includes("CONTEXT_LOST_WEBGL")));
  await tab.close();
});

test("a long run can be stopped, and a step too long to slice is refused, with nothing lost", async () => {
  const tab = await site.visit();
  await tab.setScene({ ...(await preset("spiral")), steps: 100_000, tolerance: 0 });
  await tab.button("Stop").click();
  assert.match(await tab.text(".outcome"), /^Stopped after [\d,]+ steps/);
  const before = await tab.figure.evaluate((figure) => figure.state.lastStep);
  const costly = { ...bowl, problem: formula("x1000^2"), start: Array(1000).fill(1), runs: [{ method: "newton" }] };
  assert.equal(await tab.figure.evaluate((figure, scene) => figure.open(scene), costly), false);
  assert.match(await tab.text(".trouble"), /would hold up the page for about 4 seconds/);
  assert.equal(await tab.figure.evaluate((figure) => figure.state.lastStep), before);
  await tab.close();
});
