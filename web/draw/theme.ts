import type { Marker, Stroke } from "./shapes.ts";

export interface Theme {
  scheme: "light" | "dark";
  /** How much larger everything is drawn, for a projector. */
  zoom: number;
  /** Each is also a CSS variable. */
  colors: Record<"paper" | "panel" | "ink" | "muted" | "rule" | "accent" | "warning" | "good", string>;
  contour: string;
  /** The colours of the ground, from low to high. Darker is always lower. */
  ground: string[];
  /** Hues that stay apart for colour-blind readers. */
  runs: string[];
}

export const light: Theme = {
  scheme: "light",
  zoom: 1,
  colors: {
    paper: "#ffffff",
    panel: "#f5f6f8",
    ink: "#1d2430",
    muted: "#59626f",
    rule: "#dde1e7",
    accent: "#1f5fbf",
    warning: "#a8321c",
    good: "#1a7a4c",
  },
  contour: "#4a6484",
  ground: ["#9fbad6", "#c6d8e6", "#e6ecee", "#fbf8f1"],
  runs: ["#d1530a", "#0b5fb5", "#00855f", "#a8408b", "#946200", "#30343b"],
};

export const dark: Theme = {
  scheme: "dark",
  zoom: 1,
  colors: {
    paper: "#14181f",
    panel: "#1d232c",
    ink: "#e7eaef",
    muted: "#a2abb8",
    rule: "#303946",
    accent: "#82b4ff",
    warning: "#ff9d8a",
    good: "#6fd6a3",
  },
  contour: "#93a9c4",
  ground: ["#090f1c", "#14233a", "#24364d", "#3a4858"],
  runs: ["#ff9552", "#6cb8ff", "#3ed0a0", "#f095cf", "#f2cc4d", "#e7eaef"],
};

const markers: Marker[] = ["circle", "square", "triangle", "diamond"];
const dashes = [[], [9, 3], [3, 2.5], [11, 3, 2, 3], [5, 5]];

/** Runs differ in dash and marker as well as colour, so that they can be told apart in grey. */
export function styleOf(theme: Theme, run: number): Stroke & { marker: Marker } {
  return {
    color: theme.runs[run % theme.runs.length] ?? theme.colors.ink,
    width: 2,
    dash: dashes[run % dashes.length],
    marker: markers[run % markers.length] ?? "circle",
  };
}

export const cssOf = ({ colors, scheme }: Theme): string =>
  [...Object.entries(colors).map(([name, color]) => `--${name}: ${color}`), `color-scheme: ${scheme}`].join("; ");
