import type { Slider } from "../../wasm/replies.ts";

/** For each scale: a value's place along it, and the value at a place. */
export const warps = {
  linear: { to: (value) => value, from: (place) => place },
  log: { to: Math.log10, from: (place) => 10 ** place },
  "near-one": { to: (value) => -Math.log10(1 - value), from: (place) => 1 - 10 ** -place },
} satisfies Record<Slider["scale"], Record<"to" | "from", (number: number) => number>>;

export interface Span {
  from: number;
  to: number;
  scale: Slider["scale"];
}

/** How far along a span a value lies, from 0 to 1. */
export function shareAlong({ from, to, scale }: Span, value: number): number {
  const warp = warps[scale];
  return (warp.to(value) - warp.to(from)) / (warp.to(to) - warp.to(from));
}

export function valueAlong({ from, to, scale }: Span, share: number): number {
  const warp = warps[scale];
  return warp.from(warp.to(from) + share * (warp.to(to) - warp.to(from)));
}

export const clamp = (value: number, low: number, high: number): number => Math.max(low, Math.min(high, value));

/** The nearest decimal whose last digit stands for no more than `grain`. */
export function roundTo(value: number, grain: number): number {
  const exponent = Math.floor(Math.log10(grain));
  return Number(`${BigInt(Math.round(value / 10 ** exponent))}e${exponent}`);
}
