export interface Model {
  name: string;
  /** Its formula in these inputs, if it suits so many. A network has none. */
  formula?: (inputs: string[]) => string | undefined;
}

const ofOne = (name: string, formula: (x: string) => string): Model => ({
  name,
  formula: ([x, ...others]) => (x && others.length === 0 ? formula(x) : undefined),
});

export const linear = (inputs: string[]): string =>
  `${inputs.map((input, index) => `w${inputs.length > 1 ? index + 1 : ""} ${input}`).join(" + ")} + b`;

export const models: Record<string, Model> = {
  linear: { name: "Linear", formula: linear },
  quadratic: ofOne("Parabola", (x) => `a ${x}^2 + b ${x} + c`),
  cubic: ofOne("Cubic", (x) => `a ${x}^3 + b ${x}^2 + c ${x} + d`),
  exponential: ofOne("Exponential", (x) => `a exp(k ${x})`),
  power: ofOne("Power law", (x) => `a ${x}^k`),
  saturation: ofOne("Saturation", (x) => `a ${x}/(k + ${x})`),
  sigmoid: { name: "Sigmoid neuron", formula: (inputs) => `sigmoid(${linear(inputs)})` },
  network: { name: "Neural network" },
};

export const lossNames = { squared: "squared", "half-squared": "half squared", logistic: "logistic" };
