import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { test } from "node:test";

/** Runs in a process of its own, under the caps. Each attempt is far past a limit, and gives the message that refused it. */
async function refusals() {
  const { basins, cloud, contours, evaluate, run } = await import("descent-lab");
  const { deflateSync } = await import("node:zlib");
  const { readScene } = await import("./web/share/link.ts");
  const { readTable } = await import("./web/data/table.ts");
  const formula = (text) => ({ kind: "formula", formula: text });
  const descent = { method: "gd", lr: 0.1 };
  const scene = { version: 1, problem: formula("x^2 + y^2"), start: [1, 1], steps: 10, runs: [descent] };
  const fit = (x) => ({ kind: "fit", model: "w x + b", parameters: ["w", "b"], data: { y: x, x } });
  const grid = { problem: scene.problem, window: [0, 1, 0, 1], size: [1e5, 1e5] };
  const link = `#scene=1.${deflateSync(Buffer.alloc(1e8, " "), { level: 1, dictionary: Buffer.from(" ") }).toString("base64url")}z`;
  const attempts = {
    length: () => evaluate(formula("x+".repeat(1e6)), [1]),
    nesting: () => evaluate(formula("(".repeat(50_000)), [1]),
    variables: () => evaluate(formula("x1"), Array(1e5).fill(1)),
    spectrum: () => run({ ...scene, problem: { kind: "quadratic", spectrum: { dimension: 1e9, min: 1, max: 2 } } }),
    network: () =>
      run({ ...scene, problem: { kind: "network", hidden: Array(900).fill(1000), data: { make: "xor" } } }),
    runs: () => run({ ...scene, runs: Array(10_000).fill(descent) }),
    steps: () => run({ ...scene, steps: 1e12 }),
    history: () => run({ ...scene, problem: formula("x1000"), start: Array(1000).fill(1), steps: 1e7 }),
    rule: () => run({ ...scene, runs: [{ ...descent, method: "custom", rule: "theta=g;".repeat(12_000) }] }),
    rows: () => run({ ...scene, problem: fit(new Float64Array(3e7)) }),
    grid: () => contours({ ...grid, levels: [1] }),
    basins: () => basins({ ...grid, steps: 1, run: descent }),
    seeds: () => cloud({ ...scene, problem: fit([1, 2]), runs: [{ ...descent, batch: { size: 1 } }] }, { seeds: 1e9 }),
    link: async () => readScene(link),
    columns: async () => readTable(`${"1,".repeat(50_000)}1`),
  };
  const messages = {};
  for (const [name, attempt] of Object.entries(attempts))
    messages[name] = await attempt().catch(({ message }) => message);
  console.log(JSON.stringify({ messages, steps: (await run(scene)).runs[0].lr.length }));
}

test("input far past each limit is refused with that limit, in 128 MB of wasm memory and seconds, and the engine lives on", () => {
  const caps = ["--wasm-max-mem-pages=2048", "--max-old-space-size=256"];
  const { stdout, stderr } = spawnSync(process.execPath, [...caps, "--import", "tsx", "--input-type=module"], {
    input: `await (${refusals})();`,
    encoding: "utf8",
    timeout: 30_000,
  });
  assert.equal(stderr, "");
  const { messages, steps } = JSON.parse(stdout);
  const expected = {
    length: /100000 characters/,
    nesting: /200/,
    variables: /1000 numbers/,
    spectrum: /2 to 1000/,
    network: /1 to 1000 variables/,
    runs: /at most 100 runs/,
    steps: /0 to 10000000/,
    history: /the most is 99206/,
    rule: /at most 200 lines/,
    rows: /5,?000,?000/,
    grid: /2 to 4097/,
    basins: /1 to 4097/,
    seeds: /1 to 100000/,
    link: /more than 20 MB/,
    columns: /limit is 2000/,
  };
  for (const [name, pattern] of Object.entries(expected)) assert.match(String(messages[name]), pattern, name);
  assert.equal(steps, 10);
});
