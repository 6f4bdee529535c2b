import type { Catalogue, Method } from "../../../wasm/replies.ts";
import { Markup, markup } from "../../export/markup.ts";
import { linesOf } from "../../lab/methods.ts";
import { LessonError } from "../settings.ts";

/** The rule as it is with the method's defaults. Its MathML comes from the core. */
function ruleOf(method: Method): Markup[] {
  return linesOf(method, Object.fromEntries(method.parameters.map((each) => [each.key, each.default]))).map(
    ({ target, symbols, caption }) =>
      markup`<div class="rule"><math displaystyle="true"><mrow>${new Markup(target)}<mo>←</mo><mrow>${new Markup(symbols.join(""))}</mrow></mrow></math> <small>${caption}</small></div>`,
  );
}

/** Every method, schedule or line search, as the engine describes it. */
export function catalogueBlock(catalogue: Catalogue, part: string): Markup {
  if (part === "methods")
    return markup`<div class="rules">${catalogue.methods.map((method) => markup`<div class="wide" tabindex="0"><b>${method.name}</b>${ruleOf(method)}</div>`)}</div>\n`;
  if (part !== "schedules" && part !== "searches")
    throw new LessonError("A catalogue is of methods, schedules or searches.");
  const rows = catalogue[part].map(
    ({ name, equation }) => markup`<tr><th scope="row">${name}</th><td>${equation}</td></tr>`,
  );
  return markup`<div class="wide" tabindex="0"><table>${rows}</table></div>\n`;
}
