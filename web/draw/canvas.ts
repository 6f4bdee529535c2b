import { fontSize, markerCorners, pointAt, type Shape } from "./shapes.ts";

type Context = CanvasRenderingContext2D;

/** How far, in pixels, a point may lie from a straight run and still be left out of it. */
const straightness = 0.15;

/** Stroking costs by the corner, so points that carry straight on are passed over. */
function tracePoints(context: Context, points: ArrayLike<number>): void {
  context.beginPath();
  let [fromX, fromY, x, y, alongX, alongY, reached] = [NaN, NaN, NaN, NaN, NaN, NaN, 0];
  for (let at = 0; at <= points.length; at += 2) {
    const nextX = points[at] ?? NaN;
    const nextY = points[at + 1] ?? NaN;
    const ahead = (nextX - fromX) * alongX + (nextY - fromY) * alongY;
    if (ahead >= reached && Math.abs((nextX - fromX) * alongY - (nextY - fromY) * alongX) < straightness) {
      reached = ahead;
    } else {
      // A canvas ignores a point that is not finite.
      if (Number.isFinite(x + y)) context.lineTo(x, y);
      else context.moveTo(nextX, nextY);
      reached = Math.sqrt((nextX - x) ** 2 + (nextY - y) ** 2);
      [fromX, fromY, alongX, alongY] = [x, y, (nextX - x) / reached, (nextY - y) / reached];
    }
    x = nextX;
    y = nextY;
  }
}

function paintMarks(context: Context, { points, marker, radius, edge }: Shape & { kind: "marks" }): void {
  context.lineWidth = 3;
  context.setLineDash([]);
  for (let index = 0; 2 * index < points.length; index++) {
    const [x, y] = pointAt(points, index);
    context.beginPath();
    if (marker === "circle") context.arc(x, y, radius, 0, 2 * Math.PI);
    for (const [dx, dy] of markerCorners[marker]) context.lineTo(x + radius * dx, y + radius * dy);
    context.closePath();
    if (edge) {
      context.strokeStyle = edge;
      context.stroke();
    }
    context.fill();
  }
}

function paintText(context: Context, { at, text, align, halo }: Shape & { kind: "text" }): void {
  context.textAlign = align ?? "left";
  context.textBaseline = "middle";
  if (halo) {
    context.setLineDash([]);
    context.lineWidth = 3.5;
    context.strokeStyle = halo;
    context.strokeText(text, ...at);
  }
  context.fillText(text, ...at);
}

export function paint(context: Context, shapes: readonly Shape[]): void {
  // Setting a font is slow even when it does not change.
  let font = "";
  for (const shape of shapes) {
    context.globalAlpha = ("opacity" in shape ? shape.opacity : undefined) ?? 1;
    if ("color" in shape) context.fillStyle = context.strokeStyle = shape.color;
    context.lineJoin = shape.kind === "line" ? "bevel" : "round";
    switch (shape.kind) {
      case "line":
        context.lineWidth = shape.width;
        context.setLineDash(shape.dash ?? []);
        tracePoints(context, shape.points);
        context.stroke();
        break;
      case "area":
        tracePoints(context, shape.points);
        context.fill();
        break;
      case "marks":
        paintMarks(context, shape);
        break;
      case "text": {
        const wanted = `${shape.bold ? 600 : 400} ${fontSize}px system-ui, sans-serif`;
        if (wanted !== font) context.font = font = wanted;
        paintText(context, shape);
        break;
      }
      case "image":
        context.drawImage(shape.source, shape.box.left, shape.box.top, shape.box.width, shape.box.height);
        break;
      case "clip":
        context.save();
        context.beginPath();
        context.rect(shape.box.left, shape.box.top, shape.box.width, shape.box.height);
        context.clip();
        paint(context, shape.shapes);
        context.restore();
    }
  }
}
