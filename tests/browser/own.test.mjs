// From an empty page to a shared link, with your own data, your own rule, and many dimensions.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { run } from "descent-lab";
import { readScene } from "../../web/share/link.ts";
import { assertClose, pointAt, preset } from "../library/support.mjs";
import { numbersIn, openSite } from "./harness.mjs";

const site = await openSite();
after(() => site.close());

const settled = (tab) =>
  tab.page.waitForFunction(
    () => !document.querySelector("descent-lab").shadowRoot.querySelector('.count button, [aria-busy="true"]'),
  );
const stateOf = (tab) => tab.figure.evaluate((figure) => figure.state.runs);

/** Opens the link that Share gives in a new tab, which must show the same runs. */
async function share(tab) {
  await settled(tab);
  await tab.button("Share").click();
  const link = await tab.scope.locator(".copyable input").first().inputValue();
  const other = await site.visit(link);
  await settled(other);
  assert.deepEqual(await stateOf(other), await stateOf(tab));
  await tab.close();
  return { other, scene: readScene(link) };
}

const drop = (tab, name, text) =>
  tab.page.evaluate(
    ([fileName, content]) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([content], fileName));
      dispatchEvent(new DragEvent("drop", { dataTransfer, cancelable: true }));
    },
    [name, text],
  );

test("a dropped file becomes a standardised fit with a validation set, and then a link", async () => {
  const tab = await site.visit();
  const comma = (value) => value.toFixed(1).replace(".", ",");
  const rows = Array.from(
    { length: 41 },
    (_, row) => `<b>${row}</b>;${comma(150 + row)};${row === 7 ? "" : comma(0.5 * (150 + row) - 20)}`,
  );
  await drop(tab, "class.csv", `\ufeffOur class\r\n\r\nName;Height (cm);Weight (kg)\r\n${rows.join("\r\n")}`);
  assert.match(await tab.text("[open] .preview"), /Height \(cm\) height.* 4 <b>0<\/b> 150,0 55,0/);
  assert.match(await tab.text(".importing .fault"), /Row 11, column "Weight \(kg\)": the cell is empty/);
  await tab.scope.getByLabel("leave out the rows").check();
  const [asGiven, standardised] = numbersIn(await tab.text(".kappa"));
  assert.ok(asGiven > 1e6 && standardised === 1);
  await tab.field("Percentage held out").fill("25");
  await tab.scope.getByLabel("standardise the inputs").check();
  await tab.button("Fit it").click();
  assert.match(await tab.text('[data-view="chart"]'), /Strong lines are on the validation set/);

  const { other, scene } = await share(tab);
  assert.deepEqual(
    [scene.problem.model, scene.problem.data.height.length, scene.problem.validation.weight.length],
    ["w height + b", 30, 10],
  );
  const [result] = (await run(scene)).runs;
  assert.ok(result.status === "converged" && result.validationLoss.at(-1) < 1e-9);
  await other.close();
});

test("pasted cells ask about an ambiguous number, and take a typed model", async () => {
  const tab = await site.visit();
  await tab.page.evaluate(() => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text", "1\t2.000\n2\t4.000\n3\t6.000\n");
    document.body.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
  });
  assert.match(await tab.text(".importing .fault"), /Row 1, column B: "2.000" could be 2 or 2000/);
  await tab.choose("Decimal mark", ",");
  await tab.field("The model's formula").fill("slope x");
  await tab.button("Fit it").click();
  assertClose((await stateOf(tab))[0].theta, [2000], 1e-6);
  await tab.close();
});

test("100,000 rows are drawn coarsely and then finely, and are offered as a file", async () => {
  const tab = await site.visit();
  const rows = Array.from(
    { length: 100_000 },
    (_, row) => `${(3 * Math.sin(row)).toFixed(6)},${Number(3 * Math.sin(row) + Math.cos(7 * row) > 0.3)}`,
  );
  await drop(tab, "large.csv", `dose,response\n${rows.join("\n")}`);
  await tab.button("Fit it").click();
  await tab.scope.locator('.map[aria-busy="true"]').waitFor();
  assert.ok((await tab.shapes()).some(({ kind }) => kind === "image"));
  assert.match(await tab.text(".problem"), /100,000 rows are too large for a link/);
  await tab.field("step size").fill("0.5");
  assert.equal(await tab.figure.evaluate((figure) => figure.scene.runs[0].lr), 0.5);
  const [download] = await Promise.all([tab.page.waitForEvent("download"), tab.button("Save a scene file").click()]);
  assert.equal(JSON.parse(readFileSync(await download.path(), "utf8")).problem.data.dose.length, 100_000);
  await tab.button("Share").click();
  assert.match(await tab.text("dialog[open]"), /too large for a link/);
  await tab.close();
});

