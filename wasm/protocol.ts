/** Input that was refused. The message names the place and the cause. */
export class InputError extends Error {
  override readonly name = "InputError";
  /** Where in the input, as in `runs[0].beta`. */
  readonly path: string;
  /** The message without its place. */
  readonly reason: string;
  /** For a formula: the characters at fault, as `slice` takes them. */
  readonly range: [number, number] | undefined;

  constructor({ message, path, reason, range }: Refusal) {
    super(message);
    this.path = path;
    this.reason = reason;
    this.range = range;
  }
}

interface Refusal {
  message: string;
  path: string;
  reason: string;
  range?: [number, number];
}

/** By name, since each script on a page has its own copy of the class. */
export function isInputError(error: unknown): error is InputError {
  return error instanceof Error && error.name === "InputError";
}

/** Typed arrays become lists. Numbers that JSON lacks become text, so that a refusal can quote them. */
export function encode(request: unknown): string {
  const plain = (_key: string, value: unknown) => {
    if (typeof value === "bigint" || (typeof value === "number" && !Number.isFinite(value))) return String(value);
    return ArrayBuffer.isView(value) ? Array.from(value as Float64Array) : value;
  };
  return JSON.stringify(request ?? null, plain);
}

/** The reply that the core gave, as the type that `replies.ts` gives it. */
export function unwrap<Reply>(answer: object): Reply {
  if ("refusal" in answer) throw new InputError(answer.refusal as Refusal);
  return answer as Reply;
}
