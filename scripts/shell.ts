import { spawn, type SpawnOptions } from "node:child_process";

/** A failure whose message is all that the user needs to see. */
export class TaskError extends Error {}

export function announce(what: string): void {
  console.log(`› ${what}`);
}

export function run(command: string, args: string[], options: SpawnOptions = {}): Promise<void> {
  return new Promise((resolve, reject) => {
    spawn(command, args, { stdio: "inherit", ...options })
      .on("error", (error) => reject(new TaskError(`Could not run ${command}: ${error.message}`)))
      .on("close", (status) => (status === 0 ? resolve() : reject(new TaskError(`${command} failed.`))));
  });
}
