import { APICallError } from 'ai';
import { z } from 'zod';
import { clip } from '../../core/text.ts';
import type { Redact } from '../secrets.ts';

/** `passing` is worth another try. `silent` and `lasting` need the user. The others call for a changed request. */
export class ModelError extends Error {
  readonly kind:
    | 'passing'
    | 'silent'
    | 'lasting'
    | 'too-long'
    | 'too-much-output'
    | 'no-stop'
    | 'no-such-path'
    | 'stale-reasoning';
  /** How long the server asked us to wait. */
  readonly waitMs?: number;

  constructor(kind: ModelError['kind'], message: string, waitMs?: number) {
    super(message);
    this.kind = kind;
    this.waitMs = waitMs;
  }
}

const NO_CREDIT = /insufficient_quota|PerDay|credit balance|spend(ing)? (limit|cap)|usage limit/i;
const BAD_KEY = /API[ _]key[ _](not valid|invalid)/i;
const TOO_LONG = /context[ _](length|size|window)|prompt is too long|token count.*exceeds/i;
const TOO_MUCH_OUTPUT = /max_?(completion_|output_?)?tokens.*(too large|range|at most|maximum|less than|>)/i;
const COUNTS_OUTPUT = /in the completion|output tokens|max_(completion_)?tokens/i;
const NO_STOP = /\bstop(_sequences)?\b.*(not supported|unsupported)|(not support|unsupported).*\bstop\b/i;
const STALE_REASONING =
  /invalid .?signature|bound to a different conversation|encrypted content|reasoning_(content|details).*(unsupported|not (permitted|allowed))/i;
const NO_RESPONSES = /Chat Completions stream/;
const NO_TOOLS = /(not|n't) support.*tool|tool.*(not supported|requires)/i;

/** Once a reply has begun with HTTP 200, a failure can only arrive inside it. */
const inStream = z
  .object({ message: z.string().catch(''), code: z.unknown().optional() })
  .catch({ message: '' });

function waitAsked({ responseHeaders: headers = {}, responseBody = '' }: APICallError) {
  // Gemini gives its wait in the body.
  const seconds = headers['retry-after'] ?? /"retryDelay":\s*"([\d.]+)s"/.exec(responseBody)?.[1];
  return [Number(headers['retry-after-ms']), Number(seconds) * 1000].find(Number.isFinite);
}

/** Why a request to the model failed, and what to do about it. */
export function modelErrorFrom(error: unknown, redact: Redact) {
  // The library wraps what goes wrong while it reads a reply.
  const own = [error, (error as Error | undefined)?.cause].find((each) => each instanceof ModelError);
  if (own) return own;
  const call = APICallError.isInstance(error) ? error : undefined;
  const { message, code } = redact(inStream.parse(typeof error === 'string' ? { message: error } : error));
  const status = call?.statusCode ?? (typeof code === 'number' ? code : 200);
  const all = `${message} ${String(code)} ${call?.responseBody}`;
  const said = `(HTTP ${status}): ${clip(message, 300)}`;

  if (status === 401 || status === 403 || BAD_KEY.test(all))
    return new ModelError('lasting', `The model's server refused the key ${said}`);
  if (status === 402 || NO_CREDIT.test(all))
    return new ModelError('lasting', `The account is out of credit or quota ${said}`);
  // Some servers count the limit for the reply as a part of the context.
  if (TOO_LONG.test(all) && !COUNTS_OUTPUT.test(message))
    return new ModelError('too-long', `The prompt is too long for the model's context ${said}`);
  if (TOO_MUCH_OUTPUT.test(all) || TOO_LONG.test(all))
    return new ModelError('too-much-output', `The model cannot give so long a reply ${said}`);
  if (NO_STOP.test(message)) return new ModelError('no-stop', `The model takes no stop sequence ${said}`);
  if (STALE_REASONING.test(all))
    return new ModelError(
      'stale-reasoning',
      `The model's earlier reasoning no longer fits its prompt ${said}`,
    );
  if (NO_TOOLS.test(all))
    return new ModelError(
      'lasting',
      `This model has no function calling, so choose the JSON action style ${said}`,
    );
  if (status === 404 || status === 405 || NO_RESPONSES.test(message))
    return new ModelError('no-such-path', `The model's server has no such model or path ${said}`);
  if (status === 200) return new ModelError('passing', `The model's reply broke off: ${clip(message, 300)}`);
  const passes = status >= 500 || [408, 409, 429].includes(status);
  return new ModelError(
    passes ? 'passing' : 'lasting',
    `The model's server ${passes ? 'is busy or failing' : 'refused the request'} ${said}`,
    call && waitAsked(call),
  );
}
