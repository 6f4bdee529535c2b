import type { Progress } from "../lab/experiment.ts";
import type { Lab } from "../lab/lab.ts";

/** What a figure shows at its cursor, as plain data. */
export interface FigureState {
  step: number;
  lastStep: number;
  playing: boolean;
  /** A run that is shorter than `step` is at its end, and one that failed at its start has no point. */
  runs: { label: string; status: Progress["status"]; steps: number; theta?: number[]; loss?: number }[];
}

export function stateOf({ playback, results, labels, experiment }: Lab): FigureState {
  const runs = results.map(({ status, lr, theta, dimension }, run) => {
    const first = Math.min(playback.step, lr.length) * dimension;
    const point = Array.from(theta.subarray(first, first + dimension));
    const there = point.length > 0 ? { theta: point, loss: experiment.lossAt(run, first / dimension) } : {};
    return { label: labels[run] ?? "", status, steps: lr.length, ...there };
  });
  return { step: playback.step, lastStep: playback.lastStep(), playing: playback.isPlaying, runs };
}
