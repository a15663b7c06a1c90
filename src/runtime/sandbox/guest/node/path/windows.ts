import * as library from 'path-unified/win32';
import { suspectGap } from '../../gaps.ts';

// The library is from before Node tightened its rules for Windows's devices and stray colons.

const DEVICE_ROOT = /^[\\/]{2}([.?])[\\/]+(?=[^\\/])/;
const RESERVED = /^(CON|PRN|AUX|NUL|(COM|LPT)[1-9¹²³]):/i;

function normalize(path: string) {
  if (/\b(CON|PRN|AUX|NUL|COM\d|LPT\d)\b/i.test(path)) suspectGap("Windows's reserved names in a path");
  const device = DEVICE_ROOT.exec(path);
  if (device) return `\\\\${device[1]}${library.normalize(`\\${path.slice(device[0].length)}`)}`;
  const [reserved] = RESERVED.exec(path) ?? [];
  if (reserved)
    return `.\\${reserved}${library.normalize(path.slice(reserved.length).replace(/^[\\/]/, './'))}`;
  const normal = library.normalize(path);
  // A relative path must not come out looking like a drive.
  const isRelative = !/^([\\/]|[a-z]:)/i.test(path);
  return isRelative && (/^[a-z]:/i.test(normal) || /:([\\/]|$)/.test(path)) ? `.\\${normal}` : normal;
}

function join(...paths: string[]) {
  const parts = paths.filter(Boolean);
  const isShare = /^[\\/]{2}[^\\/]/.test(parts[0]!);
  const joined = isShare ? parts.join('\\') : parts.join('\\').replace(/^[\\/]{2,}/, '\\');
  return joined.split('\\').some((part) => RESERVED.test(part))
    ? joined.replaceAll('/', '\\')
    : normalize(joined);
}

function resolve(...paths: string[]) {
  // The device's root stands in as a share, which the library also never climbs out of.
  const shares = paths.map((path) =>
    typeof path === 'string' ? path.replace(DEVICE_ROOT, '\\\\$1\\$1\\') : path,
  );
  return library.resolve(...shares).replace(/^(\\\\[.?])\\[.?]/, '$1');
}

function relative(from: string, to: string) {
  const [source, target] = [resolve(from), resolve(to)];
  // The library compares by position, which goes wrong for letters that get longer in lower case.
  const [left, right] = [source, target].map((path) => path.replace(/\\$/, '').split('\\')) as [
    string[],
    string[],
  ];
  let shared = 0;
  while (shared < left.length && left[shared]!.toLowerCase() === right[shared]?.toLowerCase()) shared++;
  // Two shares begin with the same two empty names, even on different servers.
  const isRelated = shared > (source.startsWith('\\\\') ? 2 : 0);
  return isRelated ? [...left.slice(shared).fill('..'), ...right.slice(shared)].join('\\') : target;
}

function toNamespacedPath(path: string) {
  if (typeof path !== 'string' || !path) return path;
  const full = resolve(path);
  if (/^\\\\[^?.]/.test(full)) return `\\\\?\\UNC${full.slice(1)}`;
  if (/^[a-z]:\\/i.test(full)) return `\\\\?\\${full}`;
  return full.length > 2 ? full : path;
}

export const windows = { ...library, normalize, join, resolve, relative, toNamespacedPath };
