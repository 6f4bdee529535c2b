import { chmodSync, copyFileSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { build, type BuildOptions } from "esbuild";
import { announce, run, TaskError } from "./shell.ts";

const figureBudget = 300_000;
const site = "dist/site";

const common = {
  bundle: true,
  target: "es2022",
  logLevel: "warning",
  // Emscripten's loader asks for its own address, which a classic script lacks and the inlined wasm does not need.
  define: { "import.meta.url": '""' },
} satisfies BuildOptions;

async function bundleLibrary(): Promise<void> {
  await build({ ...common, entryPoints: ["wasm/index.ts"], format: "esm", outfile: "dist/index.js" });
  await build({
    ...common,
    entryPoints: ["web/cli/main.ts"],
    format: "esm",
    platform: "node",
    outfile: "dist/cli.js",
    banner: { js: "#!/usr/bin/env node" },
  });
  chmodSync("dist/cli.js", 0o755);
  await run(process.execPath, ["node_modules/typescript/bin/tsc", "--project", "wasm/tsconfig.json"]);
  copyFileSync("wasm/generated/engine.d.mts", "dist/types/generated/engine.d.mts");
}

/** Fills each `scene="{{key}}"` with that preset. */
async function withPresets(page: string): Promise<string> {
  const presets = await (await import("../wasm/index.ts")).presets();
  return page.replace(
    /scene="\{\{(.+?)\}\}"/g,
    (_, key) => `scene='${JSON.stringify(presets.find((preset) => preset.key === key)?.scene)}'`,
  );
}

async function bundleSite(): Promise<void> {
  mkdirSync(site, { recursive: true });
  const script = {
    ...common,
    format: "iife",
    minify: true,
    outdir: site,
    loader: { ".css": "text" },
  } satisfies BuildOptions;
  await build({
    ...script,
    entryPoints: { "descent-lab": "web/figure/main.ts", "descent-lab-extras": "web/extras/main.ts" },
  });
  await build({
    ...common,
    entryPoints: ["web/site/site.css"],
    outdir: site,
    loader: { ".woff2": "file" },
    assetNames: "[name]",
  });
  copyFileSync("web/site/icon.svg", `${site}/icon.svg`);
  for (const page of readdirSync("web/site").filter((name) => name.endsWith(".html"))) {
    writeFileSync(`${site}/${page}`, await withPresets(readFileSync(`web/site/${page}`, "utf8")));
  }

  const size = gzipSync(readFileSync(`${site}/descent-lab.js`)).length;
  const report = `descent-lab.js is ${(size / 1000).toFixed(1)} kB gzipped, and may be ${figureBudget / 1000} kB`;
  if (size > figureBudget) throw new TaskError(`${report}.`);
  announce(report);
}

export async function bundle(): Promise<void> {
  announce("Bundling the library, the command and the site");
  rmSync("dist", { recursive: true, force: true });
  await Promise.all([bundleLibrary(), bundleSite()]);
}
