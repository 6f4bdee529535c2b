import assert from "node:assert/strict";
import { after, test } from "node:test";
import { fragmentOf } from "../../web/share/link.ts";
import { assertClose, preset } from "../library/support.mjs";
import { courseWith, openSite, phone } from "./harness.mjs";

const bowl = await preset("bowl");
const figure = (attributes = "", scene = bowl) =>
  `<descent-lab scene="${fragmentOf(scene)}" ${attributes}></descent-lab>`;
const head = '<link rel="stylesheet" href="notes.css"><script src="lab/descent-lab.js"></script>';
const spacer = '<p class="spacer">Notes</p>';
const long = {
  ...bowl,
  steps: 5e6,
  tolerance: 0,
  runs: [
    { method: "gd", lr: { kind: "exact" } },
    { method: "adam", lr: 0.1 },
  ],
};
const site = await openSite(
  [],
  courseWith({
    "notes.css": `.flex { display: flex } .grid { display: grid; grid-template-columns: 1fr 1fr } .spacer { height: 3000px } .slide { width: 1000px; transform-origin: 0 0 }
      .loud, .loud * { font: italic 30px/3 serif !important; color: red; letter-spacing: 4px; text-transform: uppercase; text-align: center; white-space: pre; direction: rtl }`,
    "notes.html": `${head}<div class="slide">${figure()}</div><button class="icon">Mine</button>${spacer}`,
    "boxes.html": `${head}<table><tr><td>${figure()}<td>Words</table><div class="flex"><div>${figure()}</div><p>Words</div><div class="grid"><div>${figure()}</div><div>${figure()}</div></div>`,
    "phone.html": head + figure() + spacer,
    "below.html": head + spacer + figure('autoplay step="3"') + spacer,
    "long.html": head + spacer + figure("", long),
    "bare.html": head + figure('show="" controls="" step="2" theme="dark" caption="Two steps" alt="A zigzag"'),
  }),
);
after(() => site.close());

test("the author picks the views, controls, step, words and theme, and can change them", async () => {
  const tab = await site.visit("course/bare.html");
  assert.equal(await tab.page.locator("descent-lab").locator("button, input, select, .panel").count(), 0);
  assert.equal(await tab.page.getByRole("img").getAttribute("aria-label"), "A zigzag");
  assert.equal(await tab.text(".caption"), "Two steps");
  assert.equal(await tab.page.locator(".figure").evaluate((root) => getComputedStyle(root).colorScheme), "dark");
  const before = await tab.scene();
  assert.equal(before.view.step, 2);
  await tab.drag(tab.page.locator(".map"), 50, 50);
  assert.deepEqual(await tab.scene(), before);

  await tab.figure.evaluate((element) => {
    element.removeAttribute("caption");
    element.setAttribute("controls", "all.beta runs[0].lr steps");
    return element.ready;
  });
  await tab.field("momentum").fill("0.5");
  assert.deepEqual(
    (await tab.scene()).runs.map(({ beta }) => beta),
    [undefined, 0.5, 0.5],
  );
  assert.deepEqual([await tab.page.getByRole("slider").count(), await tab.page.locator(".caption").count()], [3, 0]);
  await tab.close();
});

test("a script reads, sets and steps a figure, and hears each change once", async () => {
  const tab = await site.visit("course/notes.html");
  const seen = await tab.figure.evaluate(async (element) => {
    const seen = [];
    element.addEventListener("change", () =>
      seen.push([element.step, element.state.playing, element.state.runs[0].theta]),
    );
    for (const act of [
      () => (element.step = 1),
      () => element.step++,
      () => (element.step = 2),
      () => element.play(),
      () => element.pause(),
      () => (element.scene = { ...element.scene, start: [0, 0], view: { step: 0 } }),
    ]) {
      act();
      await element.updateComplete;
    }
    return seen;
  });
  assert.deepEqual(
    seen.map(([step, playing]) => [step, playing]),
    [
      [1, false],
      [2, false],
      [2, true],
      [2, false],
      [0, false],
    ],
  );
  assertClose([seen[0][2], seen[1][2], seen[4][2]].flat(), [-1.98, 1.21, -1.32125, -0.4237, 0, 0]);
  await tab.close();
});

test("the page's styles do not reach in, nor the figure's out", async () => {
  const tab = await site.visit("course/notes.html");
  const before = await tab.figure.screenshot();
  await tab.page.evaluate(() => document.querySelector(".slide").classList.add("loud"));
  assert.ok(before.equals(await tab.figure.screenshot()));
  assert.deepEqual(
    await tab.page.evaluate(() => [document.styleSheets.length, document.adoptedStyleSheets.length]),
    [1, 0],
  );
  await tab.close();
});

test("in a table, a flex box or a grid, a figure neither collapses nor overflows", async () => {
  const tab = await site.visit("course/boxes.html", { viewport: { width: 700, height: 900 } });
  const widths = await tab.page.locator("descent-lab").evaluateAll((all) => all.map((each) => each.offsetWidth));
  assert.ok(
    widths.every((width) => width > 300),
    widths.join(),
  );
  assert.equal(await tab.page.evaluate(() => document.documentElement.scrollWidth), 700);
  await tab.close();
});

test("the wheel scrolls the page, and the address and Back are left alone", async () => {
  const tab = await site.visit("course/notes.html#section");
  const entries = await tab.page.evaluate(() => history.length);
  await tab.drag(tab.page.locator(".handle"), 40, -40);
  const before = await tab.scene();
  await tab.page.locator(".map").hover();
  await tab.page.mouse.wheel(0, 200);
  await tab.page.waitForFunction(() => scrollY === 200);
  await tab.page.waitForTimeout(400);
  assert.deepEqual(
    [await tab.scene(), await tab.page.evaluate(() => [location.hash, history.length])],
    [before, ["#section", entries]],
  );
  await tab.close();
});

