import { loadEngine } from "../../../wasm/engine.ts";
import type { Basins } from "../../../wasm/findings.ts";
import { borrowing, Race } from "../../../wasm/handles.ts";
import type { Window } from "../../../wasm/scene.ts";
import { basins as mapBasins } from "../../../wasm/surveys.ts";
import { formatCount } from "../../draw/format.ts";
import { basinsOf, formatShare, placeWords } from "../../surveys/questions.ts";
import { UsageError } from "../command.ts";
import { aligned, plain } from "../printers.ts";
import { endColumns, numbersIn, runIn, runOption, sizeIn, statusShares, surveyCommand } from "../surveys.ts";

function tableOf(found: Basins): string {
  const counts = found.places.map(() => 0);
  for (const place of found.basin) if (place >= 0) counts[place] = (counts[place] ?? 0) + 1;
  const rows = found.places.map(({ kind, point, loss }, place) => [
    String(place),
    placeWords[kind],
    point.map((value) => plain(value)).join(", "),
    plain(loss),
    formatShare((counts[place] ?? 0) / found.basin.length),
  ]);
  const places = rows.length > 0 ? aligned([["basin", "kind", "at", "loss", "starts"], ...rows]) : "";
  return `${formatCount(found.basin.length)} starts: ${statusShares(found)}\n${places}`;
}

export const basins = surveyCommand({
  about: "Runs from every node of a grid, and says where the runs end.",
  options: {
    ...runOption,
    size: ["NXxNY", "the nodes along each side; 256 by default"],
    window: ["X0,X1,Y0,Y1", "by default the scene's; write --window=-5,5,-5,5 if it begins with a minus"],
  },
  async ask(scene, options, watch) {
    const given = (numbersIn(options, "window") as Window | undefined) ?? scene.view?.window;
    const window = borrowing(new Race(await loadEngine(), scene), (race) => given ?? (race.advance(), race.frame()));
    const run = scene.runs[runIn(scene, options)];
    if (!run) throw new UsageError("This needs a scene with at least one run.");
    const request = basinsOf(scene, run, window, sizeIn(options, 256));
    const found = await mapBasins(request, watch);
    const { status, steps, loss, basin } = found;
    const [nx, ny] = request.size;
    const along = (low: number, high: number, share: number) => (share === 1 ? high : low + (high - low) * share);
    const start1 = steps.map((_, node) => along(window[0], window[1], (node % nx) / (nx - 1)));
    const start2 = steps.map((_, node) => along(window[2], window[3], Math.floor(node / nx) / (ny - 1)));
    return {
      table: () => tableOf(found),
      json: { window, size: request.size, ...found },
      columns: { start1, ...(ny > 1 ? { start2 } : {}), status, steps, loss, basin, ...endColumns(found) },
    };
  },
});
