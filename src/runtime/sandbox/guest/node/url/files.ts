import path from 'node:path';
import { checkString } from '../../checks.ts';
import { invalidType, invalidValue, nodeError } from '../../errors.ts';

interface Options {
  windows?: boolean;
}

export function pathToFileURL(given: string, options?: Options) {
  checkString('path', given);
  const { resolve, sep } = options?.windows ? path.win32 : path.posix;
  let [host, full] = ['', resolve(given).replaceAll(sep, '/')];
  if ((given.endsWith('/') || given.endsWith(sep)) && !full.endsWith('/')) full += '/';
  if (options?.windows && given.startsWith('\\\\')) {
    const [, server, rest] = /^\\\\(?:\?\\UNC\\)?([^\\]+)(\\.*)/s.exec(given) ?? [];
    if (!server) throw invalidValue('path', given, 'is not a whole UNC path');
    [host, full] = [server === '?' ? '' : server, rest!.replaceAll('\\', '/')];
  }
  const escaped = encodeURI(full.toWellFormed()).replace(
    /[?#~]/g,
    (character) => `%${character.charCodeAt(0).toString(16).toUpperCase()}`,
  );
  return new URL(`file://${host}${escaped.replace(/^\/?/, '/')}`);
}

export function fileURLToPath(given: string | URL, options?: Options) {
  const url = typeof given === 'string' ? new URL(given) : given;
  if (!url?.href || !url.protocol || 'path' in url)
    throw invalidType('path', 'of type string or an instance of URL', url);
  if (url.protocol !== 'file:')
    throw nodeError('ERR_INVALID_URL_SCHEME', 'The URL must be of scheme file', TypeError);
  const { hostname, pathname } = url;
  const badPath = (rule: string) =>
    Object.assign(nodeError('ERR_INVALID_FILE_URL_PATH', `File URL path must ${rule}`, TypeError), {
      input: url,
    });
  if (!options?.windows) {
    if (hostname)
      throw nodeError(
        'ERR_INVALID_FILE_URL_HOST',
        'File URL host must be "localhost" or empty on linux',
        TypeError,
      );
    if (/%2f/i.test(pathname)) throw badPath('not include encoded / characters');
    return decodeURIComponent(pathname);
  }
  if (/%2f|%5c/i.test(pathname)) throw badPath('not include encoded \\ or / characters');
  const local = decodeURIComponent(pathname.replaceAll('/', '\\'));
  if (hostname) return `\\\\${hostname}${local}`;
  if (!/^\\[a-z]:/i.test(local)) throw badPath('be absolute');
  return local.slice(1);
}
