import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { compileFuzzers } from "./compile.ts";
import { announce, run } from "./shell.ts";
import type { Toolchain } from "./toolchain.ts";

/** Good input of each kind, for the fuzzers to begin from. */
async function examples(): Promise<Record<string, string[]>> {
  const { catalogue, presets } = await import("../wasm/index.ts");
  const { exampleRules } = await import("../web/editor/own-rules.ts");
  const fixtures = "tests/fixtures/format-1";
  const scenes = (await presets()).map(({ scene }) => scene);
  const { methods } = await catalogue();
  const rules = [
    ...exampleRules.map(({ rule }) => rule),
    ...methods.map(({ rule }) => rule.map(({ text }) => text).join("\n")),
  ];
  const small = {
    version: 1,
    problem: { kind: "network", hidden: [2], data: { make: "xor", rows: 5, validationRows: 2 } },
    steps: 2,
  };
  return {
    formula: [
      ...scenes.flatMap(({ problem }) => (problem.kind === "formula" ? [problem.formula] : [])),
      String.raw`f(x_1, x_{2}) = \frac{\sqrt[3]{x_1}}{2} \cdot \left( |x_2| − π² \right) + np.max(x₁, 1e-3)**2`,
    ],
    rule: rules,
    scene: [
      ...scenes.map((scene) => JSON.stringify(scene)),
      ...methods.map(({ key }) =>
        JSON.stringify({ ...small, runs: [{ method: key, lr: key === "nelder-mead" ? undefined : 0.1 }] }),
      ),
      ...readdirSync(fixtures).map((file) => readFileSync(`${fixtures}/${file}`, "utf8")),
    ],
  };
}

/** Fuzzes each parser in turn. What it learns is kept in build/fuzz/, and so is any input that breaks one. */
export async function fuzz(tools: Toolchain, seconds: number): Promise<void> {
  await compileFuzzers(tools);
  for (const [subject, texts] of Object.entries(await examples())) {
    const corpus = `build/fuzz/${subject}`;
    mkdirSync(corpus, { recursive: true });
    texts.forEach((text, index) => writeFileSync(`${corpus}/example-${index}`, text));
    announce(`Fuzzing ${subject}s for ${seconds} seconds`);
    const options = [
      `-max_total_time=${seconds}`,
      "-max_len=3000",
      "-timeout=20",
      "-verbosity=0",
      "-print_funcs=0",
      "-print_final_stats=1",
    ];
    await run(`build/fuzz/tests/fuzz/${subject}_fuzz`, [corpus, ...options, `-artifact_prefix=${corpus}-`], {
      env: tools.env,
    });
  }
}
