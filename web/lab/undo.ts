const longest = 200;
const gesturePause = 1000;

/** Earlier and later states. Changes from one gesture, such as a drag, are undone together. */
export class UndoHistory<State> {
  readonly #past: State[] = [];
  #future: State[] = [];
  #gesture: { name: string; at: number } | undefined;

  get canUndo(): boolean {
    return this.#past.length > 0;
  }

  get canRedo(): boolean {
    return this.#future.length > 0;
  }

  record(before: State, gesture?: string): void {
    const at = performance.now();
    const continues = gesture !== undefined && gesture === this.#gesture?.name && at - this.#gesture.at < gesturePause;
    if (!continues && this.#past.push(before) > longest) this.#past.shift();
    this.#gesture = gesture === undefined ? undefined : { name: gesture, at };
    this.#future = [];
  }

  undo(present: State): State | undefined {
    return this.#move(present, this.#past, this.#future);
  }

  redo(present: State): State | undefined {
    return this.#move(present, this.#future, this.#past);
  }

  #move(present: State, from: State[], to: State[]): State | undefined {
    this.#gesture = undefined;
    if (from.length > 0) to.push(present);
    return from.pop();
  }
}
