import { unsafeCSS } from "lit";
import formStyles from "../editor/forms.css";
import layoutStyles from "../editor/layout.css";
import { workbench } from "../editor/workbench.ts";
import type { FigureClass } from "../figure/registry.ts";
import { arrows } from "../panels/arrows.ts";
import { batchContours } from "../panels/batch-contours.ts";
import { curvature } from "../panels/curvature.ts";
import { data } from "../panels/data.ts";
import { direction } from "../panels/direction.ts";
import { alongTheLine } from "../panels/line.ts";
import { memory } from "../panels/memory.ts";
import panelStyles from "../panels/panels.css";
import { scoreboard } from "../panels/scoreboard.ts";
import { step } from "../panels/step.ts";
import { surface } from "../surface/surface.ts";

void customElements.whenDefined("descent-lab").then((figure) =>
  (figure as unknown as FigureClass).extend({
    views: [scoreboard, step, alongTheLine, direction, curvature, memory, data, batchContours, arrows, surface],
    styles: unsafeCSS(layoutStyles + formStyles + panelStyles),
    workbench,
  }),
);
