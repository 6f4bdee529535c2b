import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { after, test } from "node:test";
import { setTimeout as pause } from "node:timers/promises";
import { run } from "descent-lab";
import { serve } from "../../web/cli/serve.ts";
import { fragmentOf, readScene } from "../../web/share/link.ts";
import { isPainted } from "../browser/harness.mjs";
import { preset } from "../library/support.mjs";

const { server, url } = await serve("dist");
const probe = createServer().listen(0, "127.0.0.1");
await once(probe, "listening");
const { port } = probe.address();
await once(probe.close(), "close");
const driver = spawn("xvfb-run", ["-a", process.env.WEBKIT_DRIVER, `--port=${port}`], {
  detached: true,
  stdio: "ignore",
});
after(() => {
  process.kill(-driver.pid);
  server.close();
});

async function send(path, body) {
  const reply = await fetch(`http://127.0.0.1:${port}/session${path}`, { method: "POST", body: JSON.stringify(body) });
  const { value } = await reply.json();
  assert.ok(reply.ok, value?.message);
  return value;
}

async function eventually(attempt) {
  for (let tries = 0; ; tries++) {
    try {
      return await attempt();
    } catch (error) {
      if (tries === 100) throw error;
      await pause(200);
    }
  }
}

const { sessionId } = await eventually(() => send("", { capabilities: {} }));
const command = (path, body) => send(`/${sessionId}/${path}`, body);
/** Calls `act` in the page, with its first figure once that is ready. */
const inPage = (act, ...args) =>
  command("execute/sync", {
    script: `const figure = document.querySelector("descent-lab"); return figure.ready.then(() => (${act})(figure, ...arguments));`,
    args,
  });
const click = (selector) =>
  eventually(() => inPage((figure, which) => figure.shadowRoot.querySelector(which).click(), selector));
const shows = (pattern) =>
  eventually(async () =>
    assert.match(await inPage((figure) => figure.shadowRoot.textContent.replace(/\s+/g, " ")), pattern),
  );

test("in WebKit a link opens, steps, takes a formula, shows every view and is shared", async () => {
  await command("url", { url: `${url}site/playground.html${fragmentOf(await preset("bowl"))}` });
  await inPage(() => {
    window.errors = [];
    addEventListener("error", ({ message }) => window.errors.push(message));
    addEventListener("unhandledrejection", ({ reason }) => window.errors.push(String(reason)));
  });
  await click('[aria-label="Step forward"]');
  await click('[aria-label="Step forward"]');
  await shows(/\(−1\.32125, −0\.4237\)/);
  assert.ok(await inPage(isPainted));
  await inPage((figure) => {
    const field = figure.shadowRoot.querySelector(".formula");
    field.value = "(x^2 + y - 11)^2 + (x + y^2 - 7)^2";
    field.dispatchEvent(new Event("input", { bubbles: true }));
  });
  await inPage((figure) => {
    for (const button of figure.shadowRoot.querySelectorAll('.switches [aria-pressed="false"]'))
      if (!button.textContent.includes("3-D")) button.click();
  });
  await shows(/\d{2},\d{3} runs/);
  await click(".action.main");
  const link = await eventually(() => inPage((figure) => figure.shadowRoot.querySelector(".copyable input").value));
  assert.match(readScene(link).problem.formula, /y - 11/);
  assert.deepEqual(await inPage(() => window.errors), []);
});

test("a network in batches has the same numbers in WebKit as in Node", async () => {
  const scene = { ...(await preset("moons")), steps: 50 };
  const losses = async (_, given) => (await (await import("/index.js")).run(given)).runs.map(({ loss }) => loss.join());
  assert.deepEqual(
    await inPage(losses, scene),
    (await run(scene)).runs.map(({ loss }) => loss.join()),
  );
});
