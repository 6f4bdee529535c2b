import type { Race } from "../../wasm/handles.ts";

/** Advances a race by the clock, learning how many steps take a few milliseconds. */
export class Pacer {
  constructor(
    readonly race: Race,
    public chunk = 1,
  ) {}

  /** Runs for about this many milliseconds. True while there is more to do. */
  work(budget: number): boolean {
    for (let now = performance.now(), deadline = now + budget; now < deadline;) {
      if (!this.race.advance(this.chunk)) return false;
      const spent = performance.now() - now;
      this.chunk = Math.min(1e7, Math.ceil(this.chunk * (spent < 0.5 ? 4 : spent > 4 ? 0.5 : 1)));
      now += spent;
    }
    return true;
  }
}
