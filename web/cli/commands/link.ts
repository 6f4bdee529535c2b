import { loadEngine } from "../../../wasm/engine.ts";
import { completed } from "../../lab/experiment.ts";
import { fragmentOf, tooLargeForLink } from "../../share/link.ts";
import { UsageError, type Command } from "../command.ts";
import { dataHelp, dataOptions } from "../data.ts";
import { sceneFrom } from "../input.ts";

function pageAt(base: unknown): URL {
  const page =
    typeof base === "string" && /^(https?|file):\/\//i.test(base) && URL.canParse(base) ? new URL(base) : undefined;
  if (!page) throw new UsageError("--base must be the address of the site, such as https://example.edu/lab/.");
  page.pathname = page.pathname.replace(/\/index\.html$/, "/");
  if (!/\.html?$/.test(page.pathname)) page.pathname = page.pathname.replace(/\/?$/, "/playground.html");
  return page;
}

export const link: Command = {
  usage: "SCENE --base URL [--data FILE.csv]",
  help: `Prints a link that opens the scene.

  --base URL   the site's folder, for its playground; or a page of it, such as embed.html
${dataHelp}`,
  takes: ["one scene"],
  options: { ...dataOptions, base: { type: "string" } },
  async run([source = ""], options) {
    const page = pageAt(options.base);
    const fragment = fragmentOf(completed(await loadEngine(), await sceneFrom(source, options)));
    if (!fragment) throw new UsageError(tooLargeForLink);
    console.log(new URL(fragment, page).href);
  },
};
