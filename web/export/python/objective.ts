import type { Landscape } from "../../../wasm/handles.ts";
import type { Product } from "../../../wasm/replies.ts";
import type {
  Columns,
  DataProblem,
  FitProblem,
  FormulaProblem,
  NetworkProblem,
  Problem,
  QuadraticProblem,
  SpectralProblem,
} from "../../../wasm/scene.ts";
import { printGraph } from "./expressions.ts";
import { defines } from "./library.ts";
import { bracketed, indented, keywords, literal, unreserved } from "./spelling.ts";

const methodNames: Record<Product, string> = {
  value: "loss",
  gradient: "grad",
  hessian: "hessian",
  "gauss-newton": "gauss_newton",
};

/** Distinct identifiers that shadow nothing the expressions use. */
function identifiersFor(names: string[]): string[] {
  const taken = new Set(["np", "self", "theta", "CONSTANTS"]);
  return names.map((name) => {
    let identifier = unreserved(/^[A-Za-z]\w*$/.test(name) ? name : "value");
    while (taken.has(identifier) || defines(identifier)) identifier += "_";
    taken.add(identifier);
    return identifier;
  });
}

const unpacked = (names: string[], from: string) =>
  names.length === 1
    ? [`(${names.join()},) = ${from}`]
    : names.join().length < 80
      ? [`${names.join(", ")} = ${from}`]
      : bracketed("(", names, `) = ${from}`);

/** `opening` binds the `inputs`, and `reduce` turns an expression for one row into one for all. */
function methodOf(
  landscape: Landscape,
  product: Product,
  inputs: string[],
  opening: string[],
  reduce = (code: string) => code,
): string[] {
  const expressions = landscape.expressions(product);
  const { lines, results } = printGraph(expressions, expressions.outputs.slice(product === "gradient" ? 1 : 0), inputs);
  const reduced = results.map(reduce);
  const rows = () => landscape.facts.variables.map((_, row) => `[${reduced.splice(0, row + 1).join(", ")}]`);
  const returned =
    product === "value"
      ? [`return ${reduced.join()}`]
      : product === "gradient"
        ? bracketed("return np.array([", reduced, "], float)")
        : bracketed("return symmetric([", rows(), "])");
  return ["", `def ${methodNames[product]}(self, theta):`, ...indented([...opening, ...lines, ...returned])];
}

function formulaOf({ constants = {} }: FormulaProblem, landscape: Landscape, products: Product[]): string[] {
  const { variables } = landscape.facts;
  const inputs = identifiersFor([...variables, ...Object.keys(constants)]);
  const constantNames = inputs.slice(variables.length);
  const hasConstants = constantNames.length > 0;
  const opening = [
    ...unpacked(inputs.slice(0, variables.length), "theta"),
    ...(hasConstants ? unpacked(constantNames, "np.array([*CONSTANTS.values()], float)") : []),
  ];
  const entries = Object.entries(constants).map((entry) => entry.map(literal).join(": "));
  return [
    ...(hasConstants ? [...bracketed("CONSTANTS = {", entries, "}"), "", ""] : []),
    "class Objective:",
    ...indented([
      `formula = ${literal(landscape.facts.text)}`,
      ...products.flatMap((product) => methodOf(landscape, product, inputs, opening)),
    ]),
    "",
    "",
    "OBJECTIVE = Objective()",
  ];
}

function quadraticOf({ Q, b = [], c = 0 }: QuadraticProblem): string[] {
  return [
    "class Objective:",
    ...indented([
      ...bracketed("Q = np.array([", Q.map(literal), "], float)"),
      ...bracketed("b = np.array([", Array.from(b, literal), "], float)"),
      `c = ${literal(c)}`,
      "",
      "def loss(self, theta):",
      "    return theta @ (0.5 * self.Q @ theta - self.b) - self.c",
      "",
      "def grad(self, theta):",
      "    return self.Q @ theta - self.b",
      "",
      "def hessian(self, _theta):",
      "    return self.Q",
    ]),
    "",
    "",
    "OBJECTIVE = Objective()",
  ];
}

