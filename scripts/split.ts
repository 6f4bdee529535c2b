import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

/**
 * The ways into the core that only descent-lab-extras.js takes: surveys, updates on many lanes, and what the editors
 * and panels ask. They are called through pointers, so the call graph cannot tell.
 */
const waysIn = [
  /rules::\w+::update<64>/,
  /^descent::(Basins|Sweep|Cloud|Finder|Variance)::(proceed|accept)\(/,
  /__func<[^,]*(SurveyHandle::|::ask(Basins|Sweep|Cloud|Finder|Tune|Variance)\().*::operator\(\)/,
  /__func<.*queries::(remedy|suggest|step|line|memory|modes|curvature|landmarks|expressions)\(.*::operator\(\)/,
  /^descent::(prepareData\(|Basins::)/,
];

const features = ["simd", "exception-handling", "bulk-memory", "nontrapping-float-to-int"];

/** Binaryen writes unusual characters in a name as hexadecimal escapes. */
const readable = (name: string) =>
  name.replace(/\\([0-9a-f]{2})/g, (_, code: string) => String.fromCharCode(Number.parseInt(code, 16)));

/** The functions that something other than `waysIn` leads to. */
function neededByFigures(graph: string): string[] {
  const callees = new Map<string, string[]>();
  for (const [, caller = "", callee = ""] of graph.matchAll(/^ {2}"(.*)" -> "(.*)";/gm))
    callees.set(caller, [...(callees.get(caller) ?? []), callee]);
  // The graph draws exports grey, and rounds whatever has its address taken.
  const entries = Array.from(graph.matchAll(/^ {2}"(.*)" \[.*(?:rounded|gray)/gm), ([, name = ""]) => name);
  const needed = new Set(entries.filter((name) => !waysIn.some((way) => way.test(readable(name)))));
  for (const name of needed) for (const callee of callees.get(name) ?? []) needed.add(callee);
  return [...needed];
}

/** Parts a module whose functions are named into what every figure needs, and the rest. */
export function split(module: string, env: NodeJS.ProcessEnv): [first: Buffer, rest: Buffer] {
  const binaryen = (tool: string, ...args: string[]) =>
    execFileSync(
      join(env.EM_BINARYEN_ROOT ?? "", "bin", tool),
      [module, ...features.map((feature) => `--enable-${feature}`), ...args],
      { encoding: "utf8", maxBuffer: 1e9 },
    );
  const [kept, first, rest] = ["kept", "first", "rest"].map((part) => `${module}.${part}`) as [string, string, string];
  writeFileSync(kept, neededByFigures(binaryen("wasm-opt", "--quiet", "--print-call-graph")).join("\n"));
  binaryen(
    "wasm-split",
    `--keep-funcs=@${kept}`,
    "--quiet",
    "--no-placeholders",
    "--export-prefix=%",
    "-o1",
    first,
    "-o2",
    rest,
  );
  return [readFileSync(first), readFileSync(rest)];
}
