import { copyFileSync, cpSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { initWasm, Resvg } from "@resvg/resvg-wasm";
import { dark, light, cssOf } from "../web/draw/theme.ts";
import { readFiles, sealed, writeFiles } from "../web/site/release.ts";
import { bundleWith, noOwnAddress } from "./esbuild.ts";
import { licences } from "./licences.ts";
import { announce, TaskError } from "./shell.ts";

const figureBudget = 300_000;
const site = "dist/site";
const lessons = "web/lessons";

/** Fills each `scene="{{key}}"` with that preset. */
async function withPresets(page: string): Promise<string> {
  const presets = await (await import("../wasm/index.ts")).presets();
  return page.replace(
    /scene="\{\{(.+?)\}\}"/g,
    (_, key) => `scene='${JSON.stringify(presets.find((preset) => preset.key === key)?.scene)}'`,
  );
}

/** So that a script means the same in a page of any encoding, and inside a script element. */
const inlinable = (script: string) =>
  script.replace(/[^\0-~]|<(?=!--|\/?script)/gi, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);

async function writeScripts(): Promise<void> {
  const scripts = await bundleWith({
    entryPoints: {
      "descent-lab": "web/figure/main.ts",
      "descent-lab-extras": "web/extras/main.ts",
      "descent-lab-pdf": "web/extras/pdf.ts",
      site: "web/site/main.ts",
      course: "web/course/page/main.ts",
    },
    format: "iife",
    minify: true,
    legalComments: "none",
    define: noOwnAddress,
    // A function can give its own text where a file cannot be fetched.
    banner: {
      js: "(function descentLabScript(){/*! Descent Lab, MIT. licences.txt has the terms of what it bundles. */",
    },
    footer: { js: "})();" },
    outdir: site,
    write: false,
  });
  for (const { path, text } of scripts) writeFileSync(path, inlinable(text));

  const size = gzipSync(readFileSync(`${site}/descent-lab.js`)).length;
  const report = `descent-lab.js is ${(size / 1000).toFixed(1)} kB gzipped, and may be ${figureBudget / 1000} kB`;
  if (size > figureBudget) throw new TaskError(`${report}.`);
  announce(report);
}

async function writePages(): Promise<void> {
  await bundleWith({
    entryPoints: ["web/site/site.css"],
    outdir: site,
    loader: { ".woff2": "file" },
    assetNames: "[name]",
    banner: { css: themeStyles() },
  });
  for (const file of ["icon.svg", "manifest.webmanifest"]) copyFileSync(`web/site/${file}`, `${site}/${file}`);
  await initWasm(readFileSync("node_modules/@resvg/resvg-wasm/index_bg.wasm"));
  for (const value of [192, 512]) {
    const icon = new Resvg(readFileSync("web/site/icon.svg"), { fitTo: { mode: "width", value } });
    writeFileSync(`${site}/icon-${value}.png`, icon.render().asPng());
  }
  for (const page of readdirSync("web/site").filter((name) => name.endsWith(".html"))) {
    writeFileSync(`${site}/${page}`, await withPresets(readFileSync(`web/site/${page}`, "utf8")));
  }
}

/** The figures' colours, for the pages round them. */
const themeStyles = () =>
  `:root { ${cssOf(light)} }\n@media screen and (prefers-color-scheme: dark) { :root { ${cssOf(dark)} } }`;

/** Last of all bundles, since it lists what they hold. */
export async function bundleSite(): Promise<void> {
  mkdirSync(site, { recursive: true });
  const worker = bundleWith({ entryPoints: ["web/offline/worker.ts"], outfile: `${site}/offline.js` });
  await Promise.all([writeScripts(), writePages(), worker]);
  writeFileSync(`${site}/licences.txt`, licences());
  cpSync(lessons, "dist/lessons", { recursive: true });
  // Only now, since it needs the engine that this build has just made.
  const { buildCourse, buildGallery } = await import("../web/course/build/build.ts");
  const course = await buildCourse(lessons, lessons).catch((error: Error) => {
    throw error.name === "LessonError" ? new TaskError(error.message) : error;
  });
  writeFiles(site, sealed(new Map([...readFiles(site), ...(await buildGallery()), ...course])));
}
