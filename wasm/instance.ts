import createModule, { type MainModule } from "./generated/engine.mjs";

/**
 * The wasm comes in two parts, so that a plain figure loads only the first. The engine keeps the `binaries` that it
 * has, for starting workers with.
 */
export type Engine = MainModule & { binaries: Uint8Array[] };

export function instantiate(first: Uint8Array): Engine {
  // Naming a file stops Emscripten from working out a URL that it will never fetch.
  return Object.assign(createModule({ wasmBinary: first, locateFile: () => "" }), { binaries: [first] });
}

/** The second part works in the first one's memory, and fills the gaps in its table of functions. */
export function complete(engine: Engine, rest: Uint8Array): void {
  const primary = engine.wasmExports as WebAssembly.ModuleImports;
  new WebAssembly.Instance(new WebAssembly.Module(rest as BufferSource), { primary });
  engine.binaries.push(rest);
}
