import type { Expressions, Syntax } from "../../../wasm/replies.ts";
import { defines } from "./library.ts";
import { literal, unreserved } from "./spelling.ts";

/** Text, and how tightly it binds. */
type Code = readonly [text: string, rank: number];

const [sum, product, negation, power, atom] = [0, 1, 2, 3, 4];
const longestInline = 60;

const within = ([text, rank]: Code, least: number) => (rank >= least ? text : `(${text})`);
const call = (name: string, ...parts: Code[]): Code => [`${name}(${parts.map(([text]) => text).join(", ")})`, atom];
// Brackets on the right are kept, since sums and products of doubles do not regroup.
const infix = (a: Code, sign: string, b: Code, rank: number): Code => [
  `${within(a, rank)} ${sign} ${within(b, rank + 1)}`,
  rank,
];
const raised = (a: Code, b: Code): Code => [`${within(a, atom)}**${within(b, atom)}`, power];
const negated = (a: Code): Code => [`-${within(a, power)}`, negation];
const isNumber = ([text]: Code) => /^-?[\d.e+-]+$/.test(text);

const numpyNames: Record<string, string> = {
  norm: "sqrt",
  min: "minimum",
  max: "maximum",
  asin: "arcsin",
  acos: "arccos",
  atan: "arctan",
};

const operations: Record<string, (a: Code, b: Code) => Code> = {
  // The order of two operands never changes the result, so it is chosen for reading.
  add: (a, b) => (b[1] === sum && a[1] > sum ? infix(b, "+", a, sum) : infix(a, "+", b, sum)),
  mul: (a, b) =>
    isNumber(b) || (b[1] === product && !isNumber(a)) ? infix(b, "*", a, product) : infix(a, "*", b, product),
  sub: (a, b) => infix(a, "-", b, sum),
  div: (a, b) => infix(a, "/", b, product),
  neg: negated,
  square: (a) => raised(a, ["2", atom]),
  pow: raised,
  evenpow: (a, b) => raised(call("np.abs", a), b),
  oddpow: (a, b) => call("odd_power", a, b),
  equal: (a, b) => call("np.float64", [`${a[0]} == ${b[0]}`, sum]),
  gate: (a, b) => call("gate", a, b),
  ratio: (a, b) => call("ratio", a, b),
  sigmoid: (a) => call("sigmoid", a),
};

const applied = (operation: string, parts: Code[]): Code =>
  operations[operation]?.(...(parts as [Code, Code])) ?? call(`np.${numpyNames[operation] ?? operation}`, ...parts);

/** The engine's own nodes carry further operands, which only save it work. */
const operandsOf = ([operation, ...operands]: Expressions["nodes"][number]) =>
  operands.slice(0, operation === "sigmoid" || operation === "tanh" ? 1 : 2);

/** Lines that name the parts which are shared or long, and then each of the `outputs` as one expression. */
export function printGraph(
  { nodes, values }: Expressions,
  outputs: number[],
  inputs: string[],
): { lines: string[]; results: string[] } {
  const uses = new Uint32Array(nodes.length);
  const use = (id: number) => (uses[id] = (uses[id] ?? 0) + 1);
  outputs.forEach(use);
  for (const [id, node] of [...nodes.entries()].reverse()) if (uses[id]) operandsOf(node).forEach(use);

  const lines: string[] = [];
  const codes = new Map<number, Code>();
  const codeOf = (id: number): Code => codes.get(id) ?? ["", atom];
  let prefix = "part";
  while (inputs.some((input) => input.startsWith(prefix))) prefix += "_";
  nodes.forEach((node, id) => {
    const [operation, value] = [node[0], values[id] ?? NaN];
    if (!uses[id]) return;
    if (operation === "input") return codes.set(id, [inputs[value] ?? "", atom]);
    if (operation === "literal") return codes.set(id, [literal(value), value < 0 ? negation : atom]);
    const code = applied(operation, operandsOf(node).map(codeOf));
    const isNamed =
      ((uses[id] ?? 0) > 1 && code[0].length > 6) || (code[0].length > longestInline && !outputs.includes(id));
    if (isNamed) lines.push(`${prefix}${lines.length + 1} = ${code[0]}`);
    codes.set(id, isNamed ? [`${prefix}${lines.length}`, atom] : code);
  });
  return { lines, results: outputs.map((id) => codeOf(id)[0]) };
}

const inRuns = new Set([
  "np",
  "J",
  "OBJECTIVE",
  "VALIDATION",
  "batches",
  "count",
  "earlier",
  "next",
  "len",
  "float",
  "range",
  "rises",
  "watched",
]);

/** A name of an update rule, which must shadow nothing that a run uses. */
export const identifierOf = (name: string): string =>
  inRuns.has(name) || defines(name) ? `${name}_` : unreserved(name);

const zero: Code = ["0", atom];
const ruleFunctions: Record<string, (...parts: Code[]) => Code> = {
  grad: (point) => call("J.grad", point),
  dot: (a, b) => call("np.sum", infix(a, "*", b, product)),
  norm: (a) => call("np.linalg.norm", a),
  min: (...parts) => parts.reduce((a, b) => applied("min", [a, b])),
  max: (...parts) => parts.reduce((a, b) => applied("max", [a, b])),
  ln: (a) => applied("log", [a]),
  relu: (a) => applied("max", [a, zero]),
  softplus: (a) => applied("logaddexp", [a, zero]),
};

/** A formula of an update rule. With `guardsDivision`, 0/0 is 0, as it is in the engine. */
export function printRule(syntax: Syntax, guardsDivision: boolean): string {
  const print = ({ kind, text, joins, parts }: Syntax): Code => {
    const codes = parts.map(print);
    const join = (total: Code, part: Code, index: number) => {
      const sign = joins.charAt(index);
      return sign === "/" && guardsDivision
        ? call("ratio", total, part)
        : infix(total, sign, part, kind === "sum" ? sum : product);
    };
    if (kind === "number" || kind === "name")
      return [kind === "name" ? identifierOf(text) : literal(Number(text)), atom];
    if (kind === "sum" || kind === "product") return codes.reduce(join);
    if (kind === "call") return ruleFunctions[text]?.(...codes) ?? applied(text, codes);
    return applied(kind === "power" ? "pow" : "neg", codes);
  };
  return print(syntax)[0];
}
