/** A fault in the command line or a file, whose message is all that the user needs to see. */
export class UsageError extends Error {}
