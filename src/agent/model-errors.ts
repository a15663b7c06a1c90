import { APICallError, RetryError } from 'ai';
import { messageOf } from '../core/failure.ts';
import { clip } from '../core/text.ts';
import type { ModelSettings } from './model.ts';

/** Why a request to the model failed and what to do, without the key that some servers echo. */
export function explainModelError(thrown: unknown, { baseURL, apiKey }: ModelSettings) {
  const error = RetryError.isInstance(thrown) ? thrown.lastError : thrown;
  const status = APICallError.isInstance(error) ? error.statusCode : undefined;
  const said = clip(apiKey ? messageOf(error).replaceAll(apiKey, '…') : messageOf(error), 300);
  if (status === 401 || status === 403) return `The model's server refused the key (HTTP ${status}): ${said}`;
  if (status === 404) return `The model's server has no such model or path (HTTP 404): ${said}`;
  if (status) return `The model's server answered HTTP ${status}: ${said}`;
  return `Could not reach ${new URL(baseURL).origin} (${said}). Check that it is running and allows this page's origin (CORS).`;
}
