import type { Question } from "../../wasm/findings.ts";
import type { Problem } from "../../wasm/scene.ts";
import type { Stretch } from "../../wasm/survey.ts";

/** To a worker. Any order replaces the one before, and one with no `stretch` only stops it. */
export interface Order {
  /** Reports carry it back, so that late ones can be told. */
  ticket: number;
  /** The first order has the wasm. */
  binaries?: Uint8Array[];
  /** These two are sent only when they change. The question is without its problem. */
  landscape?: { problem: Problem; dimension: number };
  question?: Question;
  stretch?: Stretch;
}

/** From a worker. The report on its first order says that it is ready. */
export interface Report {
  ticket: number;
  progress?: number;
  records?: Float64Array;
  fault?: string;
}
