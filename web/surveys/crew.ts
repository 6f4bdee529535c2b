import { Hand } from "./hand.ts";
import type { Job } from "./job.ts";

/** Milliseconds of work on the page's own thread, between which it can respond. */
const slice = 8;
/** Idle workers are let go after this long, since their memory never shrinks. */
const patience = 30_000;

/** Shares out jobs among workers, or where there are none, works on them in short slices. */
export class Crew {
  readonly #jobs = new Set<Job>();
  #hands: Hand[] = [];
  #isSliceDue = false;
  #rest: ReturnType<typeof setTimeout> | undefined;

  /** `ways` to start a worker are tried in turn, since each is forbidden somewhere. */
  constructor(
    public ways: (() => Worker)[] = [],
    public size = 0,
  ) {}

  add(job: Job): void {
    this.#jobs.add(job);
    this.#share();
  }

  /** Work on it stops at once, and can be taken up again. */
  remove(job: Job): void {
    if (!this.#jobs.delete(job)) return;
    for (const hand of this.#hands) if (hand.task?.job === job) hand.stop();
    this.#share();
  }

  #hire(binaries: Uint8Array[]): void {
    for (let [start] = this.ways; start && this.#hands.length === 0; [start] = this.ways) {
      try {
        while (this.#hands.length < this.size) this.#hands.push(new Hand(start(), binaries, () => this.#share()));
        return;
      } catch {
        this.ways.shift();
      }
    }
  }

  #share(): void {
    if (this.#hands.length > 0 && this.#hands.every((hand) => hand.state === "lost")) {
      this.#hands = [];
      this.ways.shift();
    }
    clearTimeout(this.#rest);
    const [first] = this.#jobs;
    if (!first) {
      if (this.#hands.length > 0)
        this.#rest = setTimeout(() => this.#hands.splice(0).forEach((hand) => hand.dismiss()), patience);
      return;
    }
    this.#hire(first.engine.binaries);
    const ready = this.#hands.filter((hand) => hand.state === "ready");
    if (ready.length > 0) for (const job of this.#jobs) job.release();
    else if (!this.#isSliceDue) {
      this.#isSliceDue = true;
      setTimeout(() => this.#workHere());
    }
    for (const hand of ready) {
      for (const job of hand.task ? [] : this.#jobs) {
        const claim = job.claim(ready.length);
        if (!claim) continue;
        hand.assign(job, claim);
        this.#sendToBack(job);
        break;
      }
    }
  }

  #workHere(): void {
    this.#isSliceDue = false;
    const [job] = this.#jobs;
    if (!job || this.#hands.some((hand) => hand.state === "ready")) return;
    this.#sendToBack(job);
    job.work(slice);
    job.changed();
    this.#share();
  }

  #sendToBack(job: Job): void {
    this.#jobs.delete(job);
    this.#jobs.add(job);
  }
}

/** All of a page's figures share one. It has no workers until it is told how to start them. */
export const crew = new Crew();
