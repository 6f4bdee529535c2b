import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { promisify } from "node:util";
import { decode } from "fast-png";
import { fragmentOf } from "../../web/share/link.ts";
import { preset, reader } from "../library/support.mjs";
import { courseWith, isPainted, openSite, quiet } from "../browser/harness.mjs";

const count = 200;
const scenes = await Promise.all(["bowl", "himmelblau", "neuron", "rosenbrock"].map(preset));
const figures = Array.from(
  { length: count },
  (_, index) =>
    `<descent-lab theme="dark" caption="Figure ${index + 1}." scene="${fragmentOf(scenes[index % 4])}"></descent-lab>`,
);
const script = '<script src="lab/descent-lab.js"></script>';
const folder = courseWith({ "book.html": script + figures.join(""), "one.html": script + script + figures[0] });
const site = await openSite(["--js-flags=--expose-gc"], folder);
after(() => site.close());

test("200 figures share one wasm instance, and removing them frees their memory", async () => {
  const page = await site.browser.newPage();
  await page.addInitScript(() => {
    globalThis.memories = [];
    WebAssembly.Instance = new Proxy(WebAssembly.Instance, {
      construct(Real, parts) {
        const instance = new Real(...parts);
        // A compiled formula is an instance too, but it works in its engine's memory and exports none.
        globalThis.memories.push(
          ...Object.values(instance.exports).filter((each) => each instanceof WebAssembly.Memory),
        );
        return instance;
      },
    });
  });
  await page.goto(`${site.url}course/one.html`);
  const fill = (markup) =>
    page.evaluate(async (html) => {
      document.body.innerHTML = html;
      const all = [...document.querySelectorAll("descent-lab")];
      await Promise.all(all.map((figure) => figure.ready));
      globalThis.watched = all.map((figure) => new WeakRef(figure));
      return globalThis.memories.map((memory) => memory.buffer.byteLength);
    }, markup);
  const sizes = await fill(figures.join(""));
  assert.equal(sizes.length, 1);
  assert.equal(await page.evaluate(`[...document.querySelectorAll("descent-lab")].filter(${isPainted}).length`), count);

  await page.evaluate(() => document.body.replaceChildren());
  await page.waitForFunction(
    () => (globalThis.gc(), globalThis.watched.filter((figure) => figure.deref()).length <= 1),
    null,
    { polling: 300 },
  );
  // The same figures fit in the heap that the first ones gave back.
  assert.deepEqual(await fill(figures.join("")), sizes);
  await page.close();
});

test("a headless browser prints every one of 200 figures, on white, without scrolling", async () => {
  const pdf = join(folder, "book.pdf");
  const asRoot = process.getuid?.() === 0 ? ["--no-sandbox"] : [];
  const flags = ["--headless", "--disable-gpu", `--user-data-dir=${join(folder, "profile")}`, `--print-to-pdf=${pdf}`];
  await promisify(execFile)(process.env.CHROMIUM, [...quiet, ...asRoot, ...flags, `${site.url}course/book.html`]);
  const pages = reader("pdftotext", pdf, "-").split("\f").slice(0, -1);
  assert.equal(pages.join("").match(/Figure \d+\./g).length, count);

  reader("pdftoppm", "-r", "40", "-png", pdf, join(folder, "page"));
  const files = readdirSync(folder)
    .filter((name) => name.startsWith("page"))
    .sort();
  files.forEach((name, index) => {
    const { data } = decode(readFileSync(join(folder, name)));
    const pixels = (isWanted) => data.filter((red, at) => at % 3 === 0 && isWanted(red, data[at + 2])).length;
    const [ground, path] = [
      pixels((red, blue) => red > 150 && blue > red + 12),
      pixels((red, blue) => red > blue + 60),
    ];
    const printed = pages[index].match(/Figure \d+\./g).length;
    assert.ok(
      ground > 2500 * printed && path > 40 * printed,
      `${name}: ${ground} pixels of ground and ${path} of a path`,
    );
  });
});

test("runs differ in dash and marker, and so can be told apart in grey", async () => {
  const tab = await site.visit("course/one.html");
  const shapes = await tab.shapes();
  const dashes = shapes.filter(({ kind, width }) => kind === "line" && width === 2).map(({ dash }) => dash.join());
  const markers = shapes.filter(({ kind, radius }) => kind === "marks" && radius === 4.5).map(({ marker }) => marker);
  assert.deepEqual([new Set(dashes).size, new Set(markers).size], [3, 3]);
  await tab.close();
});
