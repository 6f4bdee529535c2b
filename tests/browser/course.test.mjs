import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { loadEngine } from "../../wasm/engine.ts";
import { Calculator } from "../../web/course/calculator.ts";
import { assertAccessible, isPainted, openSite, phone } from "./harness.mjs";

const site = await openSite();
after(() => site.close());
const lessons = readdirSync("dist/site/lessons").filter((name) => name.endsWith(".html"));
const calculator = new Calculator(await loadEngine());

async function assertSound({ page }) {
  await page.evaluate(() => Promise.all([...document.querySelectorAll("descent-lab")].map((figure) => figure.ready)));
  assert.equal(await page.locator(".fault:visible").count(), 0);
  assert.ok(
    await page.evaluate(() => document.documentElement.scrollWidth <= document.documentElement.clientWidth),
    "The page scrolls sideways.",
  );
  // Markup that is parsed without scripts has the stills too.
  const addresses = await page.evaluate(async () => {
    const source = new DOMParser().parseFromString(await (await fetch(location.href)).text(), "text/html");
    return [...source.querySelectorAll("[href], [src], [srcset]")].map(
      (each) => new URL(each.getAttribute("href") ?? each.getAttribute("src") ?? each.srcset, location.href).href,
    );
  });
  for (const { origin, pathname, hash } of addresses.map((address) => new URL(address))) {
    assert.ok(`${origin}/` === site.url && existsSync(`dist/site${pathname}`), pathname);
    if (hash && !hash.startsWith("#scene"))
      assert.ok(
        readFileSync(`dist/site${pathname}`, "utf8").includes(`id="${decodeURIComponent(hash.slice(1))}"`),
        hash,
      );
  }
  await assertAccessible({ page });
}

const press = (exercise, name) => exercise.getByRole("button", { name, exact: true }).click();
const feedback = (exercise, tone) => exercise.locator(`.feedback.${tone}`).innerText();

/** How a student gets each kind wrong, and then right. */
const students = {
  async choice(exercise) {
    const tones = [];
    for (const option of await exercise.locator(".options button").all()) {
      await option.click();
      tones.push((await exercise.locator(".feedback").innerText()).match(/^(Yes|No)\.\s+\S.{15}/s)[1]);
    }
    assert.equal(tones.filter((tone) => tone === "Yes").length, 1);
  },
  async number(exercise) {
    await press(exercise, "Show the working");
    const field = exercise.getByRole("textbox");
    const first = await exercise.locator(".question").textContent();
    if (await exercise.getByRole("button", { name: "New numbers" }).count()) {
      await exercise
        .page()
        .evaluate(() => (Math.random = () => (globalThis.turn = ((globalThis.turn ?? 0) + 0.37) % 1)));
      await press(exercise, "New numbers");
      assert.notEqual(await exercise.locator(".question").textContent(), first);
    }
    // The values are found from the question as it is shown, as a student finds them.
    const { given, slots, answer, scene } = JSON.parse(await exercise.getAttribute("data-exercise"));
    const shown = await exercise
      .locator(".question [data-slot]")
      .evaluateAll((all) => all.map((each) => [each.dataset.slot, each.textContent]));
    const draws = Object.entries(given).reduce(
      (all, [name, values]) => all.flatMap((draw) => values.map((value) => ({ ...draw, [name]: value }))),
      [{}],
    );
    let right;
    for (const draw of draws) {
      const texts = await Promise.all(shown.map(([slot]) => calculator.text(slots[slot], { scene, given: draw })));
      if (texts.every((text, index) => text === shown[index][1]))
        right ??= await calculator.value(answer, { scene, given: draw });
    }
    await field.fill(String(right + 1.234 + Math.abs(right)));
    await field.press("Enter");
    assert.match(await feedback(exercise, "wrong"), /^Not quite/);
    await field.fill(String(Number(right.toPrecision(4))));
    await field.press("Enter");
    assert.match(await feedback(exercise, "right"), /^Right\.\s+\S/);
  },
  async task(exercise) {
    await press(exercise, "Check");
    assert.match(await feedback(exercise, "wrong"), /^Not yet\. \S/);
    const settings = JSON.parse(await exercise.getAttribute("data-exercise"))
      .solution.split(", ")
      .map((setting) => setting.split("="));
    if (settings[0][0].startsWith("start")) {
      const figure = exercise.locator("descent-lab");
      await exercise.locator(".handle").focus();
      while ((await figure.evaluate((element) => element.scene.start[0])) > settings[0][1])
        await exercise.page().keyboard.press("Shift+ArrowLeft");
    } else {
      const fields = await exercise.getByRole("textbox").all();
      assert.equal(fields.length, settings.length);
      for (const [index, field] of fields.entries()) await field.fill(settings[index][1]);
    }
    await press(exercise, "Check");
    assert.match(await feedback(exercise, "right"), /^Done\.\s+\S/);
  },
  async explain(exercise) {
    await exercise.getByRole("textbox").fill("My own words");
    await press(exercise, "Compare with a model answer");
    await press(exercise, "Mine says that too");
  },
};

