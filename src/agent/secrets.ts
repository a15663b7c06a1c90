import { toBase64 } from '../core/base64.ts';

const MARK = '[key]';
/** Local servers are given these, which are no secret and occur in ordinary text. */
const STAND_IN =
  /^(.{0,3}|ollama|lm-?studio|llama|local|none|null|empty|dummy|test|token|secret|password|anything|placeholder|(your[-_])?api[-_]?key|(sk-)?(no-?key(-required)?|not-(needed|required)))$/i;
/** A shorter key is taken out only where it is a whole word. */
const LONG_KEY = 10;
const SHORTEST_PIECE = 6;
/** The vendors' own keys are known by their form, also before one has been entered. */
const VENDORS_KEY = /(?<![\w-])(sk-(?=[\w-]*\d)[\w-]{32,}|AIza[\w-]{35})/g;

export const bareKey = (typed: string) =>
  typed
    .trim()
    .replace(/^(Authorization:\s*)?Bearer\s+/i, '')
    .replace(/^(["'])(.*)\1$/, '$2');

const decoded = (text: string) => new URLSearchParams(`=${text.replaceAll('+', '%2B')}`).get('')!;

/** The user and password of an address, as HTTP's basic scheme wants them. */
export function basicCredentialsIn(address = '') {
  const { username = '', password = '' } = URL.parse(address.trim()) ?? {};
  const pair = new TextEncoder().encode(`${decoded(username)}:${decoded(password)}`);
  return username || password ? toBase64(pair) : undefined;
}

/** The key, and any credential in the address, in each form in which it may be written. */
export function secretsOf({ apiKey = '', baseURL = '' }: { apiKey?: string; baseURL?: string }) {
  const url = URL.parse(baseURL.trim());
  const inQuery = [...(url?.searchParams ?? [])].filter(([name]) => /key|token|secret/i.test(name));
  const given = [
    bareKey(apiKey),
    decoded(url?.password || url?.username || ''),
    ...inQuery.map(([, value]) => value),
  ];
  const forms = given
    .filter((secret) => !STAND_IN.test(secret))
    .flatMap((secret) => [secret, encodeURIComponent(secret), JSON.stringify(secret).slice(1, -1)]);
  return [...new Set([...forms, basicCredentialsIn(baseURL) ?? []].flat())].sort(
    (a, b) => b.length - a.length,
  );
}

const escaped = (text: string) => text.replace(/\W/g, '\\$&');

/** A tool clips and pages what it reads, which can leave a key's start at the end of a text, or its end at the start. */
function patternFor(secret: string) {
  if (secret.length < LONG_KEY) return new RegExp(`(?<![^\\W_])${escaped(secret)}(?![^\\W_])`, 'g');
  const sizes = Array.from({ length: secret.length - SHORTEST_PIECE }, (_size, at) => secret.length - 1 - at);
  const [starts, ends] = [(size: number) => secret.slice(0, size), (size: number) => secret.slice(-size)].map(
    (piece) =>
      // A piece of letters alone may be an ordinary word.
      sizes
        .map(piece)
        .filter((each) => /[^a-z]/.test(each))
        .map(escaped)
        .join('|') || '(?!)',
  );
  return new RegExp(`${escaped(secret)}|(?:${starts})(?=\\n?…|$)|(?<=^|…\\n?)(?:${ends})`, 'g');
}

/** Each string of some JSON data, keys included. What a provider has signed stays as it is. */
export function mapStrings<T>(data: T, change: (text: string) => string): T {
  if (typeof data === 'string') return change(data) as T;
  if (Array.isArray(data)) return data.map((each: unknown) => mapStrings(each, change)) as T;
  if (!data || typeof data !== 'object') return data;
  const entries = Object.entries(data).map(([key, value]) => [
    change(key),
    key === 'providerOptions' ? value : mapStrings(value, change),
  ]);
  return Object.fromEntries(entries) as T;
}

/** The one way in which keys are taken out of text or data. Call it before anything is clipped or stored. */
export function redactor(secrets: string[]) {
  const patterns = [...secrets.map(patternFor), VENDORS_KEY];
  return <T>(data: T) =>
    mapStrings(data, (text) => patterns.reduce((rest, pattern) => rest.replace(pattern, MARK), text));
}

export type Redact = ReturnType<typeof redactor>;
