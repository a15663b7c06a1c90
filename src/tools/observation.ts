import { asFailure, type FailureCode } from '../core/failure.ts';
import { clip } from '../core/text.ts';

export type Observation<Value = object> =
  { ok: true; value: Value } | { ok: false; code: FailureCode; message: string; retryable: boolean };

export function failed(error: unknown): Observation {
  const failure = asFailure(error);
  return {
    ok: false,
    code: failure.code,
    message: clip(failure.message, 1500),
    retryable: failure.retryable,
  };
}
