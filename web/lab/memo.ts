/** Remembers one result, until any of the things it depends on is a different value or object. */
export class Memo<Value> {
  #last: { inputs: readonly unknown[]; value: Value } | undefined;

  get(inputs: readonly unknown[], compute: () => Value): Value {
    const last = this.#last;
    if (last?.inputs.length === inputs.length && inputs.every((input, index) => Object.is(input, last.inputs[index]))) {
      return last.value;
    }
    this.#last = { inputs, value: compute() };
    return this.#last.value;
  }
}
