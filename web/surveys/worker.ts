import { Landscape } from "../../wasm/handles.ts";
import { complete, instantiate, type Engine } from "../../wasm/instance.ts";
import { Survey, type Stretch } from "../../wasm/survey.ts";
import type { Order, Report } from "./messages.ts";

/** Milliseconds of work between looks for a newer order, and between reports. */
const slice = 6;
const reportEvery = 100;

const scope = globalThis as unknown as Pick<Worker, "postMessage" | "onmessage">;
const report = (message: Report) => scope.postMessage(message, message.records ? [message.records.buffer] : []);

let engine: Engine;
let landscape: Landscape | undefined;
let survey: Survey | undefined;
let ticket = 0;
let reportedAt = 0;

// A message to itself lets orders in between slices, with none of a timer's delay.
const turns = new MessageChannel();
turns.port1.onmessage = ({ data }) => data === ticket && reportingFaults(() => work());

function reportingFaults(act: () => void): void {
  try {
    act();
  } catch (error) {
    report({ ticket, fault: (error as Error).message });
  }
}

function work(stretch?: Stretch): void {
  const done = survey?.work(slice, stretch);
  if (!done?.records) turns.port2.postMessage(ticket);
  if (!done?.records && performance.now() < reportedAt + reportEvery) return;
  reportedAt = performance.now();
  report({ ticket, ...done });
}

function follow(order: Order): void {
  const [first, rest] = order.binaries ?? [];
  if (first && rest) {
    complete((engine = instantiate(first)), rest);
    report({ ticket });
  }
  if (order.landscape) {
    landscape = void landscape?.dispose();
    landscape = new Landscape(engine, order.landscape.problem, order.landscape.dimension);
  }
  if (order.question) {
    survey = void survey?.dispose();
    survey = new Survey(engine, order.question, landscape);
  }
  if (order.stretch) work(order.stretch);
}

scope.onmessage = ({ data: order }: MessageEvent<Order>) => {
  ticket = order.ticket;
  reportingFaults(() => follow(order));
};
