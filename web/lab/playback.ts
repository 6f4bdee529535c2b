export const prefersStillness = (): boolean => matchMedia("(prefers-reduced-motion: reduce)").matches;

/** The one step cursor that all views share. */
export class Playback {
  /** Between whole steps while playing. Undefined means the end, wherever that is. */
  #time: number | undefined;
  #frame: number | undefined;
  #isPlaying = false;
  #isSuspended = false;

  constructor(
    readonly lastStep: () => number,
    readonly speed: () => number,
    readonly changed: () => void,
  ) {}

  get isPlaying(): boolean {
    return this.#isPlaying;
  }

  get followsEnd(): boolean {
    return this.#time === undefined;
  }

  get step(): number {
    return Math.min(Math.floor(this.#time ?? Infinity), this.lastStep());
  }

  /** For drawing: glides between steps, unless the reader has asked for less motion. */
  get time(): number {
    const glides = this.isPlaying && !prefersStillness();
    return glides ? Math.min(this.#time ?? Infinity, this.lastStep()) : this.step;
  }

  /** Stops at a step, which a long run may not have reached yet, or at the end. */
  seek(step?: number): void {
    this.#isPlaying = false;
    this.#time = step === undefined ? undefined : Math.max(0, Math.floor(step));
    this.#schedule();
    this.changed();
  }

  /** From the finished picture, forward begins again with the first step. */
  forward(): void {
    this.seek(Math.min(this.followsEnd ? 1 : this.step + 1, this.lastStep()));
  }

  back(): void {
    this.seek(this.step - 1);
  }

  toggle(): void {
    if (this.isPlaying) return this.seek(this.step);
    this.#time = this.step < this.lastStep() ? this.step : 0;
    this.#isPlaying = true;
    this.#schedule();
    this.changed();
  }

  /** While suspended it takes no frames, and so goes on from where it was. */
  suspend(isSuspended: boolean): void {
    this.#isSuspended = isSuspended;
    this.#schedule();
  }

  /** Plays on for so many milliseconds. */
  elapse(duration: number): void {
    const time = this.#time ?? 0;
    // The early steps are the telling ones, so play gathers pace in proportion to the steps done.
    this.#time = time + (this.speed() * Math.max(5, 0.55 * time) * duration) / 1000;
    if (this.#time >= this.lastStep()) this.seek();
    else this.changed();
  }

  #schedule(): void {
    if (this.#frame !== undefined) cancelAnimationFrame(this.#frame);
    this.#frame = undefined;
    if (!this.#isPlaying || this.#isSuspended) return;
    const last = performance.now();
    this.#frame = requestAnimationFrame(() => {
      this.#schedule();
      this.elapse(Math.min(performance.now() - last, 100));
    });
  }
}
