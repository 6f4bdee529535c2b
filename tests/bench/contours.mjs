import { contours as d3Contours } from "d3-contour";
import { contours } from "descent-lab";
import { geometricMean, race, report } from "./timing.mjs";

const side = 512;
const levelCount = 24;

// name, as typed, as JavaScript, window
const functions = [
  ["Rosenbrock", "(1-x)^2 + 100(y-x^2)^2", "(1-x)*(1-x) + 100*(y-x*x)*(y-x*x)", [-2, 2, -1, 3]],
  ["Himmelblau", "(x^2+y-11)^2 + (x+y^2-7)^2", "(x*x+y-11)*(x*x+y-11) + (x+y*y-7)*(x+y*y-7)", [-5, 5, -5, 5]],
  [
    "Rastrigin",
    "20 + x^2 + y^2 - 10cos(2pi x) - 10cos(2pi y)",
    "20 + x*x + y*y - 10*Math.cos(2*Math.PI*x) - 10*Math.cos(2*Math.PI*y)",
    [-5.12, 5.12, -5.12, 5.12],
  ],
  [
    "Ackley",
    "20 + e - 20exp(-0.2sqrt((x^2+y^2)/2)) - exp((cos(2pi x) + cos(2pi y))/2)",
    "20 + Math.E - 20*Math.exp(-0.2*Math.sqrt((x*x+y*y)/2)) - Math.exp((Math.cos(2*Math.PI*x) + Math.cos(2*Math.PI*y))/2)",
    [-5, 5, -5, 5],
  ],
  [
    "two sigmoids",
    "(sigmoid(0.5x+y) - 0.2)^2 + (sigmoid(2.5x+y) - 0.9)^2",
    "(1/(1+Math.exp(-0.5*x-y)) - 0.2)**2 + (1/(1+Math.exp(-2.5*x-y)) - 0.9)**2",
    [-6, 6, -6, 6],
  ],
  ["log and sine", "log(1 + x^2 + y^4) + sin(xy)", "Math.log(1 + x*x + y*y*y*y) + Math.sin(x*y)", [-3, 3, -3, 3]],
];

/** Each function gets a loop of its own, as if written by hand, so that nothing is called indirectly. */
function inlineFiller(expression, [xmin, xmax, ymin, ymax]) {
  return new Function(`const values = new Float64Array(${side * side});
    for (let j = 0; j < ${side}; j++) {
      const y = ${ymin} + j * ${(ymax - ymin) / (side - 1)};
      for (let i = 0; i < ${side}; i++) {
        const x = ${xmin} + i * ${(xmax - xmin) / (side - 1)};
        values[j * ${side} + i] = ${expression};
      }
    }
    return values;`);
}

const rows = [];
for (const [name, formula, expression, window] of functions) {
  const fill = inlineFiller(expression, window);
  const sorted = fill().sort();
  const levels = Array.from(
    { length: levelCount },
    (_, k) => sorted[Math.floor(((k + 0.5) / levelCount) * sorted.length)],
  );
  const [ours, theirs] = await race([
    () => contours({ problem: { kind: "formula", formula }, window, size: [side, side], levels }),
    () => d3Contours().size([side, side]).thresholds(levels)(fill()),
  ]);
  rows.push({ name, "ours, ms": ours, "inline + d3-contour, ms": theirs, "times as fast": theirs / ours });
}
rows.push({ name: "geometric mean", "times as fast": geometricMean(rows.map((row) => row["times as fast"])) });
report(
  `Typed formula to contour lines, ${side}² nodes, ${levelCount} levels (aim: 10× in the mean, none under 4×)`,
  rows,
);
