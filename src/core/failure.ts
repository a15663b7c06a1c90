/** Every way a tool can fail to do its job, and whether the same call may work later. */
const RETRYABLE = {
  UNKNOWN_TOOL: false,
  INVALID_INPUT: false,
  PACKAGE_NOT_FOUND: false,
  VERSION_NOT_FOUND: false,
  UNSUPPORTED_SPEC: false,
  PEER_CONFLICT: false,
  REGISTRY_UNREACHABLE: true,
  REGISTRY_REFUSED: false,
  INTEGRITY_MISMATCH: true,
  CORRUPT_TARBALL: false,
  LIMIT_EXCEEDED: false,
  POLICY_DENIED: false,
  APPROVAL_DENIED: false,
  REPEATED_CALL: false,
  CAPTURE_FAILED: true,
  NOT_INSTALLED: false,
  MODULE_NOT_FOUND: false,
  MODULE_LOAD_FAILED: false,
  SYMBOL_NOT_FOUND: false,
  FILE_NOT_FOUND: false,
  RUNTIME_UNAVAILABLE: true,
  CANCELLED: true,
  DISPOSED: false,
  INTERNAL: true,
} as const;

export type FailureCode = keyof typeof RETRYABLE;

/** An expected failure. Its message names the cause and the next step, and is shown as it is. */
export class Failure extends Error {
  readonly code: FailureCode;
  /** The message for a person at the page, where the usual one names tools and their arguments. */
  readonly onScreen: string;
  #isPassing = false;

  constructor(code: FailureCode, message: string, onScreen = message) {
    super(message);
    this.code = code;
    this.onScreen = onScreen;
  }

  /** A failure whose next step differs between a caller of the tools and a person at the page. */
  static advising(code: FailureCode, cause: string, advice: { tools: string; screen?: string }) {
    return new Failure(code, `${cause} ${advice.tools}`, `${cause} ${advice.screen ?? ''}`.trim());
  }

  /** A failure that will pass, under a code whose others do not. */
  static passing(code: FailureCode, message: string) {
    const failure = new Failure(code, message);
    failure.#isPassing = true;
    return failure;
  }

  get retryable(): boolean {
    return this.#isPassing || RETRYABLE[this.code];
  }
}

export const hasCode = (error: unknown, ...codes: FailureCode[]): error is Failure =>
  error instanceof Failure && codes.includes(error.code);

export const messageOf = (error: unknown) => (error instanceof Error ? error.message : String(error));

export const onScreen = (error: unknown) => (error instanceof Failure ? error.onScreen : messageOf(error));

/** What the user is told of any error. */
export function asFailure(error: unknown) {
  if (error instanceof Failure) return error;
  // The compiler and the browser's own cloning both recurse, so the stack is what limits nesting.
  if (/maximum call stack|too much recursion/i.test(messageOf(error)))
    return new Failure(
      'LIMIT_EXCEEDED',
      'The code, its types or the data nest deeper than the limit of the stack. Flatten them.',
    );
  return new Failure(
    'INTERNAL',
    `Touchstone itself failed: ${messageOf(error)}. Try again, and report it if it stays.`,
  );
}

export const cancelled = () => new Failure('CANCELLED', 'Cancelled. Nothing was changed.');

export function throwIfCancelled(signal: AbortSignal | undefined) {
  if (signal?.aborted) throw cancelled();
}
