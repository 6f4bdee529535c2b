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
function plain(value: unknown): unknown {
  if (typeof value === "bigint" || (typeof value === "number" && !Number.isFinite(value))) return String(value);
  if (typeof value !== "object" || value === null) return value;
  if (ArrayBuffer.isView(value)) return plain([...(value as Float64Array)]);
  if (Array.isArray(value)) return value.every(Number.isFinite) ? value : value.map(plain);
  return Object.fromEntries(Object.entries(value).map(([key, part]) => [key, plain(part)]));
}

/** Not by a replacer, which would be called for every number of the data. */
export const encode = (request: unknown): string => JSON.stringify(plain(request ?? null));

/** The reply that the core gave, as the type that `replies.ts` gives it. */
export function unwrap<Reply>(answer: object): Reply {
  if ("refusal" in answer) throw new InputError(answer.refusal as Refusal);
  return answer as Reply;
}
