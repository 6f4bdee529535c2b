import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { copyFileSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import type { Catalogue, CatalogueEntry, Method, Parameter } from "../wasm/replies.ts";
import { methodsPage } from "./manual.ts";
import { split } from "./split.ts";
import type { Toolchain } from "./toolchain.ts";

const folder = "wasm/generated";

const union = (words: string[]) => words.map((word) => JSON.stringify(word)).join(" | ");

function typeOf({ type, choices, schedulable }: Parameter): string {
  if (type === "choice") return union(choices);
  if (type === "flag") return "boolean";
  if (type === "reals" || type === "integers") return "readonly number[]";
  return schedulable ? "number | Schedule" : "number";
}

function fields(parameters: Parameter[], allOptional = false): string {
  const field = (parameter: Parameter) =>
    `\n/** ${parameter.help} */\n${parameter.key}${allOptional || "default" in parameter ? "?" : ""}: ${typeOf(parameter)};`;
  return parameters.map(field).join("");
}

function stepSizeField({ stepSize, takesSearch }: Method): string {
  if (stepSize === "own") return "";
  return `lr${stepSize === "required" ? "" : "?"}: number | Schedule${takesSearch ? " | LineSearch" : ""}; batch?: Batch;`;
}

const typedFields =
  "/** Assignments, one to a line. Each free name in them is a further field. */ rule?: string; [setting: string]: unknown;";

function typesOf(catalogue: Catalogue): string {
  const kinds = (entries: CatalogueEntry[]) =>
    entries.map(({ key, parameters }) => `{ kind: "${key}"; ${fields(parameters)} }`).join("\n| ");
  const runs = catalogue.methods.map(
    (method) =>
      `{ /** ${method.summary} */ method: "${method.key}"; ${stepSizeField(method)} ${fields(method.parameters)} ${method.isTyped ? typedFields : ""} }`,
  );
  return `export type Schedule = (${kinds(catalogue.schedules)}) & { ${fields(catalogue.timing)} };
export type LineSearch = ${kinds(catalogue.searches)};
export interface Batch { ${fields(catalogue.batch)} }
export type Run = (${runs.join("\n| ")}) & { label?: string; start?: readonly number[] | Float64Array };
export interface Goal { ${fields(catalogue.goal)} }
export type Panel = ${union(catalogue.panels)};
export type Control = ${union(catalogue.controls)};
export type Series = ${union(catalogue.series)};
export type Axis = ${union(catalogue.axes)};
export interface ViewOptions { ${fields(catalogue.view, true)}
show?: readonly Panel[]; chart?: Series; against?: Axis }
`;
}

/** Turns the compiled core into modules, and its catalogue into types and a page of the manual. */
export async function generate({ env }: Toolchain): Promise<void> {
  mkdirSync(folder, { recursive: true });
  for (const file of ["engine.mjs", "engine.d.mts"]) copyFileSync(`build/wasm/wasm/${file}`, `${folder}/${file}`);
  const parts = split("build/wasm/wasm/engine.wasm", env);
  const build = createHash("sha256").update(Buffer.concat(parts)).digest("hex").slice(0, 12);
  ["first", "rest"].forEach((name, part) => {
    // Compressed first, because base64 hides the repetition in wasm from a server's gzip.
    const packed = execFileSync("zstd", ["-19", "--stdout"], { env, input: parts[part] }).toString("base64");
    const declaration = `export const ${name}Part: { build: string; packed: string }`;
    writeFileSync(`${folder}/${name}-part.ts`, `${declaration} = ${JSON.stringify({ build, packed })};\n`);
  });
  const presets = readdirSync("core/presets")
    .sort()
    .map((file): unknown => JSON.parse(readFileSync(`core/presets/${file}`, "utf8")));
  writeFileSync(
    `${folder}/presets.ts`,
    `export const presetsText: string = ${JSON.stringify(JSON.stringify(presets))};\n`,
  );
  const { catalogue } = await import("../wasm/index.ts");
  writeFileSync(`${folder}/catalogue.ts`, typesOf(await catalogue()));
  writeFileSync("docs/methods.md", methodsPage(await catalogue()));
}
