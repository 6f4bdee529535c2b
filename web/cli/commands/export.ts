import { extname } from "node:path";
import { UsageError, type Command } from "../command.ts";
import { dataHelp, dataOptions } from "../data.ts";
import { sceneFrom } from "../input.ts";
import { writeOut } from "../output.ts";

export const exportScene: Command = {
  usage: "SCENE -o FILE [--data FILE.csv]",
  help: `Writes the scene in the format that FILE ends in.

  .html             one live page that needs nothing else
  .svg .png .pdf    the figure
  .csv              every point of every run, at full precision
  .py               a NumPy script that takes the same steps
  .json             the scene, with every default written out

${dataHelp}`,
  takes: ["one scene"],
  options: { ...dataOptions, output: { type: "string", short: "o" } },
  async run([source = ""], options) {
    // Only now, since the views would slow every other command's start.
    const { formats, press } = await import("../press.ts");
    const path = String(options.output ?? "");
    const [format, write] = Object.entries(formats).find(([name]) => `.${name}` === extname(path).toLowerCase()) ?? [];
    if (!write) throw new UsageError(`-o must name a file that ends in one of .${Object.keys(formats).join(", .")}.`);
    const scene = await sceneFrom(source, options);
    await writeOut(path, await write(scene, await press()), [source, options.data]);
    if (scene.view?.show?.includes("surface") && ["svg", "png", "pdf"].includes(format ?? ""))
      console.error(
        `${path} has the contour map, since the 3-D view needs a browser. The page's Share button saves that.`,
      );
  },
};
