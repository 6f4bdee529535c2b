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

/** Shorter lists go as quickly in the text. */
const longList = 200;

/**
 * Typed arrays become lists. Numbers that JSON lacks become text, so that a refusal can quote them.
 * `takes` may keep a long list of numbers for itself.
 */
function plain(
  value: unknown,
  takes?: (path: string[], numbers: ArrayLike<number>) => void,
  path: string[] = [],
): unknown {
  if (typeof value === "bigint" || (typeof value === "number" && !Number.isFinite(value))) return String(value);
  if (typeof value !== "object" || value === null) return value;
  if (!ArrayBuffer.isView(value) && !Array.isArray(value))
    return Object.fromEntries(Object.entries(value).map(([key, part]) => [key, plain(part, takes, [...path, key])]));
  const list = value as number[];
  // Unlike `every`, this sees the holes of a sparse array.
  if (list.findIndex((item) => !Number.isFinite(item)) >= 0) return Array.from(list, (item) => plain(item));
  if (!takes || list.length < longList) return Array.isArray(value) ? value : Array.from(list);
  takes(path, list);
  return null;
}

/** The same, with lists in place of typed arrays. It may share its parts with the original. */
export const asJson = <Value>(value: Value): Value => plain(value) as Value;

/** Not by a replacer, which would be called for every number of the data. */
export const encode = (request: unknown): string => JSON.stringify(plain(request ?? null));

/** As `encode`, with columns of data kept out of the text, since printing and reading numbers is slow. */
export function encodeApart(request: unknown): [text: string, columns: unknown[]] {
  const columns: unknown[] = [];
  const text = JSON.stringify(plain(request ?? null, (path, numbers) => columns.push(JSON.stringify(path), numbers)));
  return [text, columns];
}

/** The reply that the core gave, as the type that `replies.ts` gives it. */
export function unwrap<Reply>(answer: object): Reply {
  if ("refusal" in answer) throw new InputError(answer.refusal as Refusal);
  return answer as Reply;
}
