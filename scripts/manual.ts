import type { Catalogue, CatalogueEntry, Method, Parameter } from "../wasm/replies.ts";

const cell = (text: string) => text.replaceAll("|", "\\|");
const table = (head: string[], rows: string[][]) =>
  [head, head.map(() => "---"), ...rows].map((row) => `| ${row.map(cell).join(" | ")} |`).join("\n");

function fields(parameters: Parameter[]): string {
  const row = (each: Parameter) => [
    `\`${each.key}\``,
    `${each.valid}${each.schedulable ? ", or a schedule" : ""}`,
    "default" in each ? `\`${JSON.stringify(each.default)}\`` : "required",
    each.help,
  ];
  return parameters.length > 0 ? `${table(["field", "values", "default", "meaning"], parameters.map(row))}\n\n` : "";
}

const stepSizes: Record<Method["stepSize"], string> = {
  required: "`lr` is required.",
  one: "`lr` defaults to 1.",
  searched: "`lr` defaults to the `wolfe` search.",
  own: "It takes no `lr` or `batch`, counts accepted steps only, and records `lr` as 1.",
};

const heading = ({ key, name }: CatalogueEntry) => `### \`${key}\`: ${name}\n\n`;

function method(entry: Method): string {
  const width = Math.max(...entry.rule.map(({ text }) => text.length));
  const rule = entry.rule.map(
    ({ text, caption, when }) => `${text.padEnd(width)}  # ${when.includes("=") ? `${when}: ` : ""}${caption}`,
  );
  const takes = `${stepSizes[entry.stepSize]}${entry.takesSearch ? " It may be a line search." : ""}`;
  const source = entry.key === "custom" ? "See [your own update rule](rules.md)." : `Source: ${entry.source}.`;
  return `${heading(entry)}${entry.summary} ${takes} ${source}\n\n\`\`\`\n${rule.join("\n")}\n\`\`\`\n\n${fields(entry.parameters)}`;
}

const conventions = [
  ["has ½ in its squared loss", 'use `"loss": "half-squared"`; and `"reduction": "sum"` if it does not average'],
  [
    "keeps the step size in the velocity, as in v ← βv − ηg",
    'use `"form": "inside"`. The paths are the same until η changes',
  ],
  ["averages, as in m ← βm + (1 − β)g", "multiply its step size by 1 − β"],
  ["is PyTorch's `nesterov=True`", "its parameters are the look-ahead points p of `nag`, and not θ"],
  ["has ε under the root, as Optax's AdaGrad and RMSProp do", 'use `"epsInside": true`'],
  ["starts AdaGrad's sum above 0, as Optax does by default", "add that start to `eps`, with `epsInside`"],
  ["calls RMSProp's β α, ρ or the decay", "check its value, since 0.9 is as common as PyTorch's 0.99"],
  ["numbers the first step 0", "its 1 − β^(t+1) is 1 − βᵗ here"],
  ["has Fletcher and Reeves's conjugate gradients", "it agrees with `cg` only on a quadratic with exact searches"],
  ["is SciPy's Nelder–Mead", "give it the first simplex from here, since its own is smaller"],
];

/** docs/methods.md */
export function methodsPage({ methods, schedules, searches, timing, batch }: Catalogue): string {
  const rules = (entries: Catalogue["schedules"], lead: string) =>
    entries.map((entry) => `${heading(entry)}${lead} ${entry.equation}.\n\n${fields(entry.parameters)}`).join("");
  return `<!-- The build writes this page from the catalogue in core/. -->

# Methods, schedules, line searches and batches

[Scenes](scenes.md) says how these combine, and when a run stops.

## Methods

\`theta\` is the point, \`lr\` the step size, \`grad\` the gradient (on the present batch, if there is one), and \`t\` the step's
number from 1. What a method remembers starts at 0. Arithmetic on vectors acts on each coordinate, except beside \`^T\` or a matrix.

${methods.map(method).join("")}## Where sources differ

If your hand calculation or your library disagrees with the page, look here first.

${table(["if the source", "then"], conventions)}

## Schedules

A schedule is \`{ "kind": …, … }\` in place of \`lr\` or \`beta\`. Here t counts from 0. Every schedule also takes:

${fields(timing)}${rules(schedules, "The value is")}## Line searches

A line search is \`{ "kind": …, … }\` in place of \`lr\`. It chooses α along the method's direction s, on φ(α) = J(θ + αs).
With \`cg\`, the default of \`c2\` is 0.1.

${rules(searches, "It takes")}## Batches

A run of a \`fit\` or a \`network\` may have a \`batch\`:

${fields(batch).trimEnd()}
`;
}
