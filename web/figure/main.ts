import { Plot } from "../draw/plot.ts";
import { chart } from "../views/chart.ts";
import { table } from "../views/table.ts";
import { Figure } from "./element.ts";

const address = (document.currentScript as HTMLScriptElement | null)?.src;
let extras: Promise<void> | undefined;

/** A classic script beside this one, since modules and `fetch` do not work from a file or a sandbox. */
Figure.loadExtras = () =>
  (extras ??= new Promise((resolve, reject) => {
    const script = document.createElement("script");
    script.src = new URL("descent-lab-extras.js", address || document.baseURI).href;
    script.onload = () => resolve();
    script.onerror = () =>
      reject(new Error("This figure needs descent-lab-extras.js, in the same folder as descent-lab.js."));
    document.head.append(script);
  }));

// A page may well include the script once for each figure.
if (!customElements.get("descent-lab")) {
  Figure.extend({ views: [chart, table] });
  customElements.define("descent-lab-plot", Plot);
  customElements.define("descent-lab", Figure);
}
