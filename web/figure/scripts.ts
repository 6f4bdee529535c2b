import { addRest, loadFirstPart } from "../../wasm/first-engine.ts";
import type { Extension, Script, ViewKind } from "./registry.ts";

const source = (document.currentScript as HTMLScriptElement | null)?.src ?? "";

/** Where this script came from; nowhere, if a tool has packed it into the page. */
export const scriptFolder = /^(https?|file):/.test(source) ? new URL(".", source) : undefined;

export const extensions = new Map<Script, Extension>();
export const viewKinds: ViewKind[] = [];
const loading = new Map<Script, Promise<Extension>>();

/** Why a script that arrived could not be used. */
const faults = new Map<Script, unknown>();

export async function register(extension: Extension): Promise<void> {
  try {
    if (extension.restOfEngine) addRest(await loadFirstPart(), extension.restOfEngine);
  } catch (error) {
    return void faults.set(extension.script, error);
  }
  if (extensions.has(extension.script)) return;
  extensions.set(extension.script, extension);
  viewKinds.push(...(extension.views ?? []));
}

const heard = (target: EventTarget, ...types: string[]) =>
  new Promise((resolve) => types.forEach((type) => target.addEventListener(type, resolve, { once: true })));

async function fetchScript(name: Script, folder: URL | undefined): Promise<Extension> {
  // A packed page may hold the script further down.
  if (!scriptFolder && document.readyState === "loading") await heard(document, "DOMContentLoaded");
  if (!extensions.has(name)) {
    // A classic script, since modules and `fetch` do not work from a file or a sandbox.
    const script = document.createElement("script");
    script.src = `${folder?.href ?? ""}${name}.js`;
    await heard(document.head.appendChild(script), "load", "error");
  }
  const extension = extensions.get(name);
  if (extension) return extension;
  loading.delete(name);
  if (faults.has(name)) throw faults.get(name);
  throw new Error(`This needs ${name}.js, in the same folder as descent-lab.js or in a script tag of the page.`);
}

/** From beside this script, or else from the `site`. */
export function load(name: Script, site: URL | undefined): Promise<Extension> {
  const known = extensions.get(name);
  const loaded = known ? Promise.resolve(known) : (loading.get(name) ?? fetchScript(name, scriptFolder ?? site));
  loading.set(name, loaded);
  return loaded;
}
