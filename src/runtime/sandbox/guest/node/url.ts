import library from 'unenv/node/url';
import { checkObject, checkString } from '../checks.ts';
import { invalidType, missingArguments } from '../errors.ts';
import { callable } from '../plumbing.ts';
import { fileURLToPath, pathToFileURL } from './url/files.ts';

const legacy = library as typeof import('node:url') & { Url: new () => object };

const FIELDS = 'protocol slashes auth host port hostname hash search query pathname path href'.split(' ');

function domainToASCII(...args: [string]) {
  if (!args.length) throw missingArguments('domain');
  const domain = `${args[0]}`;
  return /^[^/?#[]*[:@]/.test(domain) ? '' : (URL.parse(`http://${domain}`)?.hostname ?? '');
}

const domainToUnicode = (...args: [string]) => legacy.domainToUnicode(domainToASCII(...args));

function parse(url: string, parsesQuery?: boolean, slashesDenoteHost?: boolean) {
  if ((url as unknown) instanceof legacy.Url) return url;
  checkString('url', url);
  const parsed = legacy.parse(url, parsesQuery as false, slashesDenoteHost);
  // The library declares the fields in another order, which shows when the result is printed.
  const ordered = Object.fromEntries(FIELDS.map((field) => [field, null]));
  return Object.assign(Object.create(legacy.Url.prototype) as object, ordered, parsed);
}

function format(url: URL | string, options?: Record<string, unknown>) {
  if (typeof url !== 'string' && (typeof url !== 'object' || !url))
    throw invalidType('urlObject', 'one of type object or string', url);
  if (!(url instanceof URL)) return legacy.format(url);
  if (options) checkObject('options', options);
  const text = legacy.format(url, { ...options, unicode: false });
  return options?.unicode ? text.replace(url.hostname, legacy.domainToUnicode) : text;
}

function urlToHttpOptions(url: URL) {
  checkObject('url', url);
  return legacy.urlToHttpOptions(url);
}

export default {
  ...legacy,
  ...{ domainToASCII, domainToUnicode, parse, format, fileURLToPath, pathToFileURL, urlToHttpOptions },
  resolve: (from: string, to: string) => legacy.resolve(parse(from) as never, parse(to) as never),
  Url: callable(legacy.Url),
  URLPattern: Reflect.get(globalThis, 'URLPattern') as unknown,
};
