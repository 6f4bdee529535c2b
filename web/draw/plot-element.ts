import { paint } from "./canvas.ts";
import { affordableDensity } from "./pace.ts";
import type { Drawing } from "./plot.ts";
import { isPrinting, unwatch, watch } from "./presence.ts";
import { clamp } from "./scale.ts";
import type { Point, Shape, Size } from "./shapes.ts";

const smallest = 60;
/** A page with more plots than this keeps those off screen at a lower density, to bound its memory. */
const mostSharpPlots = 24;
/** Milliseconds of painting off screen, between which the page can respond. */
const slice = 8;

/** A page is not laid out for paper until too late to draw, so this is about the size that a plot will have there. */
function onPaper(onScreen: Size): Size {
  const height = Math.min(onScreen.height, 320) || 240;
  return { width: Math.min(onScreen.width || Infinity, 1.4 * height), height };
}

/** Canvases that stay as large as the element, and as sharp as the screen. */
export class Plot extends HTMLElement {
  static readonly #all = new Set<Plot>();
  /** Those off screen that are due to be painted, each with who waits for that. */
  static readonly #queue = new Map<Plot, (() => void)[]>();

  static #paintQueued(): void {
    const deadline = performance.now() + slice;
    for (const plot of Plot.#queue.keys()) {
      if (performance.now() > deadline) return void setTimeout(() => Plot.#paintQueued());
      plot.#paint();
    }
  }

  /** What is on show, for tests. */
  layers: Shape[][] = [];
  size: Size = { width: 0, height: 0 };
  #source: Drawing | undefined;
  #laidOut: Size = { width: 0, height: 0 };
  /** How much the page enlarges it, as slides do. */
  #enlargement = 1;
  #isOnScreen = true;
  /** What the canvases were last painted for, apart from their shapes. */
  #surface = "";
  readonly #sharpen = () => {
    this.#surface = "";
    this.#paintInTurn();
  };
  readonly #observer = new ResizeObserver(() => this.#measure());
  // A frame later, once slides have been rescaled to the window.
  readonly #remeasure = () => requestAnimationFrame(() => this.#measure());

  set source(source: Drawing) {
    this.#source = source;
    // After the rest of the update: lettering a canvas forces a layout, and one is enough.
    queueMicrotask(() => this.#paintInTurn());
  }

  get painted(): Promise<void> {
    return new Promise((resolve) => Plot.#queue.get(this)?.push(resolve) ?? resolve());
  }

  connectedCallback(): void {
    Plot.#all.add(this);
    this.#observer.observe(this);
    addEventListener("resize", this.#remeasure);
    watch(this, { moved: (share) => this.#measure(share >= 0) });
    // Not only from the observers, which a hidden tab never calls.
    queueMicrotask(() => this.#measure());
  }

  disconnectedCallback(): void {
    Plot.#all.delete(this);
    this.#observer.disconnect();
    removeEventListener("resize", this.#remeasure);
    unwatch(this);
  }

  /** Where an event is in the picture, however the page has been scaled. */
  locate({ clientX, clientY }: { clientX: number; clientY: number }): Point {
    const { left, top, width, height } = this.getBoundingClientRect();
    return [((clientX - left) / width) * this.size.width, ((clientY - top) / height) * this.size.height];
  }

  #measure(isOnScreen?: boolean): void {
    const { top, bottom, width } = this.getBoundingClientRect();
    this.#isOnScreen = isOnScreen ?? (top < innerHeight && bottom > 0);
    this.#laidOut = { width: this.clientWidth, height: this.clientHeight };
    this.#enlargement = clamp(Math.round((4 * width) / this.clientWidth) / 4 || 1, 1, 4);
    this.#paintInTurn();
  }

  #paintInTurn(): void {
    if (this.#isOnScreen || isPrinting) return this.#paint();
    if (Plot.#queue.size === 0) setTimeout(() => Plot.#paintQueued());
    if (!Plot.#queue.has(this)) Plot.#queue.set(this, []);
  }

  /** The most pixels that it may have for each of the page's. */
  #densityLimit(): number {
    const share = Math.min(1, Math.sqrt(mostSharpPlots / Plot.#all.size));
    if (isPrinting) return Math.max(2, 3 * share);
    const sharp = devicePixelRatio * this.#enlargement;
    return this.#isOnScreen || share === 1 ? sharp : Math.min(sharp, Math.max(0.5, 2 * share));
  }

  #paint(): void {
    for (const resolve of Plot.#queue.get(this) ?? []) resolve();
    Plot.#queue.delete(this);
    const laidOut = isPrinting ? onPaper(this.#laidOut) : this.#laidOut;
    if (!this.#source || !this.isConnected || Math.min(laidOut.width, laidOut.height) < smallest) return;
    const { draw, zoom } = this.#source;
    const limit = this.#densityLimit();
    this.size = { width: laidOut.width / zoom, height: laidOut.height / zoom };
    const surface = [this.size.width, this.size.height, zoom, limit].join();
    // Chromium prints a canvas by replaying what was drawn, so clearing an upper one would wipe those below.
    const layers = isPrinting ? [draw(this.size).flat()] : draw(this.size);
    while (this.children.length > layers.length) this.lastElementChild?.remove();
    layers.forEach((shapes, index) => {
      const canvas = (this.children[index] ?? this.appendChild(document.createElement("canvas"))) as HTMLCanvasElement;
      const isStale = shapes !== this.layers[index] || surface !== this.#surface;
      const context = isStale ? canvas.getContext("2d") : null;
      if (!context) return;
      const density = this.#isOnScreen && !isPrinting ? affordableDensity(limit, this.#sharpen) : limit;
      const [width, height] = [Math.round(laidOut.width * density), Math.round(laidOut.height * density)];
      if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
      context.setTransform(width / this.size.width, 0, 0, height / this.size.height, 0, 0);
      context.clearRect(0, 0, this.size.width, this.size.height);
      paint(context, shapes);
    });
    this.layers = layers;
    this.#surface = surface;
  }
}
