const restAfter = 160;

/** Tells a run of quick changes, such as a drag, from a single one. */
export class Flurry {
  #inputs: readonly unknown[] = [];
  #changedAt = -Infinity;
  #timer: ReturnType<typeof setTimeout> | undefined;

  /** `rested` is called when a flurry has ended. */
  constructor(readonly rested: () => void) {}

  /** Whether these inputs are in the midst of changing quickly. */
  isOn(inputs: readonly unknown[]): boolean {
    if (inputs.some((input, index) => !Object.is(input, this.#inputs[index]))) {
      const isQuick = performance.now() - this.#changedAt < 2 * restAfter;
      this.stop();
      this.#inputs = inputs;
      this.#changedAt = performance.now();
      const end = () => {
        this.stop();
        this.rested();
      };
      if (isQuick) this.#timer = setTimeout(end, restAfter);
    }
    return this.#timer !== undefined;
  }

  stop(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
  }
}
