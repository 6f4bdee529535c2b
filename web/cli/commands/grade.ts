import { dequal } from "dequal";
import Papa from "papaparse";
import { loadEngine } from "../../../wasm/engine.ts";
import type { Scene } from "../../../wasm/scene.ts";
import { graderOf, type Grade } from "../../challenge/grade.ts";
import { csvRows } from "../../export/report.ts";
import { readScene, UnreadableScene } from "../../share/link.ts";
import { UsageError, type Command } from "../command.ts";
import { readText, sceneFrom } from "../input.ts";
import { writeOut } from "../output.ts";

const linkPattern = /(?:(?:https?|file):\/\/[^\s#"<>]*)?#scene[\w.=%-]*/g;

/** Mail filters wrap a link, escaped, in one of their own. */
const unwrapped = (text: string) => text.replace(/https?:\/\/[^\s"<>]*?%23scene%3D([\w.-]*)[^\s"<>]*/gi, "#scene=$1");

function leadsTo(scene: Scene, link: string): boolean {
  try {
    return dequal(readScene(link), scene);
  } catch (error) {
    if (error instanceof UnreadableScene) return false;
    throw error;
  }
}

/** The challenge's own link, quoted beside an answer, is not a second answer. */
function answersIn(text: string, original: Scene): string[] {
  const links = [...new Set(text.match(linkPattern))];
  const changed = links.filter((link) => !leadsTo(original, link));
  return changed.length > 0 ? changed : links;
}

/** A row of a spreadsheet, or a line of plain text, at a time. */
function rowsOf(text: string): string[][] {
  const lines = text.replace(/\r\n?/g, "\n");
  // Blank rows would spoil the guess, but they count in a row's number.
  const { delimiter } = Papa.parse(lines, { delimitersToGuess: [",", "\t", ";"], skipEmptyLines: "greedy" }).meta;
  const { data, errors } = Papa.parse<string[]>(lines, { delimiter });
  return errors.some(({ type }) => type === "Quotes") ? lines.split("\n").map((line) => [line]) : data;
}

export const grade: Command = {
  usage: "CHALLENGE ANSWERS [-o FILE.csv]",
  help: `Runs each answer link again, holds it to the challenge, and prints a CSV with a row for each.

  CHALLENGE      the link that students were given, or its scene file
  ANSWERS        a text or CSV file with a link in each row, or - for standard input
  -o FILE.csv    writes the CSV there`,
  takes: ["a challenge", "a file of answers"],
  options: { output: { type: "string", short: "o" } },
  async run([source = "", answers = ""], { output }) {
    const original = await sceneFrom(source, {});
    if (!original.challenge)
      throw new UsageError("That scene is not a challenge. The playground's Share button makes one.");
    const gradeOf = graderOf(await loadEngine(), original);
    const none: Grade = { verdict: "no answer", reason: "There is no link in this row." };
    const rows = rowsOf(readText(answers, { fatal: true })).flatMap((row, index) => {
      const cells = row.map(unwrapped);
      const links = answersIn(cells.join(" "), original);
      const beside = cells
        .map((cell) => cell.replace(linkPattern, "").trim())
        .filter(Boolean)
        .join(", ");
      const grades = links.length > 0 ? links.map(gradeOf) : beside ? [none] : [];
      return grades.map(({ student, verdict, reason, spent, lowest, settings }) => [
        index + 1,
        beside,
        student,
        verdict,
        reason,
        spent,
        lowest,
        settings,
      ]);
    });
    if (rows.every((row) => row[3] === none.verdict)) throw new UsageError(`There are no answer links in ${answers}.`);
    const table = csvRows([["row", "text", "student", "verdict", "reason", "spent", "lowest", "settings"], ...rows]);
    // The mark tells a spreadsheet that names are in UTF-8.
    if (typeof output === "string") await writeOut(output, [`\ufeff${table}`], [source, answers]);
    else process.stdout.write(table);
  },
};
