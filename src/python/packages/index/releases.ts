import { clean } from '@renovatebot/pep440';
import { z } from 'zod';
import { groupBy } from '../../../core/group-by.ts';
import { LIMITS } from '../../../core/limits.ts';
import { normalizedName, PYTHON_VERSION } from '../../environment.ts';
import { remembering } from '../syntax/remembering.ts';
import {
  allows,
  compareVersions,
  isPrerelease,
  parseSpecifier,
  releaseNumbers,
} from '../syntax/specifier.ts';
import { FITS, readWheelName } from '../wheel/tags.ts';
import type { ListedFile } from './listing.ts';

const wheelFile = z.object({
  filename: z.string(),
  url: z.string(),
  sha256: z.string().optional(),
  size: z.number().optional(),
  /** `false` if the index says that it serves none apart, else its hash if that is known. */
  metadata: z.union([z.literal(false), z.string()]).optional(),
});
export type WheelFile = z.infer<typeof wheelFile>;

export const releaseSchema = z.object({
  version: z.string(),
  /** The one of its wheels that suits us best. */
  wheel: wheelFile.optional(),
  /** It has wheels, though perhaps none for us. */
  hasWheels: z.boolean(),
  requiresPython: z.string().optional(),
  /** The reason, which may be empty. */
  yanked: z.string().optional(),
  uploaded: z.string().optional(),
});
export type Release = z.infer<typeof releaseSchema>;

const SOURCE_ENDING = /\.(tar(\.(gz|bz2|xz))?|tgz|zip)$/i;

/** The version that a file is of, if it is a wheel or a source archive of `name`. */
function describe(name: string, file: ListedFile) {
  const wheel = readWheelName(file.filename);
  const stem = SOURCE_ENDING.test(file.filename) ? file.filename.replace(SOURCE_ENDING, '') : '';
  const dash = [...stem.matchAll(/-/g)].find(({ index }) => normalizedName(stem.slice(0, index)) === name);
  const written = wheel?.name === name ? wheel.version : dash && stem.slice(dash.index + 1);
  const version = written && clean(written);
  return version ? { file, wheel, version } : [];
}
type Described = Exclude<ReturnType<typeof describe>, never[]>;

export const isTooLarge = (file?: { size?: number | null }) => (file?.size ?? 0) > LIMITS.tarballBytes;

function bestWheel(files: Described[]) {
  const rank = ({ wheel }: Described) => FITS.indexOf(wheel!.fit!);
  const ranked = files
    .filter(({ wheel }) => wheel?.fit)
    .sort(
      (a, b) => rank(a) - rank(b) || a.wheel!.distance - b.wheel!.distance || b.wheel!.build - a.wheel!.build,
    );
  const [best] = ranked;
  if (!best || best.wheel!.fit === 'elsewhere') return undefined;
  // Another system's wheel has the same sources, and may be a tenth of the size.
  return ranked.find(({ file }) => !isTooLarge(file)) ?? best;
}

function releaseOf(version: string, all: Described[]): Release {
  const standing = all.filter(({ file }) => !file.yanked);
  const best = bestWheel(standing) ?? bestWheel(all);
  const { file } = best ?? standing[0] ?? all[0]!;
  const metadata = file['core-metadata'];
  return {
    version,
    wheel: best && {
      filename: file.filename,
      url: file.url,
      sha256: file.hashes?.sha256?.trim().toLowerCase() || undefined,
      size: file.size ?? undefined,
      metadata: metadata === false ? false : metadata === true ? undefined : metadata?.sha256,
    },
    hasWheels: all.some(({ wheel }) => wheel),
    requiresPython: file['requires-python'] || undefined,
    yanked: file.yanked === true ? '' : file.yanked || undefined,
    uploaded: all.flatMap((each) => each.file['upload-time'] ?? []).sort()[0],
  };
}

/** Newest first. */
export function releasesAmong(name: string, files: ListedFile[]) {
  const described = files.flatMap((file) => describe(name, file));
  return [...groupBy(described, ({ version }) => version)]
    .map(([version, same]) => releaseOf(version, same))
    .sort((a, b) => compareVersions(b.version, a.version));
}

const pythonsOf = (requiresPython = '') => parseSpecifier(requiresPython) ?? [];

export const namesOurPython = (requiresPython?: string) => allows(pythonsOf(requiresPython), PYTHON_VERSION);

/**
 * Whether a `Requires-Python` lets a release be taken. As in uv, a cap within Python 3 is passed over: it says what
 * was tested, and heeding it leads back to older releases that merely lack one.
 */
export const suitsOurPython = remembering((requiresPython?: string) => {
  const binding = pythonsOf(requiresPython).flatMap((clause) => {
    const [major = 0, minor = 0] = releaseNumbers(clause.version);
    const isWithin3 = major === 3 && minor > 0;
    if (!isWithin3 || !/^(<=?|[=~]=)$/.test(clause.operator)) return clause;
    return clause.operator.startsWith('<') ? [] : { operator: '>=', version: clause.version };
  });
  return allows(binding, PYTHON_VERSION);
});

/** It could be installed without being named exactly. */
export const isOrdinary = ({ version, wheel, yanked, requiresPython }: Release) =>
  wheel !== undefined && yanked === undefined && !isPrerelease(version) && suitsOurPython(requiresPython);
