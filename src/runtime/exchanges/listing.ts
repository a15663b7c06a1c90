import {
  isSecretHeader,
  secretsInEnv,
  withoutSecretFields,
  withoutSecretParameters,
  withoutSecrets,
} from '../../core/credentials.ts';
import { clip } from '../../core/text.ts';
import type { SentRequest } from '../routes.ts';

/** A request to a service, as the program sent it. */
export interface Outgoing {
  method: string;
  url: string;
  headers: Record<string, unknown>;
  body: Uint8Array;
}

const decoder = new TextDecoder('utf-8', { ignoreBOM: true });

const URL_CHARS = 1000;
const BODY_CHARS = 2000;
/** More is read than is shown, so that a credential is whole when it is looked for. */
const READ_BYTES = 20_000;

/** What the headers authenticate with may also be in the address or the body, under any name. */
const secretsInHeaders = (headers: Outgoing['headers']) =>
  Object.entries(headers).flatMap(([name, value]) =>
    isSecretHeader(name) ? String(value).replace(/^\w+ /, '') : [],
  );

function textOf(body: Uint8Array, secrets: string[]) {
  const text = decoder.decode(body.subarray(0, READ_BYTES));
  const binaryAt = text.search(/[\0\uFFFD]/);
  const readable = binaryAt < 0 ? text : text.slice(0, binaryAt);
  const shown = withoutSecrets(withoutSecretFields(readable), secrets);
  const isWhole = binaryAt < 0 && body.length <= READ_BYTES && shown.length <= BODY_CHARS;
  return isWhole ? shown : `${shown.slice(0, BODY_CHARS)}… (${body.length} bytes in all)`;
}

/** A request as the run's result lists it: short, and without credentials. Its headers are left out. */
export function listed({ method, url, headers, body }: Outgoing, env: Record<string, string>): SentRequest {
  const secrets = [...secretsInEnv(env), ...secretsInHeaders(headers)];
  // The host stays, since a word that serves as a made-up key may well be a part of it.
  const [, origin = '', rest = ''] = /^(\w+:\/\/[^/]*)?(.*)/s.exec(url)!;
  return {
    method: clip(method, 40),
    url: clip(origin + withoutSecrets(withoutSecretParameters(rest), secrets), URL_CHARS),
    body: body.length ? textOf(body, secrets) : undefined,
  };
}
