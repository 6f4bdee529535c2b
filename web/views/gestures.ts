import { locate, type Listeners } from "../draw/plot.ts";
import { clamp } from "../draw/scale.ts";
import { between, type Point } from "../draw/shapes.ts";

export interface GestureTarget {
  /** Scales the picture by `factor` about `from`, and then carries that point `to` another. */
  transform(from: Point, to: Point, factor: number): void;
  /** The pointer is over a point or has tapped it, or has left. */
  point(at: Point | undefined): void;
  /** Whether a plain turn of the wheel is for the picture, rather than for the page. */
  readonly ownsWheel: boolean;
  /** Likewise for a finger. */
  readonly ownsTouch: boolean;
  /** Whether the picture may be moved at all. */
  isOn?(): boolean;
}

const middle = ([a, b = a]: Point[]): Point => (a && b ? [(a[0] + b[0]) / 2, (a[1] + b[1]) / 2] : [0, 0]);
const spread = ([a, b]: Point[]): number => (a && b ? Math.max(1, Math.hypot(...between(a, b))) : 1);

/** Dragging, pinching, wheeling and pointing, from mouse, pen or fingers alike. */
export function gestures(target: GestureTarget): Listeners {
  const pressed = new Map<number, Point>();
  const release = (event: PointerEvent) => pressed.delete(event.pointerId);
  return {
    pointerdown(event) {
      if (event.button !== 0) return;
      target.point(locate(event));
      if (target.isOn?.() === false || (event.pointerType === "touch" && !target.ownsTouch)) return;
      (event.currentTarget as Element).setPointerCapture(event.pointerId);
      pressed.set(event.pointerId, locate(event));
    },
    pointermove(event) {
      if (!pressed.has(event.pointerId)) return target.point(locate(event));
      const before = [...pressed.values()];
      const after = [...pressed.set(event.pointerId, locate(event)).values()];
      target.transform(middle(before), middle(after), spread(after) / spread(before));
    },
    pointerup: release,
    pointercancel(event) {
      release(event);
      target.point(undefined);
    },
    pointerleave(event) {
      if (event.pointerType !== "touch") target.point(undefined);
    },
    wheel(event) {
      // A pinch on a trackpad arrives as the wheel with Ctrl held.
      if (target.isOn?.() === false || (!target.ownsWheel && !event.ctrlKey)) return;
      event.preventDefault();
      const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30) * (event.ctrlKey ? 4 : 1);
      target.transform(locate(event), locate(event), Math.exp(-clamp(pixels, -200, 200) / 500));
    },
  };
}
