import { html, type TemplateResult } from "lit";
import { paint } from "./canvas.ts";
import { affordableDensity } from "./pace.ts";
import type { Point, Shape, Size } from "./shapes.ts";
import type { Theme } from "./theme.ts";

/** Gives a picture's layers, bottom first. A layer is repainted only when it is a different array. */
export type Draw = (size: Size) => Shape[][];

/** Canvases that stay as large as the element, and as sharp as the screen. */
export class Plot extends HTMLElement {
  /** What is on show, for tests and exports. */
  layers: Shape[][] = [];
  size: Size = { width: 0, height: 0 };
  #source: { draw: Draw; zoom: number } | undefined;
  #laidOut: Size = { width: 0, height: 0 };
  /** What the canvases were last painted for, apart from their shapes. */
  #surface = "";
  readonly #sharpen = () => {
    this.#surface = "";
    this.#paint();
  };
  readonly #observer = new ResizeObserver(() => this.#measure());

  set source(source: { draw: Draw; zoom: number }) {
    this.#source = source;
    // After the rest of the update: lettering a canvas forces a layout, and one is enough.
    queueMicrotask(() => this.#paint());
  }

  connectedCallback(): void {
    this.#observer.observe(this);
    // Not only from the observer, which a hidden tab never calls.
    queueMicrotask(() => this.#measure());
  }

  disconnectedCallback(): void {
    this.#observer.disconnect();
  }

  /** Where an event is in the picture, however the page has been scaled. */
  locate({ clientX, clientY }: { clientX: number; clientY: number }): Point {
    const { left, top, width, height } = this.getBoundingClientRect();
    return [((clientX - left) / width) * this.size.width, ((clientY - top) / height) * this.size.height];
  }

  #measure(): void {
    this.#laidOut = { width: this.clientWidth, height: this.clientHeight };
    this.#paint();
  }

  #paint(): void {
    const smallest = 60;
    if (!this.#source || !this.isConnected || Math.min(this.#laidOut.width, this.#laidOut.height) < smallest) return;
    const { draw, zoom } = this.#source;
    this.size = { width: this.#laidOut.width / zoom, height: this.#laidOut.height / zoom };
    const surface = [this.size.width, this.size.height, zoom, devicePixelRatio].join();
    const layers = draw(this.size);
    while (this.children.length > layers.length) this.lastElementChild?.remove();
    layers.forEach((shapes, index) => {
      const canvas = (this.children[index] ?? this.appendChild(document.createElement("canvas"))) as HTMLCanvasElement;
      const isStale = shapes !== this.layers[index] || surface !== this.#surface;
      const context = isStale ? canvas.getContext("2d") : null;
      if (!context) return;
      const density = affordableDensity(this.#sharpen);
      const [width, height] = [Math.round(this.#laidOut.width * density), Math.round(this.#laidOut.height * density)];
      if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
      context.setTransform(width / this.size.width, 0, 0, height / this.size.height, 0, 0);
      context.clearRect(0, 0, this.size.width, this.size.height);
      paint(context, shapes);
    });
    this.layers = layers;
    this.#surface = surface;
  }
}

export type Listeners = Partial<{ [Name in keyof HTMLElementEventMap]: (event: HTMLElementEventMap[Name]) => void }>;

export function plot(theme: Theme, description: string, draw: Draw, on: Listeners = {}): TemplateResult {
  return html`<descent-lab-plot
    role="img"
    aria-label=${description}
    .source=${{ draw, zoom: theme.zoom }}
    @pointerdown=${on.pointerdown}
    @pointermove=${on.pointermove}
    @pointerup=${on.pointerup}
    @pointercancel=${on.pointercancel}
    @pointerleave=${on.pointerleave}
    @wheel=${on.wheel}
  ></descent-lab-plot>`;
}

export const locate = (event: MouseEvent): Point => (event.currentTarget as Plot).locate(event);
