/** The best time of each function in ms. They take turns, so that both see the same machine. */
export async function race(contenders, rounds = 9) {
  const best = contenders.map(() => Infinity);
  for (let round = 0; round < rounds; round++) {
    for (const [index, contender] of contenders.entries()) {
      const began = performance.now();
      await contender();
      best[index] = Math.min(best[index], performance.now() - began);
    }
  }
  return best;
}

export const geometricMean = (values) =>
  Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length);

export function report(title, rows) {
  const tidy = (value) => (typeof value === "number" ? Number(value.toPrecision(3)) : value);
  console.log(`\n${title}`);
  console.table(
    Object.fromEntries(
      rows.map(({ name, ...row }) => [
        name,
        Object.fromEntries(Object.entries(row).map(([key, value]) => [key, tidy(value)])),
      ]),
    ),
  );
}
