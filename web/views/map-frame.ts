import { boxWithin, Frame } from "../draw/frame.ts";
import type { Size } from "../draw/shapes.ts";
import type { Lab } from "../lab/lab.ts";

/** The scene's window in a map of this size, widened to give both axes one scale unless the view says otherwise. */
export function mapFrame({ dimension, view }: Lab, size: Size): Frame {
  const box = boxWithin(size, dimension > 1 ? 38 : 46, 1, 1);
  return dimension > 1 && view.equalAxes !== false ? Frame.undistorted(box, view.window) : new Frame(box, view.window);
}
