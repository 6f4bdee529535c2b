import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { decode } from "fast-png";
import readQr from "jsqr";
import { fragmentOf, readScene } from "../../web/share/link.ts";
import { descentLab, hostileLabels, preset, reader, withHostileText } from "../library/support.mjs";
import { assertAccessible, courseWith, isPainted, openSite } from "./harness.mjs";

const folder = courseWith({});
const site = await openSite([], folder);
after(() => site.close());
const bowl = await preset("bowl");
const onDisk = (...path) => pathToFileURL(join(folder, ...path)).href;

async function sharing(scene, base = `${site.url}course/lab/`, options = {}) {
  const tab = await site.visit(`${base}playground.html${fragmentOf(scene)}`, options);
  await tab.button("Share").click();
  const save = async (name) => {
    const [download] = await Promise.all([
      tab.page.waitForEvent("download", { timeout: 30_000 }),
      tab.page.getByRole("button", { name }).click(),
    ]);
    const path = join(folder, download.suggestedFilename());
    await download.saveAs(path);
    return path;
  };
  return { ...tab, save };
}

/** That a page shows the hostile text as text, and has gained no element from it. */
async function assertStaysText(tab) {
  const text = await tab.scope.locator(".figure").innerText();
  for (const label of hostileLabels.slice(0, 3)) assert.ok(text.includes(label), label);
  assert.equal(await tab.scope.locator("body > b, main > b, .caption *, b b").count(), 0);
}

test("the dialog gives the link, a QR code of it, and snippets that work", async () => {
  const tab = await sharing(bowl, undefined, { permissions: ["clipboard-read", "clipboard-write"] });
  await tab.page.getByText("Caption, theme and controls").click();
  await tab.field("Caption").fill(`"><b>${hostileLabels.join(" ")}`);
  await tab.page.getByRole("checkbox", { name: "step size (lr)" }).check();
  await tab.button("Copy the link").click();
  const link = await tab.page.evaluate(() => navigator.clipboard.readText());
  const scene = await tab.scene();
  assert.deepEqual(readScene(link), { ...scene, view: { ...scene.view, show: ["chart", "table"] } });
  await assertAccessible(tab);

  for (const [name, frame] of [["page"], ["frame", "iframe"]]) {
    const snippet = await tab.field(`The snippet for a ${name}`).inputValue();
    writeFileSync(join(folder, "pasted.html"), `<!doctype html><link rel="icon" href="course/lab/icon.svg">${snippet}`);
    const pasted = await site.visit("pasted.html", { frame });
    assert.deepEqual([await pasted.scene(), await pasted.scope.getByRole("slider").count()], [readScene(link), 4]);
    await assertStaysText(pasted);
    const [opened] = await Promise.all([
      pasted.page.waitForEvent("popup"),
      pasted.button("Open in the playground").click(),
    ]);
    assert.equal(opened.url(), link);
    await pasted.close();
  }

  await tab.page.getByText("Fill the screen").click();
  const { data, width, height, channels } = decode(await tab.page.getByRole("img", { name: "QR code" }).screenshot());
  const pixels = Uint8ClampedArray.from({ length: 4 * width * height }, (_, at) => data[(at >> 2) * channels]);
  assert.deepEqual([width > 700, readQr(pixels, width, height).data], [true, link]);
  await tab.close();
});

test("the page saves what the command exports, from a server and from a file", async () => {
  const scene = withHostileText({ ...bowl, view: { ...bowl.view, show: ["chart", "line"], step: 2 } });
  const fromCommand = (extension) => {
    descentLab(["export", "-", "-o", join(folder, `command.${extension}`)], scene);
    return join(folder, `command.${extension}`);
  };
  const expected = Object.fromEntries(
    ["json", "svg", "csv", "py", "pdf", "png"].map((extension) => [extension, fromCommand(extension)]),
  );
  for (const base of [undefined, onDisk("course/lab/")]) {
    const tab = await sharing(scene, base);
    await assertStaysText(tab);
    assert.deepEqual(
      JSON.parse(readFileSync(await tab.save("Scene file to"))),
      JSON.parse(readFileSync(expected.json)),
    );
    for (const [name, extension] of Object.entries({ SVG: "svg", CSV: "csv", Python: "py" }))
      assert.ok(readFileSync(await tab.save(name)).equals(readFileSync(expected[extension])), name);
    assert.equal(reader("pdftotext", await tab.save("PDF"), "-"), reader("pdftotext", expected.pdf, "-"));
    const [own, other] = [await tab.save("PNG"), expected.png].map((path) => decode(readFileSync(path)));
    const difference =
      own.data.reduce((total, value, at) => total + Math.abs(value - other.data[at]), 0) / own.data.length;
    assert.ok(own.width === other.width && difference < 8, `The PNGs differ by ${difference}.`);

    for (const path of [await tab.save("HTML"), fromCommand("html")]) {
      const alone = await site.visit(pathToFileURL(path).href, { offline: true });
      assert.ok(await alone.figure.evaluate(isPainted));
      assert.deepEqual(
        [await alone.scene(), await alone.page.locator("script[src], link[href$=css]").count()],
        [await tab.scene(), 0],
      );
      assert.match(await alone.page.title(), /^<\/title><\/script><b> =1\+1/);
      await assertStaysText(alone);
      await alone.close();
    }
    await tab.close();
  }
});

test("the page saves the 3-D view", async () => {
  const tab = await sharing({ ...bowl, view: { ...bowl.view, show: ["surface"] } });
  assert.match(readFileSync(await tab.save("SVG"), "utf8"), /<image[^>]{20000}[^]*Height is/);
  await tab.close();
});

test("the video plays, and the paths grow in it", async () => {
  const tab = await sharing({ ...bowl, steps: 8, view: { ...bowl.view, speed: 2 } });
  const path = await tab.save("Video");
  await tab.close();
  const page = await site.browser.newPage();
  await page.goto(`${site.url}course/lab/index.html`);
  const inkOverTime = await page.evaluate(
    async (src) => {
      const video = Object.assign(document.createElement("video"), { src, muted: true });
      const ink = [];
      const look = () => {
        const context = new OffscreenCanvas(video.videoWidth, video.videoHeight).getContext("2d");
        context.drawImage(video, 0, 0);
        const { data } = context.getImageData(0, 0, video.videoWidth / 2, video.videoHeight * 0.7);
        ink.push(data.filter((red, at) => at % 4 === 0 && red > data[at + 2] + 100).length);
      };
      await video.play();
      video.ontimeupdate = look;
      await new Promise((resolve) => (video.onended = resolve));
      return ink;
    },
    `/${path.split("/").at(-1)}`,
  );
  assert.ok(inkOverTime.at(-1) > 1000 + inkOverTime[0], inkOverTime.join());
  await page.close();
});
