import type { ViewKind } from "../figure/registry.ts";
import { arrows } from "../panels/arrows.ts";
import { batchContours } from "../panels/batch-contours.ts";
import { curvature } from "../panels/curvature.ts";
import { data } from "../panels/data.ts";
import { direction } from "../panels/direction.ts";
import { alongTheLine } from "../panels/line.ts";
import { memory } from "../panels/memory.ts";
import { scoreboard } from "../panels/scoreboard.ts";
import { step } from "../panels/step.ts";
import { timing } from "../panels/timing.ts";
import { basins } from "../surveys/basins.ts";
import { cloud } from "../surveys/cloud.ts";
import { finder } from "../surveys/finder.ts";
import { sweep } from "../surveys/sweep.ts";
import { variance } from "../surveys/variance.ts";

/** The second script's views that draw with shapes alone, and so can be exported with no browser. */
export const flatViews: ViewKind[] = [
  scoreboard,
  step,
  alongTheLine,
  direction,
  curvature,
  memory,
  data,
  timing,
  batchContours,
  arrows,
  basins,
  sweep,
  finder,
  cloud,
  variance,
];
