import assert from "node:assert/strict";
import { after, test } from "node:test";
import { openSite } from "../browser/harness.mjs";

const site = await openSite(["--js-flags=--expose-gc", "--enable-precise-memory-info"]);
after(() => site.close());

/** Runs in the page: so many seeded interactions with whatever controls are there. */
async function interact(figure, { seed, count }) {
  const root = figure.shadowRoot;
  const random = () => (seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0) / 2 ** 32;
  const oneOf = (list) => list[Math.floor(random() * list.length)];
  const all = (selector) => [...root.querySelectorAll(selector)];
  const tell = (element, type) => element?.dispatchEvent(new Event(type, { bubbles: true }));
  const set = (element, value, type) => element && ((element.value = value), tell(element, type));
  const numbers = ["0", "1", "3", "-2", "0,5", "1e-3", "17", "1e300", "1e-300", "", "x", "0.99", "2, 3"];
  const formulas = [
    "x^2",
    "sin(x)cos(y)",
    "log(x y)",
    "1/(x - y)",
    "a x^2 + b y^4",
    "x1 x2 + x3^2 + x4^4",
    "(",
    "5",
    "w x + b",
  ];
  const rules = ["theta = theta - lr sign(g)", "m = beta m + g; theta -= lr m/norm(m)", "theta = 1/0", "theta ="];
  // These would leave the page, or save a file.
  const isAllowed = (button) =>
    !button.matches(".downloads *, .copyable *, .source *, .open") && !/Save a scene/.test(button.textContent);
  const pointer = (type, plot) => {
    const { left, top, width, height } = plot.getBoundingClientRect();
    const at = {
      clientX: left + random() * width,
      clientY: top + random() * height,
      deltaY: 400 * (random() - 0.5),
      buttons: 1,
    };
    plot.dispatchEvent(new (type === "wheel" ? WheelEvent : PointerEvent)(type, at));
  };
  const click = () => oneOf(all("button, summary, input[type=checkbox]").filter(isAllowed)).click();
  const acts = [
    click,
    click,
    click,
    () => ((menu) => set(menu, oneOf(menu.options).value, "change"))(oneOf(all("select"))),
    () =>
      ((slider) => set(slider, Number(slider.min) + random() * (slider.max - slider.min), "input"))(
        oneOf(all("input[type=range]")),
      ),
    () => ((field) => (set(field, oneOf(numbers), "input"), tell(field, "blur")))(oneOf(all("input[type=text]"))),
    () =>
      ((area) => set(area, oneOf(area?.matches(".rule") ? rules : formulas), "input"))(oneOf(all("textarea.formula"))),
    () => set(root.querySelector(".source textarea"), "x,y\n1,2\n2,4.5\n3,5\n4,9", "change"),
    () => pointer(oneOf(["wheel", "pointermove"]), oneOf(all("descent-lab-plot"))),
    () =>
      oneOf(all(".handle"))?.dispatchEvent(
        new KeyboardEvent("keydown", { key: oneOf(["ArrowUp", "ArrowLeft"]), shiftKey: true }),
      ),
    () =>
      dispatchEvent(
        new KeyboardEvent("keydown", { key: oneOf([..." f12z", "ArrowRight", "Home"]), ctrlKey: random() < 0.3 }),
      ),
  ];
  for (let done = 0; done < count; done++) {
    oneOf(acts)();
    await figure.updateComplete;
    await new Promise((resolve) => setTimeout(resolve));
    if (random() < 0.1) for (const dialog of all("dialog[open]")) dialog.close();
  }
}

/** With the same small scene on show, so that only what has leaked can differ. */
async function memoryAtRest(figure, scene) {
  for (let copy = 0; copy < 201; copy++) figure.scene = scene; // Fills the undo history.
  await figure.ready;
  // Buffers and what weak maps hold are freed a collection or two after their owners.
  for (let round = 0; round < 3; round++) {
    await new Promise((resolve) => setTimeout(resolve, 500));
    globalThis.gc();
  }
  return { js: performance.memory.usedJSHeapSize, wasm: (await figure.constructor.engine()).memoryInUse() };
}

test("5,000 random interactions raise no error, and leak no memory", { timeout: 900_000 }, async (t) => {
  const tab = await site.visit("playground.html", { viewport: { width: 900, height: 600 }, reducedMotion: "reduce" });
  const scene = await tab.scene();
  const uses = [];
  for (let seed = 1; seed <= 5; seed++) {
    await tab.figure.evaluate(interact, { seed, count: 1000 });
    assert.deepEqual(tab.complaints, []);
    uses.push(await tab.figure.evaluate(memoryAtRest, scene));
  }
  t.diagnostic(`Bytes in use after each thousand: ${JSON.stringify(uses)}`);
  assert.ok(uses.at(-1).js < uses[0].js + 3e6 && uses.at(-1).wasm < uses[0].wasm + 3e5);
  await tab.close();
});
