import { fontSize, type Box, type Point, type Shape, alignShares } from "./shapes.ts";

type Text = Shape & { kind: "text" };

/** A little generous, since fonts differ. */
export const widthOf = (words: string): number => 0.62 * fontSize * words.length;

function spanOf({ at: [x], text, align }: Text): [number, number] {
  const width = widthOf(text);
  const left = x - width * alignShares[align ?? "left"];
  return [left, left + width];
}

/** Puts labels on top, each moved as little as will keep it inside the box, and off earlier ones and `handles`. */
export function declutter(shapes: Shape[], box: Box, handles: Point[]): Shape[] {
  const placed: Text[] = [];
  const lineHeight = fontSize + 2;
  for (const label of shapes.filter((shape) => shape.kind === "text")) {
    const [left, right] = spanOf(label);
    const [x, y] = label.at;
    if (right < box.left || left > box.left + box.width || y < box.top - 30 || y > box.top + box.height + 30) continue;
    // Two views may name the same arrow.
    if (placed.some((other) => other.text === label.text && Math.hypot(other.at[0] - x, other.at[1] - y) < 150))
      continue;
    const dx = Math.max(box.left + 3 - left, Math.min(0, box.left + box.width - right));
    const isFree = (height: number) =>
      handles.every(([hx, hy]) => Math.abs(hy - height) > 17 || hx < left + dx - 11 || hx > right + dx + 11) &&
      height > box.top + 7 &&
      height < box.top + box.height - 7 &&
      placed.every(
        (other) =>
          Math.abs(other.at[1] - height) >= lineHeight || spanOf(other)[0] > right + dx || spanOf(other)[1] < left + dx,
      );
    const dy = [0, 5, -5, 10, -10, 15, -15, 22, -22, 30, -30, 42, -42].find((shift) => isFree(y + shift)) ?? 0;
    placed.push({ ...label, at: [x + dx, y + dy] });
  }
  return [...shapes.filter((shape) => shape.kind !== "text"), ...placed];
}
