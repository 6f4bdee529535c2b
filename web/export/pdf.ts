import PDFDocument from "pdfkit";
import { toBytes } from "pdfkit/output";
import { fontSize, haloWidth, type Picture, type Shape, alignShares } from "../draw/shapes.ts";
import { checkLetters, fonts } from "./fonts.ts";
import { baselineDrop, outlinesOf, pngOf, rounded, type Outline } from "./vector.ts";

type Page = PDFKit.PDFDocument;

const pointsInPixel = 0.75;

function drawOutline(page: Page, outline: Outline): void {
  if ("fill" in outline) return void page.fillColor(outline.fill, outline.opacity).path(outline.path).fill();
  const { color, width, dash = [], opacity } = outline.stroke;
  if (dash.length > 0) page.dash(dash as unknown as number, {});
  page.lineWidth(width).strokeColor(color, opacity).path(outline.path).stroke();
}

function drawText(page: Page, { at, text, color, align = "left", halo, bold }: Shape & { kind: "text" }): void {
  const words = text.replace(/\s/g, " ");
  const width = page.font(bold ? "bold" : "regular").widthOfString(words);
  const place = [rounded(at[0] - width * alignShares[align]), rounded(at[1] + baselineDrop * fontSize)] as const;
  const options = { lineBreak: false, baseline: "alphabetic" } as const;
  if (halo)
    page
      .save()
      .lineWidth(haloWidth)
      .strokeColor(halo)
      .text(words, ...place, { ...options, stroke: true })
      .restore();
  page.fillColor(color).text(words, ...place, options);
}

function draw(page: Page, shape: Shape): void {
  page.save();
  if (shape.kind === "text") drawText(page, shape);
  else if (shape.kind === "image") {
    const { left, top, width, height } = shape.box;
    page.image(pngOf(shape.source) as Buffer, left, top, { width, height });
  } else if ("shapes" in shape) {
    if (shape.kind === "moved") page.translate(...shape.by);
    else page.rect(shape.box.left, shape.box.top, shape.box.width, shape.box.height).clip();
    for (const inner of shape.shapes) draw(page, inner);
  } else for (const outline of outlinesOf(shape)) drawOutline(page, outline);
  page.restore();
}

/** One page of the picture's size, with its fonts inside. */
export function pdfOf(picture: Picture): Promise<Uint8Array> {
  checkLetters(picture);
  const page = new PDFDocument({
    size: [picture.width * pointsInPixel, picture.height * pointsInPixel],
    margin: 0,
    font: "",
    pdfVersion: "1.4",
    info: { Creator: "Descent Lab", Subject: picture.description },
  });
  const bytes = toBytes(page);
  for (const [name, font] of Object.entries(fonts)) page.registerFont(name, font);
  page.scale(pointsInPixel).fontSize(fontSize).lineJoin("round");
  for (const shape of picture.shapes) draw(page, shape);
  page.end();
  return bytes;
}
