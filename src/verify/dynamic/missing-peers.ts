import semver from 'semver';
import stripAnsi from 'strip-ansi';
import type { Installation } from '../../packages/installer.ts';
import { manifestsIn, type Lockfile } from '../../packages/lockfile.ts';
import { splitSpecifier } from '../../packages/names.ts';
import { OverrideRule } from '../../packages/override-rule.ts';
import { isPackageName } from '../../packages/spec.ts';
import type { RunResult, UncaughtError } from '../../runtime/runtime.ts';
import { finding } from '../finding.ts';

const CANNOT_FIND = /Cannot find (?:package|module) '([^']+)'/;
/** A peer may be called `debug` or `encoding`, so its name alone in a message proves nothing. */
const TELLS_OF_LACK =
  /\binstall|\b(npm i|(yarn|pnpm) add)\b|\b(package|module|dependency|driver|library|peer)\b.*\b(missing|required|needed|not (be )?(found|available|loaded))|\b(missing|requires?|needs?)\b.*\b(package|module|dependency|driver|library|peer)\b|\b(cannot|could not|couldn't|unable to|failed to) (find|load|resolve|import|require)\b/i;
const NAME_IN_TEXT = /@?[\w~-](?:[\w.~/-]*\w)?/g;

/** Each peer that a package declares and cannot reach. Some name an optional one only in `peerDependenciesMeta`. */
function absentPeers({ lockfile, packages }: Installation) {
  const placed = new Set(packages.map(({ path }) => path));
  const reaches = (path: string, name: string) =>
    [...`${path}/node_modules/`.matchAll(/node_modules\//g)].some(({ index }) =>
      placed.has(`${`${path}/`.slice(0, index)}node_modules/${name}`),
    );
  return [...manifestsIn(lockfile)].flatMap(([path, manifest]) =>
    Object.keys({ ...manifest.peerDependencies, ...manifest.peerDependenciesMeta })
      .filter((name) => placed.has(path) && isPackageName(name) && !reaches(path, name))
      .map((name) => ({
        name,
        range: manifest.peerDependencies?.[name] ?? '*',
        path,
        owner: `${manifest.name}@${manifest.version}`,
      })),
  );
}

/** The bare name does where no later release can be too new for the range, or where an override picks the version. */
function specFor(name: string, range: string, { overrides }: Lockfile) {
  const isCapped = semver.validRange(range) && !semver.satisfies('9999999.0.0', range);
  const { replacement } = new OverrideRule(overrides).forDependency(name, range);
  return isCapped && !replacement ? `${name}@${range.trim()}` : name;
}

/** The packages that a failure calls missing, in the order in which it names them. */
function namesCalledMissing(text: string) {
  const unresolved = CANNOT_FIND.exec(text)?.[1];
  const words = text
    .replace(/\S*node_modules\/\S*/g, '')
    .split('\n')
    .filter((line) => TELLS_OF_LACK.test(line))
    .flatMap((line) => line.match(NAME_IN_TEXT) ?? []);
  return [...(unresolved ? [unresolved] : []), ...words].map((word) => splitSpecifier(word).name);
}

/**
 * The finding for a run that failed because a package wanted a peer that is not installed.
 * An `error` must have passed through that package. Without one, the output is all that there is to read.
 */
export function missingPeer(
  { stdout, stderr }: RunResult,
  error: UncaughtError | undefined,
  installation: Installation,
) {
  const trace = error && `${error.message}\n${error.stack}`;
  const peers = absentPeers(installation).filter(({ path }) => !trace || trace.includes(`${path}/`));
  if (!peers.length) return undefined;
  const [peer] = namesCalledMissing(stripAnsi(error?.message ?? `${stderr}\n${stdout}`)).flatMap((name) =>
    peers.filter((each) => each.name === name),
  );
  if (!peer) return undefined;
  const install = specFor(peer.name, peer.range, installation.lockfile);
  return finding('not-installed', { symbol: peer.name, owner: peer.owner }, { install });
}
