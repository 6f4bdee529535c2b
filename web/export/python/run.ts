import type { Engine } from "../../../wasm/engine.ts";
import { assignmentOf } from "../../../wasm/handles.ts";
import type { Catalogue, Method, ProblemFacts, Syntax } from "../../../wasm/replies.ts";
import type { Batch, Run, Scene } from "../../../wasm/scene.ts";
import { linesOf, methodOf } from "../../lab/methods.ts";
import { Unexportable } from "../errors.ts";
import { identifierOf, printRule } from "./expressions.ts";
import { defines } from "./library.ts";
import { bracketed, indented, keywords, literal } from "./spelling.ts";

export interface Setting {
  engine: Engine;
  catalogue: Catalogue;
  scene: Scene;
  facts: ProblemFacts;
}

/** Lines for before the loop, and for each step before and after the update. */
interface Parts {
  setUp: string[];
  before: string[];
  after: string[];
}

type Fields = Record<string, unknown>;
type Rule = { kind: string; per?: string; warmup?: number } & Fields;

const namesIn = ({ kind, text, parts }: Syntax): string[] => (kind === "name" ? [text] : parts.flatMap(namesIn));

/** Says where each step's rows come from, and gives the steps in an epoch. */
function chooseRows({ scene, facts: { rowCount } }: Setting, batch: Batch | undefined, parts: Parts): number {
  if (!batch || (batch.size >= rowCount && batch.order !== "replacement")) {
    parts.setUp.push("J = OBJECTIVE");
    return 1;
  }
  const size = Math.min(batch.size, rowCount);
  parts.setUp.push(
    `batches = deal(OBJECTIVE, seed=${scene.seed}, ${keywords({ unbiased: false, ...batch, size }).join(", ")})`,
  );
  parts.before.push("J = next(batches)");
  return (batch.remainder === "drop" ? Math.floor : Math.ceil)(rowCount / size);
}

/** Gives a name its constant, its line search, or at each step its scheduled value. */
function assign({ facts }: Setting, name: string, value: unknown, stepsEachEpoch: number, parts: Parts): void {
  if (typeof value !== "object") return void parts.setUp.push(`${name} = ${literal(value)}`);
  const { kind, per, warmup, ...settings } = value as Rule;
  const stem = kind.replace("-", "_");
  if (defines(`${stem}_search`))
    return void parts.setUp.push(...bracketed(`${name} = LineSearch(`, [`${stem}_search`, ...keywords(settings)], ")"));
  const time = per === "epoch" ? `(t - 1) // ${stepsEachEpoch}` : "t - 1";
  parts.before.push(
    ...bracketed(`${name} = ${stem}_schedule(`, [kind === "on-rise" ? "rises" : time, ...keywords(settings)], ")"),
  );
  if (warmup) parts.before.push(`${name} *= min(1, ${per === "epoch" ? `(${time} + 1)` : "t"} / ${warmup})  # warm-up`);
  if (kind !== "on-rise" || parts.after.length > 0) return;
  const watched = `${facts.validationRowCount > 0 ? "VALIDATION" : "OBJECTIVE"}.loss(theta)`;
  parts.setUp.push(`rises, watched = 0, ${watched}`);
  parts.after.push(
    `if t % ${stepsEachEpoch} == 0:  # the end of an epoch`,
    `    earlier, watched = watched, ${watched}`,
    "    rises += 0 if watched <= earlier else 1",
  );
}

/** The method's own rule, line by line. What it reads before it sets starts at 0. */
function ruleOf({ engine }: Setting, method: Method, run: Fields, parts: Parts): string[] {
  if (method.rule.some(({ when }) => when && !when.includes("=")))
    throw new Unexportable(`${method.name} cannot be written as Python.`);
  const lines = linesOf(method, run).map(({ text, caption }) => ({ ...assignmentOf(engine, text), caption }));
  const known = new Set(["theta", "t", "lr", ...method.parameters.map(({ nameInRules }) => nameInRules)]);
  const given: string[] = [];
  for (const { target, value } of lines) {
    for (const name of new Set(namesIn(value).filter((each) => !known.has(each)))) {
      const isSet = lines.some((line) => line.target === name);
      if (name === "g" || name === "loss") given.push(`${name} = J.${name === "g" ? "grad" : name}(theta)`);
      else parts.setUp.push(`${identifierOf(name)} = ${isSet ? "np.float64(0)" : `np.${name.toLowerCase()}`}`);
      known.add(name);
    }
    known.add(target);
  }
  const remark = (caption: string) => caption && `  # ${caption.replace(/[\p{C}\p{Zl}\p{Zp}]/gu, " ")}`;
  return [
    ...given,
    ...lines.map(
      ({ target, value, caption }) => `${identifierOf(target)} = ${printRule(value, run.eps === 0)}${remark(caption)}`,
    ),
    ...(method.isTyped ? ["theta = theta + np.zeros(count)  # in case it came out as one number"] : []),
  ];
}

/** A generator of the run's points, for as many steps as it took in the engine. */
export function runOf(setting: Setting, run: Run, name: string, steps: number, ending: string): string {
  const method = methodOf(setting, run);
  const fields = run as Fields;
  const start = Array.from(run.start ?? setting.scene.start, literal);
  const parts: Parts = { setUp: bracketed("theta = np.array([", start, "], float)"), before: [], after: [] };
  if (method.isTyped) parts.setUp.push("count = len(theta)");
  const stepsEachEpoch = chooseRows(setting, fields.batch as Batch | undefined, parts);
  const takesLr = method.stepSize !== "own";
  if (takesLr) assign(setting, "lr", fields.lr, stepsEachEpoch, parts);

  const ownClass = `${method.key.replace(/(?:^|-)(.)/g, (_, letter: string) => letter.toUpperCase())}Method`;
  const isSearched = defines(`${(fields.lr as Rule | undefined)?.kind}_search`);
  const className = [...(isSearched ? [`Searched${ownClass}`] : []), ownClass].find(defines);
  let update: string[];
  if (className) {
    const settings = Object.fromEntries(method.parameters.map(({ key }) => [key, fields[key]]));
    parts.setUp.push(`method = ${className}(${keywords(settings).join(", ")})`);
    update = [`theta = method.step(J, theta${takesLr ? ", lr" : ""})`];
  } else {
    for (const { key, nameInRules } of method.parameters)
      if (nameInRules) assign(setting, identifierOf(nameInRules), fields[key], stepsEachEpoch, parts);
    update = ruleOf(setting, method, fields, parts);
  }
  const loop = [
    `for t in range(1, ${steps} + 1):`,
    ...indented([...parts.before, ...update, ...parts.after, "yield theta"]),
  ];
  const body = steps < 0 ? ["yield from ()"] : [...parts.setUp, "yield theta", ...loop];
  return [`def ${name}():`, ...indented([`"""${method.name}. ${ending}."""`, ...body])].join("\n");
}
