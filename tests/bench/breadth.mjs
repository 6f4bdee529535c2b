/** Every feature through the library, the command and the page, on a small scene and on large ones. */
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import * as lab from "descent-lab";
import { fragmentOf } from "../../web/share/link.ts";
import { openSite } from "../browser/harness.mjs";
import { preset, scratchFolder } from "../library/support.mjs";
import { race, report } from "./timing.mjs";

const runs = (lr, batch) => ["momentum", "adam", "gd"].map((method) => ({ method, lr, batch }));
function fitOf(rows) {
  const x = Array.from({ length: rows }, (_, row) => Number((2 + 2 * Math.sin(row)).toFixed(4)));
  const y = x.map((value, row) => Number((3 * Math.exp(-0.7 * value) + 0.2 * Math.cos(5 * row)).toFixed(4)));
  const problem = { kind: "fit", model: "a exp(-k x)", parameters: ["a", "k"], data: { x, y } };
  return { version: 1, problem, start: [1, 0.1], steps: 300, runs: runs(0.01, { size: Math.min(64, rows / 5) }) };
}
const chain = Array.from({ length: 199 }, (_, i) => `(x${i + 2} - sin(x${i + 1}))^2`).join("+");
const scenes = {
  "30 rows": fitOf(30),
  "100,000 rows": fitOf(100_000),
  "200 variables": {
    version: 1,
    problem: { kind: "formula", formula: chain },
    start: Array.from({ length: 200 }, (_, i) => Math.cos(i)),
    steps: 300,
    runs: runs(0.02),
  },
  network: await preset("spiral"),
};

/** A row for each job, with its time on each scene. A job that a scene does not allow is left blank. */
async function table(title, jobs, time) {
  const rows = [];
  for (const [name, job] of Object.entries(jobs)) {
    const row = { name };
    for (const [size, scene] of Object.entries(scenes)) row[size] = await time(job, scene, size);
    rows.push(row);
  }
  report(title, rows);
}
const best = (work) =>
  race([work], 2).then(
    ([ms]) => ms,
    (error) => (error instanceof lab.InputError || error.status === 1 ? "" : Promise.reject(error)),
  );

const window = [0.5, 4, 0, 2];
async function library() {
  const grid = ({ problem, start }) => ({ problem, window, size: [24, 24], through: start });
  const started = async (scene) => ({ ...scene, start: (await lab.run({ ...scene, steps: 0 })).runs[0].theta });
  const jobs = {
    run: lab.run,
    evaluate: ({ problem, start }) => lab.evaluate(problem, start),
    "contours, 24²": (scene) => lab.contours({ ...grid(scene), levels: { count: 12 } }),
    "basins, 24² × 20 steps": (scene) => lab.basins({ ...grid(scene), steps: 20, run: scene.runs[0] }),
    "sweep, 12² × 100 steps": (scene) =>
      lab.sweep({ ...scene, steps: 100 }, { x: { key: "lr", count: 12 }, y: { key: "beta", count: 12 } }),
    "findStepSize, 100 steps": (scene) => lab.findStepSize({ ...scene, steps: 100 }),
    suggest: (scene) => lab.suggest(scene, { method: "rmsprop" }),
    "cloud, 100 seeds × 100 steps": (scene) => lab.cloud({ ...scene, steps: 100 }, { seeds: 100 }),
    gradientVariance: (scene) => lab.gradientVariance(scene),
  };
  await table("The library, in ms", jobs, async (job, scene) => best(job.bind(null, await started(scene))));
}

async function command() {
  const folder = scratchFolder();
  const file = (name) => join(folder, name);
  for (const [size, scene] of Object.entries(scenes)) writeFileSync(file(size), JSON.stringify(scene));
  const exports = ["svg", "pdf", "png", "html", "py", "csv"].map((kind) => ["export", "-o", file(`out.${kind}`)]);
  const verbs = [["run"], ["link", "--base", "https://example.org/"], ["find"], ...exports];
  await table(
    `The command, in ms, of which Node takes ${Math.round(await best(() => execFileSync(process.execPath, ["-e", "0"])))} to start`,
    Object.fromEntries(
      verbs.map((words) => [words[1] === "-o" ? `export ${words[2].split(".").at(-1)}` : words[0], words]),
    ),
    ([verb, ...options], _, size) =>
      best(() => execFileSync(process.execPath, ["dist/cli.js", verb, file(size), ...options], { stdio: "ignore" })),
  );
}

async function firstPictures(site) {
  const pages = {
    "a figure": `embed.html${fragmentOf(await preset("beale"))}`,
    "a figure of a network": `embed.html${fragmentOf(scenes.network)}`,
    "the playground": "playground.html",
    "a lesson": "lessons/momentum.html",
  };
  const timeOf = async (path, rate) => {
    const page = await site.browser.newPage({ viewport: { width: 390, height: 844 }, deviceScaleFactor: 2 });
    await (await page.context().newCDPSession(page)).send("Emulation.setCPUThrottlingRate", { rate });
    await page.addInitScript(() => {
      const { stroke } = CanvasRenderingContext2D.prototype;
      CanvasRenderingContext2D.prototype.stroke = function (...path) {
        window.painting ??= requestAnimationFrame(() => (window.paintedAt = performance.now()));
        stroke.apply(this, path);
      };
    });
    await page.goto(new URL(path, site.url).href);
    await page.locator("descent-lab").first().scrollIntoViewIfNeeded();
    const ms = await (await page.waitForFunction(() => window.paintedAt)).jsonValue();
    await page.close();
    return ms;
  };
  const median = async (...what) =>
    [await timeOf(...what), await timeOf(...what), await timeOf(...what)].sort((a, b) => a - b)[1];
  const rows = [];
  for (const [name, path] of Object.entries(pages))
    rows.push({ name, ms: await median(path, 1), "with the CPU throttled 4×": await median(path, 4) });
  report("From navigation to the first picture, on a phone's screen with an empty cache", rows);
}

/** Runs in the page: the longest that the tab is busy for, in the second after a button is pressed. */
async function longestPause(button) {
  let [longest, last] = [0, performance.now()];
  button.click();
  for (const end = last + 1000; last < end; last = performance.now()) {
    await new Promise((resolve) => setTimeout(resolve));
    longest = Math.max(longest, performance.now() - last);
  }
  button.click();
  return longest;
}

async function views(site) {
  const rows = {};
  for (const [size, scene] of Object.entries(scenes)) {
    const tab = await site.visit();
    await tab.setScene({ ...scene, view: { step: 5, show: [] } });
    await tab.page.waitForTimeout(2000);
    for (const name of await tab.page.locator(".switches button[aria-pressed]").allInnerTexts()) {
      (rows[name] ??= { name })[size] = await tab.button(name).evaluate(longestPause);
      await tab.page.waitForTimeout(200);
    }
    await tab.close();
  }
  report("The tab's longest pause when a view is turned on, in ms", Object.values(rows));
}

const site = await openSite();
const parts = { library, command, firstPictures, views };
for (const part of process.argv[2] ? [parts[process.argv[2]]] : Object.values(parts)) await part(site);
await site.close();
