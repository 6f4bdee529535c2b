import assert from "node:assert/strict";
import { cpSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import axe from "axe-core";
import { chromium } from "playwright-core";
import { serve } from "../../web/cli/serve.ts";
import { scratchFolder } from "../library/support.mjs";

export const quiet = [
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
  "--no-first-run",
  "--disable-quic",
];

export const phone = { viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true };

/** The built site under its strict Content-Security-Policy, and a browser to visit it with. */
export async function openSite(args = [], folder = "dist/site") {
  const { server, url } = await serve(folder);
  const browser = await chromium.launch({ executablePath: process.env.CHROMIUM, args: [...quiet, ...args] });
  return {
    url,
    browser,
    visit: (path = "playground.html", options = {}) => visit(browser, new URL(path, url).href, options),
    async close() {
      await browser.close();
      server.close();
    },
  };
}

/** A page with a figure on it, or in its `frame`. Closing it fails on any error, warning or request to another host. */
async function visit(browser, address, { frame, ...options }) {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 }, ...options });
  const complaints = [];
  page.setDefaultTimeout(10_000);
  page.on("pageerror", (error) => complaints.push(error.stack));
  page.on("console", (message) => {
    const isAboutSoftwareGl = /GL Driver Message|software WebGL/.test(message.text());
    if (["error", "warning"].includes(message.type()) && !isAboutSoftwareGl) complaints.push(message.text());
  });
  page.on(
    "request",
    (request) => ["", new URL(address).host].includes(new URL(request.url()).host) || complaints.push(request.url()),
  );
  await page.goto(address);
  const scope = frame ? page.frameLocator(frame) : page;
  const figure = scope.locator("descent-lab").first();
  await figure.evaluate((element) => element.ready);

  const button = (name) => scope.getByRole("button", { name, exact: true });
  const field = (name) => scope.getByRole("textbox", { name, exact: true });
  const panel = (key) => page.locator(`[data-view="${key}"]`);
  return {
    page,
    scope,
    complaints,
    figure,
    button,
    field,
    panel,
    scene: () => figure.evaluate((element) => element.scene),
    setScene: (scene) => figure.evaluate((element, value) => ((element.scene = value), element.ready), scene),
    choose: (name, value) => scope.getByRole("combobox", { name }).selectOption(value),
    text: async (selector) => (await scope.locator(selector).first().innerText()).replace(/\s+/g, " ").trim(),
    /** Everything that a plot draws, with its points as plain arrays. */
    shapes: (within = ".map") =>
      scope
        .locator(`${within} descent-lab-plot`)
        .first()
        .evaluate((plot) => {
          const flatten = (shape) =>
            shape.kind === "clip"
              ? shape.shapes.flatMap(flatten)
              : { ...shape, source: undefined, points: Array.from(shape.points ?? []) };
          return plot.layers.flat().flatMap(flatten);
        }),
    async drag(locator, dx, dy) {
      const { x, y, width, height } = await locator.boundingBox();
      await page.mouse.move(x + width / 2, y + height / 2);
      await page.mouse.down();
      await page.mouse.move(x + width / 2 + dx, y + height / 2 + dy, { steps: 4 });
      await page.mouse.up();
    },
    async close() {
      await page.close();
      assert.deepEqual(complaints, []);
    },
  };
}

/** The numbers in some text, as the page prints them. */
export const numbersIn = (text) => (text.replaceAll("−", "-").match(/-?\d+\.?\d*(e-?\d+)?/g) ?? []).map(Number);

/** A course's folder: the site under `course/lab/`, and beside it a page with each of these bodies. */
export function courseWith(pages) {
  const folder = scratchFolder();
  cpSync("dist/site", join(folder, "course/lab"), { recursive: true });
  const head =
    '<!doctype html><html lang="en"><title>Notes</title><link rel="icon" href="lab/icon.svg"><meta name="viewport" content="width=device-width">';
  for (const [name, body] of Object.entries(pages))
    writeFileSync(join(folder, "course", name), name.endsWith(".html") ? head + body : body);
  return folder;
}

/** Whether each of a figure's canvases has something on it. For `evaluate`. */
export const isPainted = (figure) => {
  const canvases = [...figure.shadowRoot.querySelectorAll("canvas")];
  const hasInk = (canvas) => canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data.some(Boolean);
  return canvases.length > 0 && canvases.every(hasInk);
};

export async function assertAccessible({ page }) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => globalThis.axe.run({ preload: false, resultTypes: ["violations"] }));
  assert.deepEqual(
    violations.map(({ id, nodes }) => `${id}: ${nodes[0].html.slice(0, 200)}`),
    [],
  );
}
