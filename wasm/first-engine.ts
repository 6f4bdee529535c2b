import { strToU8 } from "fflate";
import { decompress } from "fzstd";
import { firstPart } from "./generated/first-part.ts";
import { complete, instantiate, type Engine } from "./instance.ts";

export type Part = typeof firstPart;

const unpacked = ({ packed }: Part) => decompress(strToU8(atob(packed), true));

let loading: Promise<Engine> | undefined;

/** The one engine of this page or process, with as much as a plain figure needs. Everything on it is synchronous. */
export function loadFirstPart(): Promise<Engine> {
  return (loading ??= Promise.resolve().then(() => instantiate(unpacked(firstPart))));
}

export function addRest(engine: Engine, rest: Part): Engine {
  if (rest.build !== firstPart.build)
    throw new Error("descent-lab.js and descent-lab-extras.js are from different releases. Reload the page.");
  if (engine.binaries.length === 1) complete(engine, unpacked(rest));
  return engine;
}
