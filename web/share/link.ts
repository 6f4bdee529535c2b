import { strFromU8, strToU8, Unzlib, zlibSync } from "fflate";
import { encode } from "../../wasm/protocol.ts";
import type { Scene } from "../../wasm/scene.ts";
import commonText from "./format-1-dictionary.json" with { type: "json" };

/** Firefox opens addresses of a million characters, and Chromium of two. */
const longestFragment = 500_000;
const largestUnpacked = 20e6;

/** Text that scenes tend to hold, which halves a link and so its QR code. Links of format 1 need every byte of it. */
const dictionary = strToU8(commonText.join(""));

/** A link or a file that holds no scene. */
export class UnreadableScene extends Error {
  override readonly name = "UnreadableScene";
}

const damaged = () =>
  new UnreadableScene(
    "This link is damaged or was cut short. Copy the whole of it again, or ask for the scene as a file.",
  );

/** Data that no link can hold. Finding that out again after each change would take many frames. */
const tooLarge = new WeakSet<object>();

/** Judged by how well a few pieces pack, since packing megabytes takes seconds. */
function isFarTooLong(json: Uint8Array): boolean {
  const [pieces, size] = [4, 50_000];
  if (json.length < longestFragment) return false;
  let packed = 0;
  for (let piece = 0; piece < pieces; piece++)
    packed += zlibSync(json.subarray(Math.floor((piece * json.length) / pieces)).subarray(0, size)).length;
  return (packed / (pieces * size)) * json.length > longestFragment;
}

/** The part of a link from `#` on, if the scene fits in one. It ends in a letter, which nothing takes for punctuation. */
export function fragmentOf(scene: Scene): string | undefined {
  const { data } = { ...scene.problem } as { data?: object };
  if (data && tooLarge.has(data)) return undefined;
  const json = strToU8(encode(scene));
  const isHopeless = json.length > largestUnpacked || isFarTooLong(json);
  const base64 = isHopeless ? "" : btoa(strFromU8(zlibSync(json, { level: 9, dictionary }), true));
  const fragment = `#scene=1.${base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}z`;
  if (!isHopeless && fragment.length <= longestFragment) return fragment;
  // The data is to blame if nothing that could happen to the rest would make room.
  const excess = isHopeless ? json.length / 10 : (fragment.length - longestFragment) / 2;
  if (data && encode({ ...scene, problem: undefined }).length < excess) tooLarge.add(data);
  return undefined;
}

export function playgroundLink(scene: Scene, site: URL): string | undefined {
  const fragment = fragmentOf(scene);
  return fragment && new URL(`playground.html${fragment}`, site).href;
}

function unpack(packed: Uint8Array): string {
  const pieces: string[] = [];
  let size = 0;
  const stream = new Unzlib({ dictionary }, (piece) => {
    if ((size += piece.length) > largestUnpacked)
      throw new UnreadableScene(`This link unpacks to more than ${largestUnpacked / 1e6} MB, which is the limit.`);
    pieces.push(strFromU8(piece, true));
  });
  // A little at a time, since a small link can unpack to a thousand times its size.
  for (let at = 0; at < packed.length; at += 4096)
    stream.push(packed.subarray(at, at + 4096), at + 4096 >= packed.length);
  const bytes = strToU8(pieces.join(""), true);
  // fflate writes zlib's checksum but does not check it.
  const checksum = (stream: Uint8Array) => stream.subarray(-4).join();
  if (checksum(zlibSync(bytes, { level: 0 })) !== checksum(packed)) throw damaged();
  return strFromU8(bytes);
}

function jsonOfLink(link: string): string {
  // Mail and chat programs wrap lines, escape the sign, and take in the punctuation that follows.
  const [, format, base64] =
    /#scene(?:=|%3D)(\d+)\.([\w-]+)z(?![\w-])/.exec(link.replace(/\s|%(20|0A|0D)/gi, "")) ?? [];
  if (base64 === undefined) throw damaged();
  if (format !== "1")
    throw new UnreadableScene(
      `This link is in format ${format}, and this release reads only format 1. Update Descent Lab to open it.`,
    );
  try {
    return unpack(strToU8(atob(base64.replaceAll("-", "+").replaceAll("_", "/")), true));
  } catch (error) {
    throw error instanceof UnreadableScene ? error : damaged();
  }
}

export const isLink = (text: string): boolean => /^\s*(#|(https?|file):\/\/|[^\s{]*#scene)/.test(text);

/** The scene in a link, a link's fragment or JSON. The engine judges what it holds. */
export function readScene(text: string): Scene {
  const json = isLink(text) ? jsonOfLink(text) : text;
  let scene;
  try {
    scene = JSON.parse(json) as Scene | null;
  } catch (error) {
    throw new UnreadableScene(
      `The scene is not valid JSON: ${json.trimStart().startsWith("{") ? (error as Error).message : "a scene file ends in .json, and its text begins with {."}`,
    );
  }
  if (!scene || typeof scene !== "object") throw new UnreadableScene("A scene is a JSON object, in braces.");
  return scene;
}

export const tooLargeForLink = "This scene is too large for a link. Share it as a scene file or as one HTML file.";
