import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { run } from "descent-lab";

const example = (page, language) => readFileSync(page, "utf8").split(`\`\`\`${language}\n`)[1].split("```")[0];

test("the manual's scenes run", async () => {
  for (const text of [
    ...["scenes", "rules", "dimensions", "challenges"].map((page) => example(`docs/${page}.md`, "json")),
    /scene='(.*)'/.exec(example("docs/embedding.md", "html"))[1],
  ]) {
    for (const { loss } of (await run(JSON.parse(text))).runs) assert.ok(loss.at(-1) < loss[0]);
  }
});

test("the library's examples print what they say", () => {
  for (const page of ["docs/library.md", "docs/surveys.md"]) {
    const input = example(page, "js");
    const printed = execFileSync(process.execPath, ["--input-type=module"], {
      input,
      encoding: "utf8",
      env: { NO_COLOR: "1" },
    });
    assert.equal(printed.trim(), input.split("// ").at(-1).trim());
  }
});
