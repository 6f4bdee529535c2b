import { fontSize, markerCorners, pointAt, type Shape } from "./shapes.ts";

type Context = CanvasRenderingContext2D;

function tracePoints(context: Context, points: ArrayLike<number>): void {
  context.beginPath();
  let penDown = false;
  for (let at = 0; at + 1 < points.length; at += 2) {
    const x = points[at] ?? NaN;
    const y = points[at + 1] ?? NaN;
    const isPoint = Number.isFinite(x + y);
    if (isPoint && penDown) context.lineTo(x, y);
    else if (isPoint) context.moveTo(x, y);
    penDown = isPoint;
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

function paintText(context: Context, { at, text, align, halo, bold }: Shape & { kind: "text" }): void {
  context.font = `${bold ? 600 : 400} ${fontSize}px system-ui, sans-serif`;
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
      case "text":
        paintText(context, shape);
        break;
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
