import { unzipSync, type UnzipFileInfo } from 'fflate';
import { Failure, messageOf } from '../../../core/failure.ts';
import { LIMITS, megabytes } from '../../../core/limits.ts';
import { clip } from '../../../core/text.ts';
import { readMetadata } from './metadata.ts';
import { compiledModulesAmong, isStubFile, modulesAmong, stubsTargetOf } from './modules.ts';
import { readWheelName } from './tags.ts';

export const MACHINE_CODE = /\.(so(\.\d+)*|pyd|dylib|dll|exe|a|lib|pyc)$/i;
/** In a wheel for a platform, a file of this size with no ending is a program. */
const PROGRAM_BYTES = 1_000_000;

/** A wheel's files as they lie in `site-packages`, without those that cannot load here, and what they amount to. */
export function unpackWheel(filename: string, bytes: Uint8Array) {
  const { name = '', fit } = readWheelName(filename) ?? {};
  const corrupt = (why: string) =>
    new Failure('CORRUPT_TARBALL', `The wheel ${filename} is corrupt: ${why}. Choose another version.`);
  const overLimit = (what: string) => new Failure('LIMIT_EXCEEDED', `${filename} ${what}.`);

  /** `undefined` for a folder, and for scripts, headers and data that are installed elsewhere. */
  function placeOf(entry: string) {
    const parts = entry.split(/[\\/]/).filter((part) => part && part !== '.');
    if (parts.includes('..') || /^([\\/]|[a-z]:)/i.test(entry) || entry.includes('\0'))
      throw corrupt(`the path "${clip(entry, 100)}" leaves the package`);
    if (/[\\/]$/.test(entry)) return undefined;
    if (parts.length === 1 || !parts[0]?.endsWith('.data')) return parts.join('/');
    return /^(pure|plat)lib$/.test(parts[1]!) ? parts.slice(2).join('/') : undefined;
  }

  const leftOut: string[] = [];
  let [count, size] = [0, 0];
  function isKept({ name: entry, originalSize }: UnzipFileInfo) {
    if (++count > LIMITS.filesInPackage)
      throw overLimit(`has more than the limit of ${LIMITS.filesInPackage} files`);
    const path = placeOf(entry);
    if (!path) return false;
    const isProgram = fit !== 'pure' && originalSize > PROGRAM_BYTES && !/\.[^/]*$/.test(path);
    if (fit !== 'wasm' && (MACHINE_CODE.test(path) || isProgram)) {
      leftOut.push(path);
      return false;
    }
    // No entry is inflated beyond the size that it declares.
    if ((size += originalSize) > LIMITS.unpackedBytes)
      throw overLimit(`unpacks to more than the limit of ${megabytes(LIMITS.unpackedBytes)}`);
    return true;
  }

  function unzip() {
    try {
      return Object.entries(unzipSync(bytes, { filter: isKept }));
    } catch (error) {
      throw error instanceof Failure ? error : corrupt(messageOf(error));
    }
  }

  const all = unzip().map(([entry, content]) => [placeOf(entry)!, content] as const);
  const metadata = all
    .filter(([path]) => /^[^/]+\.dist-info\/METADATA$/.test(path))
    .map(([, content]) => readMetadata(new TextDecoder().decode(content)))
    .find((each) => each?.name === name);
  if (!metadata) throw corrupt(`it has no METADATA of ${name}`);

  const paths = [...all.map(([path]) => path), ...leftOut];
  const stubsFor = stubsTargetOf(name, paths);
  return {
    files: new Map(stubsFor ? all.filter(([path]) => isStubFile(path)) : all),
    metadata,
    modules: modulesAmong(paths),
    nativeModules: fit === 'wasm' ? [] : compiledModulesAmong(paths),
    hasTypes: Boolean(stubsFor) || paths.some((path) => path.endsWith('/py.typed')),
    stubsFor,
  };
}
