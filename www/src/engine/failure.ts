// Errors that cross between the crate, a worker and the page.
import type { Failure } from "./protocol.ts";

/** The crate's refusal as an error. Its message is what the command would print. */
export class Refused extends Error {
  constructor(readonly failure: Failure) {
    super(failure.remedy ? `${failure.cause}. ${failure.remedy}` : failure.cause);
  }
}

/** The worker has gone: its tab was closed or read again, or shows the cause itself. */
export class Ended extends Error {}

/** The module cannot be called again after these. A RangeError is a stack overflow. */
export const isTrap = (error: unknown): error is Error =>
  error instanceof WebAssembly.RuntimeError || error instanceof RangeError;

const isFailure = (error: unknown): error is Failure =>
  typeof error === "object" && error !== null && "kind" in error && "remedy" in error;

/** What the crate threw, or what went wrong around it. */
export function failureOf(error: unknown): Failure {
  if (isFailure(error)) return error;
  if (isTrap(error)) {
    const panic: unknown = Reflect.get(globalThis, "highwaterPanic");
    if (isFailure(panic)) return panic;
    return {
      kind: "limit",
      cause: `the reader stopped, most likely for lack of memory (${error.message})`,
      remedy: "The native `highwater` command has no 4 GiB ceiling",
    };
  }
  // Chromium gives a TypeError for a stream of a file that has changed.
  if (error instanceof DOMException || error instanceof TypeError) {
    return {
      kind: "io",
      cause: `the browser could not read the file (${error.message})`,
      remedy: "It may have changed or moved since it was chosen",
    };
  }
  return { kind: "internal", cause: `Highwater failed: ${String(error)}`, remedy: null };
}