for (const [index, name] of lessons.entries()) {
  test(`${name} is sound on a phone, and each of its exercises is failed and then solved`, async () => {
    const tab = await site.visit(`lessons/${name}`, { ...phone, colorScheme: index % 2 ? "dark" : "light" });
    for (const exercise of await tab.page.locator(".exercise").all()) {
      await exercise.locator(".feedback").waitFor({ state: "attached" });
      await students[(await exercise.getAttribute("data-kind")).replace("predict", "choice")](exercise);
    }
    assert.match(await tab.text(".tally"), /^(\d+) of \1 done$/);
    await assertSound(tab);
    await tab.close();
  });
}

test("the hub is sound, and shows progress that was stored in format 1", async () => {
  const tab = await site.visit("index.html");
  await tab.page.evaluate(
    (text) => localStorage.setItem("descent-lab progress /", text),
    readFileSync("tests/fixtures/format-1/progress.json", "utf8"),
  );
  await tab.page.reload();
  assert.deepEqual((await tab.page.locator(".progress").allInnerTexts()).slice(0, 3), [
    "4 of 4 done",
    "1 of 4 done",
    "0 of 4 done",
  ]);
  await assertSound(tab);
  await tab.page.getByRole("link", { name: "Continue: A direction and a step" }).click();
  assert.equal(await tab.field("Your explanation").inputValue(), "More than a right angle.");
  await tab.page.getByRole("button", { name: "A short enough step along it" }).click();
  await tab.page.goBack();
  await tab.page.getByText("2 of 4 done").waitFor();
  await tab.close();
});

test("from a file, and with storage forbidden, lessons and search work", async () => {
  const context = await site.browser.newContext({ offline: true });
  await context.addInitScript(() => {
    for (const name of ["localStorage", "sessionStorage"])
      Object.defineProperty(window, name, {
        get() {
          throw new DOMException("Forbidden", "SecurityError");
        },
      });
  });
  const page = await context.newPage();
  const errors = [];
  page.on("pageerror", (error) => errors.push(error));
  await page.goto(pathToFileURL("dist/site/index.html").href);
  assert.match(await page.locator(".storage").innerText(), /keeps no progress/);
  const find = async (words) => {
    await page.keyboard.press("Control+k");
    await page.getByRole("searchbox").fill(words);
    await page.locator(".finder a").first().waitFor();
    await Promise.all([page.waitForEvent("load"), page.keyboard.press("Enter")]);
    return page.url().split("site/")[1];
  };
  assert.equal(await find("anealing"), "lessons/revision.html#annealing");
  assert.match(await find("rastrig"), /^playground\.html#scene/);
  assert.equal(await find("heavy ball"), "lessons/momentum.html#a-heavy-ball");
  await students.task(page.locator("#beat-descent"));
  assert.match(await page.locator(".tally").innerText(), /1 of 4 done/);
  assert.deepEqual(errors, []);
  await context.close();
});

test("without JavaScript a lesson has its numbers, pictures and answers", async () => {
  const page = await site.browser.newPage({ javaScriptEnabled: false });
  await page.goto(`${site.url}lessons/momentum.html`);
  assert.match(await page.locator("article").innerText(), /at step 161, where plain descent needs 276/);
  for (const picture of await page.locator("figure img").all()) assert.ok((await picture.boundingBox()).height > 300);
  assert.equal(await page.locator("figure img").count(), await page.locator("descent-lab").count());
  await page.locator("#steady summary").click();
  assert.match(await page.locator("#steady").innerText(), /Yes\. The weights add up/);
  await page.close();
});

test("a figure that waits to be played is printed finished, and then waits again", async () => {
  const tab = await site.visit("lessons/momentum.html");
  const stepAfter = (type) =>
    tab.figure.evaluate((figure, name) => (dispatchEvent(new Event(name)), figure.step), type);
  assert.deepEqual(
    [await stepAfter("beforeprint"), await tab.figure.evaluate(isPainted), await stepAfter("afterprint")],
    [400, true, 0],
  );
  await tab.close();
});
