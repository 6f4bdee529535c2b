import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { fragmentOf } from "../../web/share/link.ts";
import { descentLab, preset, scratchFolder } from "../library/support.mjs";
import { assertAccessible, openSite, phone } from "./harness.mjs";

const site = await openSite();
after(() => site.close());

test("a lecturer sets a challenge, a student meets it on a phone, and the command agrees", async () => {
  const lecturer = await site.visit(`playground.html${fragmentOf(await preset("neuron"))}`);
  await lecturer.button("Select Momentum").click();
  await lecturer.button("Share").click();
  await lecturer.page.getByText("Set it as homework").click();
  await lecturer.field("within").fill("0");
  assert.match(await lecturer.text("dialog.share .fault"), /whole number/);
  await lecturer.field("within").fill("200");
  await lecturer.page.getByText("already meet the goal").waitFor();
  await lecturer.field("within").fill("60");
  await lecturer.page
    .getByRole("group", { name: "What students may change" })
    .getByRole("checkbox", { name: "momentum (beta)" })
    .check();
  const challenge = await lecturer.field("The challenge link").inputValue();
  await assertAccessible(lecturer);
  await lecturer.close();

  const student = await site.visit(challenge, phone);
  assert.match(
    await student.text(".desk"),
    /Get the loss under 0\.0001 within 60 gradient evaluations\..*Not yet\. .* after 161 .*the budget is 60/,
  );
  assert.deepEqual(
    [
      await student.page.getByRole("slider").count(),
      await student.page.locator(".handle, .formula, .switches").count(),
    ],
    [3, 0],
  );
  const early = await student.field("The answer link").inputValue();
  await student.field("step size").fill("4");
  await student.field("momentum").fill("0.6");
  await student.field("Your name").fill("</script><b>");
  await student.page.reload();
  assert.match(await student.text(".verdict"), /^Goal met\. .* after 27 gradient evaluations\.$/);
  await assertAccessible(student);
  const answers = join(scratchFolder(), "answers.txt");
  writeFileSync(answers, `${early}\n${await student.field("The answer link").inputValue()}`);
  assert.match(
    descentLab(["grade", challenge, answers]).stdout,
    /\n1,,,fail,.*\n2,,<\/script><b>,pass,.*after 27 gradient/,
  );

  await student.button("Leave the challenge, and explore freely").click();
  await student.field("Model").waitFor();
  await student.close();
});

test("in a frame, the open settings can change and the views cannot change the rest", async () => {
  const neuron = await preset("neuron");
  const challenge = { under: 1e-4, within: 30, editable: ["method", "lr", "search", "start"] };
  const tab = await site.visit(
    `embed.html${fragmentOf({ ...neuron, runs: neuron.runs.slice(0, 1), challenge, view: { show: ["data"] } })}`,
  );
  await tab.field("y of this row").fill("0.9");
  assert.match(await tab.text(".desk .fault"), /problem\.data is locked/);
  assert.deepEqual((await tab.scene()).problem.data, neuron.problem.data);
  assert.equal(await tab.page.getByRole("option", { name: "Cosine" }).count(), 0);
  for (const method of ["lm", "adam", "bfgs"]) await tab.choose("Method", method);
  await tab.choose("How the step size is set", "wolfe");
  await tab.drag(tab.page.locator(".map .handle"), 120, 0);
  assert.match(await tab.text(".verdict"), /^Goal met/);
  await tab.close();
});
