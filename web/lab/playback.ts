/** The one step cursor that all views share. */
export class Playback {
  speed = 1;
  /** Between whole steps while playing. Undefined means the end, wherever that is. */
  #time: number | undefined;
  #frame: number | undefined;

  constructor(
    readonly lastStep: () => number,
    readonly changed: () => void,
  ) {}

  get isPlaying(): boolean {
    return this.#frame !== undefined;
  }

  get followsEnd(): boolean {
    return this.#time === undefined;
  }

  get step(): number {
    return Math.min(Math.floor(this.#time ?? Infinity), this.lastStep());
  }

  /** For drawing: glides between steps, unless the reader has asked for less motion. */
  get time(): number {
    const glides = this.isPlaying && !matchMedia("(prefers-reduced-motion: reduce)").matches;
    return glides ? Math.min(this.#time ?? Infinity, this.lastStep()) : this.step;
  }

  /** Stops at a step, or at the end. */
  seek(step?: number): void {
    if (this.#frame !== undefined) cancelAnimationFrame(this.#frame);
    this.#frame = undefined;
    this.#time = step === undefined ? undefined : Math.max(0, Math.min(Math.floor(step), this.lastStep()));
    this.changed();
  }

  /** From the finished picture, forward begins again with the first step. */
  forward(): void {
    this.seek(this.followsEnd ? 1 : this.step + 1);
  }

  back(): void {
    this.seek(this.step - 1);
  }

  toggle(): void {
    if (this.isPlaying) return this.seek(this.step);
    this.#time = this.step < this.lastStep() ? this.step : 0;
    let last = performance.now();
    const tick = () => {
      const now = performance.now();
      const time = this.#time ?? 0;
      // The early steps are the telling ones, so play gathers pace in proportion to the steps done.
      this.#time = time + (this.speed * Math.max(5, 0.55 * time) * Math.min(now - last, 100)) / 1000;
      last = now;
      if (this.#time >= this.lastStep()) return this.seek();
      this.#frame = requestAnimationFrame(tick);
      this.changed();
    };
    tick();
  }
}
