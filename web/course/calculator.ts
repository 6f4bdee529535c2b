import type { Engine } from "../../wasm/engine.ts";
import { borrowing, Landscape, Race } from "../../wasm/handles.ts";
import { encode } from "../../wasm/protocol.ts";
import type { Scene } from "../../wasm/scene.ts";
import { formatCount, formatNumber, superscript } from "../draw/format.ts";
import type { Progress } from "../lab/experiment.ts";
import { measures, type Measure, type Subject } from "./measures.ts";
import { LessonError, withSetting } from "./settings.ts";

/** What the names in an expression mean. */
export interface Scope {
  /** The one that `@steps` is about. */
  scene?: Scene;
  named?: ReadonlyMap<string, Scene>;
  given?: Readonly<Record<string, number>>;
  /** For a student's scene, whose run may end before a step that is asked about. That counts as beyond any number. */
  isLenient?: boolean;
}

/** Stands for "never", which the formula language has no word for. */
const never = 1e300;

const relations: Record<string, (a: number, b: number, written: string) => boolean> = {
  "<": (a, b) => a < b,
  ">": (a, b) => a > b,
  "<=": (a, b) => a <= b,
  ">=": (a, b) => a >= b,
  "=": (a, b) => Math.abs(a - b) <= 1e-9 * Math.max(1, Math.abs(b)),
  // Equal to the digits that are written.
  "~": (a, b, written) => {
    const [, decimals = "", exponent = "0"] = /^\s*-?\d+(?:\.(\d+))?(?:e(-?\d+))?\s*$/.exec(written) ?? [];
    return Math.abs(a - b) <= 0.5 * 10 ** (Number(exponent) - decimals.length);
  },
};

/** The items between the bracket that `text` starts with and its partner, and the text after that. */
function bracketed(text: string): [items: string[], rest: string] {
  const items = [];
  for (let at = 0, depth = 0, from = 1; at < text.length; at++) {
    depth += Number("([".includes(text.charAt(at))) - Number(")]".includes(text.charAt(at)));
    if (depth > 1 || (depth === 1 && text[at] !== ",")) continue;
    items.push(text.slice(from, at).trim());
    from = at + 1;
    if (depth === 0) return [items.filter(Boolean), text.slice(from)];
  }
  throw new LessonError(`A bracket is not closed in ${text}.`);
}

/** As a lesson prints a number: a whole one in full, and others to so many digits. */
export function written(value: number, digits = 4): string {
  if (Number.isInteger(value) && Math.abs(value) < 1e9)
    return Math.abs(value) < 1e4 ? formatNumber(value, 9) : formatCount(value);
  return formatNumber(value, digits).replace(
    /e(.*)/,
    (_, exponent: string) => `×10${superscript(Number(exponent.replace("−", "-")))}`,
  );
}

/**
 * Answers a lesson's expressions: the formula language, with measures of runs such as `@bowl[lr=0.1].2.loss(20)`.
 * The runs' memory is held until `dispose`.
 */
export class Calculator {
  readonly #runs = new Map<string, { landscape: Landscape; race: Race; results: Progress[] }>();
  readonly #measures: Record<string, Measure>;

  constructor(
    readonly engine: Engine,
    more: Record<string, Measure> = {},
  ) {
    this.#measures = { ...measures, ...more };
  }

  async value(expression: string, scope: Scope): Promise<number> {
    return this.#evaluate(await this.#measured(expression, scope), scope);
  }

  /** An expression, and after `;` its digits. */
  async text(slot: string, scope: Scope): Promise<string> {
    const [, expression = slot, digits] = /^(.*); *(\d+)$/.exec(slot.trim()) ?? [];
    const value = await this.value(expression, scope);
    if (!(Math.abs(value) < never)) throw new LessonError(`${expression.trim()} has no finite value.`);
    return written(value, digits === undefined ? undefined : Number(digits));
  }

