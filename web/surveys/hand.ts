import type { Problem } from "../../wasm/scene.ts";
import type { Claim, Job } from "./job.ts";
import type { Order, Report } from "./messages.ts";

/** A worker, and what it has been told. */
export class Hand {
  state: "starting" | "ready" | "lost" = "starting";
  task: { job: Job; claim: Claim } | undefined;
  #ticket = 0;
  #knows: { problem?: Problem; dimension?: number; job?: Job } = {};

  /** `changed` hears whenever it could use an order, or is lost. */
  constructor(
    readonly worker: Worker,
    binaries: Uint8Array[],
    readonly changed: () => void,
  ) {
    worker.onmessage = ({ data }: MessageEvent<Report>) => data.ticket === this.#ticket && this.#hear(data);
    worker.onerror = worker.onmessageerror = (event: Event) => {
      event.preventDefault();
      this.dismiss();
      changed();
    };
    this.#send({ binaries });
  }

  assign(job: Job, claim: Claim): void {
    const { dimension, question } = job;
    const { problem, ...subject } = question.subject;
    const isKnown = this.#knows.problem === problem && this.#knows.dimension === dimension;
    this.task = { job, claim };
    this.#send({
      landscape: isKnown ? undefined : { problem, dimension },
      question: this.#knows.job === job ? undefined : ({ ...question, subject } as Order["question"]),
      stretch: { first: claim.first, count: claim.count },
    });
    this.#knows = { problem, dimension, job };
  }

  /** Drops its task, for someone else to take. */
  stop(): void {
    if (!this.task) return;
    this.task = void this.task.job.release(this.task.claim);
    this.#send({});
  }

  dismiss(): void {
    this.stop();
    this.state = "lost";
    this.worker.terminate();
  }

  #send(order: Omit<Order, "ticket">): void {
    this.worker.postMessage({ ...order, ticket: ++this.#ticket } satisfies Order);
  }

  #hear({ progress = 0, records, fault }: Report): void {
    const { task } = this;
    // Whatever went wrong, this thread will meet it too if the question is to blame.
    if (fault !== undefined) this.dismiss();
    else this.state = "ready";
    if (task) task.claim.progress = progress;
    if (task && records) this.task = void task.job.deliver(task.claim, records);
    task?.job.changed();
    this.changed();
  }
}
