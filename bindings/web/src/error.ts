import type { Result } from "./generated/types.js";

/** What every call throws when it fails. A call that fails has changed nothing, unless it says so. */
export class ToppleError extends Error {
  override readonly name = "ToppleError";
  /** After `internal`, the `Topple` that threw and all that it has made refuse every call. */
  readonly code: Result;

  constructor(code: Result, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}

export function badArgument(name: string, wanted: string): ToppleError {
  return new ToppleError("badArgument", `\`${name}\` must be ${wanted}`);
}