/** OBJECTIVE, and VALIDATION if it is wanted: `kind` on the columns that `keys` name, with `more` arguments. */
function instancesOf(
  { data, validation }: DataProblem,
  keys: string[],
  names: string[],
  kind: string,
  more: string,
  validates: boolean,
): string[] {
  const instance = (name: string, columns: Columns) => [
    `${name} = ${kind}([`,
    ...indented(
      keys.flatMap((key, index) => [
        `# ${names[index]}`,
        ...bracketed("[", Array.from(columns[key] ?? [], literal), "],"),
      ]),
    ),
    `]${more})`,
  ];
  return [...instance("OBJECTIVE", data), ...(validates && validation ? instance("VALIDATION", validation) : [])];
}

function networkOf(problem: NetworkProblem<Columns>, validates: boolean): string[] {
  const { inputs = [], target = "y", hidden, activation, loss, reduction } = problem;
  const keys = [...inputs, target];
  return instancesOf(
    problem,
    keys,
    keys.map(literal),
    "Network",
    `, ${keywords({ hidden, activation, loss, reduction }).join(", ")}`,
    validates,
  );
}

function spectralOf({ spectrum, turned }: SpectralProblem): string[] {
  const curvatures =
    "dimension" in spectrum
      ? [
          `CURVATURES = np.${spectrum.spacing === "log" ? "geomspace" : "linspace"}(${[spectrum.min, spectrum.max, spectrum.dimension].map(literal).join(", ")})`,
        ]
      : bracketed("CURVATURES = [", Array.from(spectrum, literal), "]");
  return [...curvatures, `OBJECTIVE = Spectral(CURVATURES, turned=${literal(turned)})`];
}

function fitOf(problem: FitProblem, landscape: Landscape, products: Product[], validates: boolean): string[] {
  const { variables, features, text, sumsRows } = landscape.facts;
  const keys = [...features, problem.target ?? "y"];
  const inputs = identifiersFor([...variables, ...keys]);
  const opening = [
    ...unpacked(inputs.slice(0, variables.length), "theta"),
    ...unpacked(inputs.slice(variables.length), "self.columns"),
  ];
  return [
    "class Objective:",
    ...indented([
      `"""The ${problem.reduction} of the ${problem.loss} loss of each row."""`,
      "",
      `model = ${literal(text)}`,
      "",
      "def __init__(self, columns, weight=1):",
      "    self.columns, self.count, self.weight = np.asarray(columns, float), len(columns[0]), weight",
      "",
      "def on(self, rows, weight):",
      "    return Objective(self.columns[:, rows], weight)",
      "",
      "def reduce(self, each_row):",
      `    return self.weight * np.${sumsRows ? "sum" : "mean"}(np.broadcast_to(each_row, self.count), dtype=float)`,
      ...products.flatMap((product) => methodOf(landscape, product, inputs, opening, (code) => `self.reduce(${code})`)),
    ]),
    "",
    "",
    ...instancesOf(problem, keys, inputs.slice(variables.length), "Objective", "", validates),
  ];
}

/** Defines OBJECTIVE with the exact derivatives that `code` calls for, and VALIDATION if it names that. */
export function objectiveOf(problem: Problem, landscape: Landscape, code: string): string {
  const products = (Object.keys(methodNames) as Product[]).filter((product) =>
    code.includes(`.${methodNames[product]}(`),
  );
  const validates = code.includes("VALIDATION");
  if (problem.kind === "formula") return formulaOf(problem, landscape, products).join("\n");
  if (problem.kind === "fit") return fitOf(problem, landscape, products, validates).join("\n");
  const lines =
    problem.kind === "network"
      ? networkOf(problem as NetworkProblem<Columns>, validates)
      : "spectrum" in problem
        ? spectralOf(problem)
        : quadraticOf(problem);
  return lines.join("\n");
}
