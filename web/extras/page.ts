import { unsafeCSS } from "lit";
import { restPart } from "../../wasm/generated/rest-part.ts";
import challengeStyles from "../challenge/challenge.css";
import { ChallengeDesk } from "../challenge/desk.ts";
import dataStyles from "../data/data.css";
import formStyles from "../editor/forms.css";
import layoutStyles from "../editor/layout.css";
import { workbench } from "../editor/workbench.ts";
import panelStyles from "../panels/panels.css";
import { ShareDialog } from "../share/dialog.ts";
import shareStyles from "../share/share.css";
import { surface } from "../surface/surface.ts";
import { crew } from "../surveys/crew.ts";
import { waysToStart } from "../surveys/hiring.ts";
import surveyStyles from "../surveys/surveys.css";
import { chart } from "../views/chart.ts";
import { extend } from "./extend.ts";
import { flatViews } from "./views.ts";

const views = [...flatViews, surface];

const mostWorkers = 16;

/** `address` is where this script came from. */
export function start(address: string): void {
  crew.ways = waysToStart(address, descentLabScript);
  crew.size = Math.min(mostWorkers, navigator.hardwareConcurrency || 2);
  extend({
    script: "descent-lab-extras",
    restOfEngine: restPart,
    views,
    styles: unsafeCSS(
      layoutStyles + formStyles + panelStyles + surveyStyles + shareStyles + challengeStyles + dataStyles,
    ),
    workbench,
    desk: (host) => new ChallengeDesk(host),
    shareDialog: (host) => new ShareDialog(host, [chart, ...views]),
  });
}
