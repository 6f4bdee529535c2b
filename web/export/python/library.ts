import arithmetic from "./arithmetic.py";
import batches from "./batches.py";
import methods from "./methods.py";
import problems from "./problems.py";
import schedules from "./schedules.py";
import searches from "./searches.py";

/** Each top-level definition of the Python files beside this one, by name, with what it needs before it. */
const definitions = new Map(
  [arithmetic, batches, problems, schedules, searches, methods]
    .flatMap((file) => file.split(/\n\n+(?=\S)/))
    .flatMap((block) => {
      const [, kind, name] = /^(def |class |)(\w+)(?=[(:]| = )/.exec(block) ?? [];
      return kind === undefined || name === undefined ? [] : [[name, block.trim()] as const];
    }),
);

export const defines = (name: string): boolean => definitions.has(name);

/** The definitions that some code uses, directly or through others. */
export function definitionsFor(code: string): string[] {
  const used = new Set<string>();
  const scan = (text: string) => {
    for (const name of new Set(text.replace(/""".*?"""|"(?:\\.|[^"\\\n])*"|#.*/g, "").match(/\w+/g))) {
      const definition = used.has(name) ? undefined : definitions.get(name);
      if (definition === undefined) continue;
      used.add(name);
      scan(definition);
    }
  };
  scan(code);
  return [...definitions].flatMap(([name, definition]) => (used.has(name) ? [definition] : []));
}