test("a built-in rule is opened, changed and explained, and then shared", async () => {
  const tab = await site.visit();
  await tab.choose("Preset", "bowl");
  await tab.choose(/^Method of/, "momentum");
  const [before] = await stateOf(tab);
  await tab.scope.getByText("More settings, and the rule").click();
  await tab.button("Edit this rule").click();
  assertClose((await stateOf(tab))[0].theta, before.theta);

  const rule = tab.field("Update rule");
  await rule.fill("m = beta*m + g\ntheta = theta - (");
  await rule.blur();
  assert.match(await tab.text(".run .fault"), /Line 2/);
  assert.match(await rule.inputValue(), /- \($/);
  await rule.fill("m = beta*m + g\ntheta = theta - lr*gain*sign(m)  # <i>my</i> step");
  await tab.field("gain").fill("2");
  await tab.field("step size").fill("0.25");
  await tab.button("The step").click();
  assert.match(await tab.text('[data-view="step"]'), /<i>my<\/i> step/);

  const { other, scene } = await share(tab);
  const [x, y] = (await preset("bowl")).start;
  assertClose(pointAt((await run(scene)).runs[0], 1), [x + 0.5, y + 0.5]);
  await other.choose("Example rules", "QHM");
  assert.equal(await other.field("nu").inputValue(), "0.7");
  await other.close();
});

test("a network is reshaped and seen on each plane, and then shared", async () => {
  const tab = await site.visit();
  await tab.choose("Preset", "circles");
  await tab.field("hidden layers").fill("5, 3");
  await settled(tab);
  assert.match(await tab.text(".caution"), /A slice of 37 dimensions.* explains [\d.]+% of the paths' variance/);
  const data = await tab.shapes('[data-view="data"]');
  assert.ok(
    data.some(({ kind }) => kind === "image") && data.some(({ width, points }) => width === 2.4 && points.length > 40),
  );
  await tab.button("Time of an epoch").click();
  await tab.scope.locator(".timing tbody tr:last-child", { hasNotText: "…" }).waitFor();
  assert.equal(numbersIn(await tab.text(".timing tbody tr:last-child"))[0], 10);
  await tab.choose("Plane of the map", "coordinates");
  await tab.choose("Variable up", "7");
  assert.ok((await tab.shapes()).some(({ text }) => text === "θ₈"));
  await tab.choose("Plane of the map", "hessian");
  assert.match(await tab.text(".caution"), /Its curvatures are/);

  const { other, scene } = await share(tab);
  assert.deepEqual([scene.problem.hidden, scene.start.length, scene.problem.data.x1.length], [[5, 3], 37, 200]);
  assert.deepEqual((await other.scene()).view.window, scene.view.window);
  await other.choose("Preset", "spectrum");
  await other.field("dimensions").fill("1000");
  assert.match(await other.text(".caution"), /1000 dimensions.*curvatures are 1 and 100/);
  await other.close();
});

test("Nelder–Mead's simplex is drawn at each step", async () => {
  const tab = await site.visit();
  await tab.choose(/^Method of/, "nelder-mead");
  await tab.button("The step").click();
  const triangles = async () =>
    (await tab.shapes()).filter(({ kind, opacity }) => kind === "area" && [0.07, 0.18].includes(opacity));
  const first = await triangles();
  assert.deepEqual(
    first.map(({ points }) => points.length),
    [6, 6],
  );
  await tab.button("Step forward").click();
  assert.notDeepEqual(await triangles(), first);
  await tab.close();
});

test("a button whose edit is refused says why, and changes nothing", async () => {
  const tab = await site.visit();
  await tab.setScene({ ...(await tab.scene()), runs: [{ method: "gd", lr: { kind: "exact" } }] });
  const before = await tab.scene();
  await tab.page.getByText("More settings, and the rule").click();
  await tab.button("Edit this rule").click();
  assert.match(await tab.text(".trouble"), /A line search needs/);
  assert.deepEqual(await tab.scene(), before);
  await tab.close();
});