  /** Whether comparisons such as `1 < @kappa < 11 and @loss ~ 2.56` hold, and how they read with the measures put in. */
  async judge(claim: string, scope: Scope): Promise<{ holds: boolean; reading: string }> {
    const reading = await this.#measured(claim, scope);
    const holds = reading.split(/\band\b/).every((chain) => {
      const [first = "", ...rest] = chain.split(/([<>]=?|=|~)/);
      if (rest.length === 0) throw new LessonError(`${claim} compares nothing.`);
      return rest.every((sign, index) => {
        const [left, right = ""] = [rest[index - 1] ?? first, rest[index + 1]];
        return index % 2 === 1 || relations[sign]?.(this.#evaluate(left, scope), this.#evaluate(right, scope), right);
      });
    });
    return { holds, reading };
  }

  /** The scene with settings such as `lr=0.1, start[0]=2`. */
  async changed(scene: Scene, settings: string, scope: Scope): Promise<Scene> {
    for (const setting of bracketed(`[${settings}]`)[0]) {
      const [, path = "", expression = ""] = /^(.*?)\s*=(.*)$/s.exec(setting) ?? [];
      scene = withSetting(scene, path || setting, await this.value(expression, scope));
    }
    return scene;
  }

  dispose(): void {
    for (const { landscape, race } of this.#runs.values()) for (const each of [race, landscape]) each.dispose();
    this.#runs.clear();
  }

  #evaluate(formula: string, { given }: Scope): number {
    const problem = { kind: "formula", formula, variables: ["unused"], constants: given } as const;
    return borrowing(new Landscape(this.engine, problem, 1), (landscape) => landscape.evaluate([0], false).value);
  }

  /** The text with a number in place of each measure. */
  async #measured(text: string, scope: Scope): Promise<string> {
    const [mark, name] = /@([a-z][\w-]*(?=[.[]))?/i.exec(text) ?? [];
    if (mark === undefined) return text;
    const before = text.slice(0, text.indexOf("@"));
    let rest = text.slice(before.length + mark.length);
    let scene = name === undefined ? scope.scene : scope.named?.get(name);
    if (!scene) throw new LessonError(name ? `No scene is named ${name}.` : `No scene comes before ${text}.`);
    let items: string[] = [];
    if (rest.startsWith("[")) [items, rest] = bracketed(rest);
    scene = await this.changed(scene, items.join(), scope);

    const [whole = "", run = "0", key = "", digits = "1"] = /^\.?(?:(\d+)\.)?([a-z]+)(\d+)?/i.exec(rest) ?? [];
    const measure = Object.hasOwn(this.#measures, key) ? this.#measures[key] : undefined;
    if (!measure)
      throw new LessonError(`"${key}" is not a measure. They are ${Object.keys(this.#measures).join(", ")}.`);
    [items, rest] = rest[whole.length] === "(" ? bracketed(rest.slice(whole.length)) : [[], rest.slice(whole.length)];
    const argument = items[0] === undefined ? undefined : await this.value(items[0], scope);
    const value = await measure(this.#subject(scene, Number(run)), argument, Number(digits) - 1);
    if (value === undefined && !scope.isLenient)
      throw new LessonError(`That run has no ${key}${argument === undefined ? "" : ` at ${argument}`}.`);
    return `${before}(${value !== undefined && Number.isFinite(value) ? value : never})${await this.#measured(rest, scope)}`;
  }

  #subject(scene: Scene, run: number): Subject {
    const key = encode({ ...scene, view: undefined });
    let ran = this.#runs.get(key);
    if (!ran) {
      const race = new Race(this.engine, scene);
      race.advance();
      const landscape = new Landscape(this.engine, scene.problem, race.settled.start.length);
      this.#runs.set(key, (ran = { landscape, race, results: scene.runs.map((_, index) => race.result(index)) }));
    }
    const result = ran.results[run];
    if (!result) throw new LessonError(`The scene has no run ${run}. They count from 0.`);
    return { ...ran, scene, run, result };
  }
}
