import type { Question, SurveyKind, Surveys } from "../../wasm/findings.ts";
import { isInputError } from "../../wasm/protocol.ts";
import type { Host } from "../figure/registry.ts";
import type { Chore } from "../lab/lab.ts";
import { Memo } from "../lab/memo.ts";
import { crew } from "./crew.ts";
import { Job } from "./job.ts";

/** Milliseconds given at once to a first question, so that a cheap one is answered within the frame. */
export const firstEffort = 5;
/** With more work than this at each point, even the smallest piece of work could hold up a frame. */
export const littleWork = 1.5e4;
const progressEvery = 120;
/** In the midst of a drag, finer work would only compete with the next frame, so it waits this long for a pause. */
const pause = 60;

export interface Answer<Kind extends SurveyKind> {
  question: Question<Kind>;
  result: Surveys[Kind]["result"];
}

/** A view's questions, from coarse to fine, and the best answer so far. New inputs drop the old work at once. */
export class Pursuit<Kind extends SurveyKind> implements Chore {
  /** It stays until a new question has been answered. */
  answer: Answer<Kind> | undefined;
  /** Whether `answer` is about earlier inputs. */
  isStale = false;
  fault: string | undefined;
  /** For each cell of the last first question, on one thread. */
  millisecondsEach: number | undefined;
  readonly #inputs = new Memo<void>();
  #questions: Question<Kind>[] = [];
  #level = 0;
  #job: Job<Kind> | undefined;
  #shownAt = 0;
  #askedAt = -Infinity;
  #timer: ReturnType<typeof setTimeout> | undefined;
  #waiting: (() => void)[] = [];

  constructor(
    readonly host: Host,
    readonly answered?: (answer: Answer<Kind>) => void,
  ) {
    host.lab.chores.add(this);
  }

  get isBusy(): boolean {
    return this.#job !== undefined;
  }

  /** Each question is taken to be several times the work of the one before. */
  get progress(): number {
    const start = (level: number) => (6 ** level - 1) / (6 ** this.#questions.length - 1);
    return start(this.#level) + (this.#job?.progress ?? 0) * (start(this.#level + 1) - start(this.#level));
  }

  /** Starts afresh if any of `inputs` is a different value or object. */
  follow(inputs: readonly unknown[], questions: () => Question<Kind>[]): void {
    this.#inputs.get(inputs, () => {
      this.#drop();
      this.fault = undefined;
      this.isStale = true;
      this.#questions = questions();
      if (this.#questions.length === 0) this.answer = undefined;
      this.#ask(0);
      if (this.host.lab.landscape.facts.work <= littleWork) this.#job?.work(firstEffort);
      if (this.#job?.isOver) this.#conclude(this.#job);
      const isDragged = performance.now() - this.#askedAt < 2 * pause;
      this.#askedAt = performance.now();
      if (isDragged && !this.isStale) this.#timer = setTimeout(() => this.review(), pause);
      else this.review();
    });
  }

  /** Resolves once there is no more to find. */
  finish(): Promise<void> {
    return new Promise((resolve) => (this.isBusy ? this.#waiting.push(resolve) : resolve()));
  }

  review(): void {
    if (!this.#job) for (const resolve of this.#waiting.splice(0)) resolve();
    else if (this.host.lab.isSuspended) crew.remove(this.#job);
    else crew.add(this.#job);
  }

  hurry(budget: number): void {
    const deadline = performance.now() + budget;
    for (let job = this.#job; job && performance.now() < deadline; job = this.#job) {
      crew.remove(job);
      job.work(deadline - performance.now());
      if (job.isOver) this.#conclude(job);
    }
    this.review();
  }

  dispose(): void {
    this.host.lab.chores.delete(this);
    this.#drop();
    this.review();
  }

  #drop(): void {
    clearTimeout(this.#timer);
    const job = this.#job;
    this.#job = undefined;
    if (job) crew.remove(job);
    job?.dispose();
  }

  #ask(level: number): void {
    const { engine, landscape } = this.host.lab;
    const question = this.#questions[level];
    const millisecondsEach = this.#job?.millisecondsEach;
    this.#drop();
    this.#level = level;
    if (!question) return;
    try {
      const job: Job<Kind> = new Job(engine, question, landscape, () => job === this.#job && this.#heard(job));
      job.millisecondsEach = millisecondsEach;
      this.#job = job;
    } catch (error) {
      if (!isInputError(error)) throw error;
      this.#fail(error.reason);
    }
  }

  #fail(reason: string): void {
    this.#drop();
    this.fault = reason;
    if (this.isStale) this.answer = undefined;
  }

  #heard(job: Job<Kind>): void {
    if (!job.isOver && performance.now() < this.#shownAt + progressEvery) return;
    this.#shownAt = performance.now();
    if (job.isOver) {
      this.#conclude(job);
      this.review();
    }
    this.host.requestUpdate();
  }

  #conclude(job: Job<Kind>): void {
    if (job.fault !== undefined) return this.#fail(job.fault);
    const answer = (this.answer = { question: job.question, result: job.result() });
    this.isStale = false;
    if (this.#level === 0) this.millisecondsEach = job.millisecondsEach;
    this.#ask(this.#level + 1);
    this.answered?.(answer);
  }
}