test("a finger on the map or the chart scrolls the page, and changes nothing", async () => {
  const tab = await site.visit("course/phone.html", phone);
  const [before, session] = [await tab.scene(), await tab.page.context().newCDPSession(tab.page)];
  for (const part of [".map", ".chart"]) {
    const { x, y, width, height } = await tab.page.locator(part).boundingBox();
    const top = await tab.page.evaluate(() => scrollY);
    const touch = (type, up) =>
      session.send("Input.dispatchTouchEvent", {
        type,
        touchPoints: up === undefined ? [] : [{ x: x + 0.7 * width, y: y + height / 2 - up }],
      });
    await touch("touchStart", 0);
    for (const up of [5, 20, 50, 80]) await touch("touchMove", up);
    await tab.page.waitForTimeout(150);
    await touch("touchEnd");
    await tab.page.waitForFunction((was) => scrollY > was + 30, top);
  }
  assert.deepEqual(await tab.scene(), before);
  await tab.close();
});

test("a clicker's keys reach the slides after any click, and keys that a tabbed-to control uses do not", async () => {
  const tab = await site.visit("course/notes.html");
  await tab.page.evaluate(() => {
    globalThis.keys = [];
    addEventListener("keydown", (event) => {
      globalThis.keys.push(event.defaultPrevented ? "taken" : event.key);
      event.preventDefault();
    });
  });
  const clicker = ["PageDown", "PageUp", "ArrowRight", "ArrowLeft", " ", "b", "."];
  const heard = () => tab.page.evaluate(() => globalThis.keys.splice(0));
  for (const control of [
    tab.button("Step forward"),
    tab.page.getByRole("slider"),
    tab.page.locator(".handle"),
    tab.page.locator(".map"),
  ]) {
    await control.click();
    const before = await tab.scene();
    for (const key of clicker) await tab.page.keyboard.press(key);
    assert.deepEqual([await heard(), await tab.scene()], [clicker, before]);
  }
  await tab.page.locator(".handle").focus();
  for (const key of ["ArrowRight", "PageDown"]) await tab.page.keyboard.press(key);
  assert.deepEqual(await heard(), ["PageDown"]);
  assert.ok((await tab.scene()).start[0] > bowl.start[0]);
  await tab.close();
});

test("under CSS scaling a drag lands where it does unscaled, and the picture stays sharp", async () => {
  const tab = await site.visit("course/notes.html");
  const starts = [];
  for (const [property, scale] of [
    ["scale", 1],
    ["scale", 0.5],
    ["scale", 1.5],
    ["zoom", 1.25],
  ]) {
    await tab.page
      .locator(".slide")
      .evaluate((slide, style) => Object.assign(slide.style, { scale: "", zoom: "" }, style), { [property]: scale });
    await tab.setScene(bowl);
    await tab.page.evaluate(() => dispatchEvent(new Event("resize")));
    await tab.page.waitForFunction(() => {
      const canvas = document.querySelector("descent-lab").shadowRoot.querySelector("canvas");
      return canvas.width >= canvas.getBoundingClientRect().width - 2;
    });
    await tab.drag(tab.page.locator(".handle"), 160 * scale, -80 * scale);
    starts.push((await tab.scene()).start);
  }
  for (const start of starts) assertClose(start, starts[0], 0.03);
  assert.ok(starts[0][0] > bowl.start[0] + 1);
  await tab.close();
});

/** How many frames and timers the page asks for in a while. */
const activity = (page) =>
  page.evaluate(async () => {
    const real = { requestAnimationFrame, setTimeout };
    const pause = (milliseconds) => new Promise((resolve) => real.setTimeout.call(window, resolve, milliseconds));
    let count = 0;
    await pause(400);
    for (const name of Object.keys(real)) window[name] = (...parts) => (count++, real[name].apply(window, parts));
    await pause(300);
    Object.assign(window, real);
    return count;
  });

test("autoplay waits for the reader, rests off screen, and respects a wish for less motion", async () => {
  const tab = await site.visit("course/below.html");
  const step = () => tab.figure.evaluate((element) => element.step);
  assert.deepEqual([await activity(tab.page), await step()], [0, 3]);
  await tab.figure.scrollIntoViewIfNeeded();
  await tab.page.waitForFunction(() => document.querySelector("descent-lab").step > 3);
  await tab.page.evaluate(() => scrollTo(0, 0));
  assert.equal(await activity(tab.page), 0);
  const rested = await step();
  assert.ok(rested < 30);
  await tab.figure.scrollIntoViewIfNeeded();
  await tab.page.waitForFunction((from) => document.querySelector("descent-lab").step > from, rested);
  await tab.close();

  const calm = await site.visit("course/below.html", { reducedMotion: "reduce" });
  await calm.figure.scrollIntoViewIfNeeded();
  assert.deepEqual([await activity(calm.page), await calm.figure.evaluate((element) => element.step)], [0, 3]);
  await calm.close();
});

test("a long run waits while its figure is off screen", async () => {
  const tab = await site.visit("course/long.html");
  assert.equal(await activity(tab.page), 0);
  const { lastStep, runs } = await tab.figure.evaluate((element) => element.state);
  assert.equal(runs[1].status, "running");
  await tab.figure.scrollIntoViewIfNeeded();
  await tab.page.waitForFunction((from) => document.querySelector("descent-lab").state.lastStep > 2 * from, lastStep);
  await tab.close();
});
