import { dequal } from "dequal";
import type { Catalogue } from "../../wasm/replies.ts";
import type { Problem, Run, Scene } from "../../wasm/scene.ts";
import { isTyped } from "../../wasm/typed-runs.ts";

type Settings = Record<string, unknown>;

/** A setting's place, its two values, and whether a student may make that change. */
type Comparison = [path: string, set: unknown, given: unknown, isAllowed?: boolean];

const kindOf = (value: unknown) => (typeof value === "object" && value ? (value as Settings).kind : undefined);

function runComparisons(
  catalogue: Catalogue,
  path: string,
  set: Run,
  given: Run,
  may: (name: string) => boolean,
): Comparison[] {
  const [before, after] = [set as Settings, given as Settings];
  const mayChange = (key: string) => {
    const kind = kindOf(after[key]);
    const isSearch = catalogue.searches.some((search) => search.key === kind);
    const mayHaveKind = kind === undefined || kind === kindOf(before[key]) || may(isSearch ? "search" : "schedule");
    const belongsToMethod = !["lr", "batch", "start"].includes(key);
    // A typed rule could hold the answer itself, so being free to choose the method does not open it.
    if (key === "rule") return may(key) || (!isTyped(given) && may("method"));
    const isTypedFreely = key !== "method" && isTyped(given) && (may("rule") || may(`rule.${key}`));
    return key === "label" || ((may(key) || (belongsToMethod && (may("method") || isTypedFreely))) && mayHaveKind);
  };
  return Object.keys({ ...set, ...given }).map((key) => [`${path}.${key}`, before[key], after[key], mayChange(key)]);
}

function problemComparisons(set: Problem, given: Problem, may: (name: string) => boolean): Comparison[] {
  const [before, after] = [set, given] as unknown as [Settings, Settings];
  const namesOf = (settings: Settings) => Object.keys(settings.constants ?? {}).sort();
  const mayChange = (key: string) => key === "constants" && may(key) && dequal(namesOf(before), namesOf(after));
  return Object.keys({ ...set, ...given }).map((key) => [`problem.${key}`, before[key], after[key], mayChange(key)]);
}

function describe([path, set, given]: Comparison): string {
  const [from, to] = [set, given].map((value) => JSON.stringify(value) ?? "nothing") as [string, string];
  return `${path} is locked, and was changed${from.length + to.length < 120 ? ` from ${from} to ${to}` : ""}.`;
}

/** Each change from the scene that was `set` that its challenge does not allow. Both have every default written out. */
export function breachesOf(catalogue: Catalogue, set: Scene, given: Scene): string[] {
  const may = (name: string) => set.challenge?.editable.includes(name) ?? true;
  const termsOf = ({ challenge }: Scene) => challenge && { ...challenge, student: undefined };
  const comparisons: Comparison[] = [
    ...problemComparisons(set.problem, given.problem, may),
    ...(["start", "steps", "seed", "tolerance"] as const).map((key): Comparison => [
      key,
      set[key],
      given[key],
      may(key),
    ]),
    ["challenge", termsOf(set), termsOf(given)],
    ["runs.length", set.runs.length, given.runs.length],
    ...set.runs.flatMap((run, index) =>
      runComparisons(
        catalogue,
        `runs[${index}]`,
        run,
        given.runs[index] ?? run,
        (name) => index === set.challenge?.run && may(name),
      ),
    ),
  ];
  return comparisons.filter(([, before, after, isAllowed]) => !isAllowed && !dequal(before, after)).map(describe);
}
