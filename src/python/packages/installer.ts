import { abortable } from '../../core/async.ts';
import { Failure, hasCode, messageOf, throwIfCancelled } from '../../core/failure.ts';
import type { InstallProgress } from '../../packages/installer.ts';
import { nameInRequirement, pinOf, type Environment, type EnvironmentRequest } from '../environment.ts';
import { environmentOf } from './assemble.ts';
import { cautionsAboutHashes, whyYanked } from './cautions.ts';
import type { PackageIndex } from './index/client.ts';
import type { Release } from './index/releases.ts';
import { bestRelease } from './info.ts';
import type { Reputation } from './reputation.ts';
import { createChoices, wantedOf } from './resolve/choices.ts';
import { assertFewPackages, resolve } from './resolve/resolver.ts';
import { stubsFor, stubsMatch, type Taken } from './stubs.ts';
import type { Requirement } from './syntax/requirement.ts';
import { allows } from './syntax/specifier.ts';
import { wantedBy } from './wanted.ts';
import { assertWithinLimit, type Wanted, type Wheel, type WheelSupply } from './wheel/supply.ts';

type OnProgress = (progress: InstallProgress) => void;

/** Fetches each wheel of one install once, and tells how far that has got. */
function createTaker(supply: WheelSupply, onProgress: OnProgress | undefined, signal: AbortSignal) {
  const downloads = new Map<string, Promise<Wheel>>();
  let done = 0;
  const report = (current: string) =>
    void (signal.aborted || onProgress?.({ total: downloads.size, done, current }));
  function take(wanted: Wanted) {
    if (!downloads.has(wanted.filename)) {
      const promise = supply.wheelOf(wanted, signal);
      downloads.set(wanted.filename, promise);
      promise.then(() => (done++, report(wanted.name))).catch(() => {});
      report(wanted.name);
    }
    return downloads.get(wanted.filename)!;
  }
  const takeAll = (all: Wanted[]) =>
    Promise.all(all.map(async (wanted) => ({ wanted, wheel: await take(wanted) })));
  return { take, takeAll, report };
}

/** Computes a new environment from an old lock. It changes nothing, so a failure loses nothing. */
export function createInstaller(index: PackageIndex, supply: WheelSupply, reputation: Reputation) {
  async function install(
    request: EnvironmentRequest,
    onProgress: OnProgress | undefined,
    signal: AbortSignal,
  ) {
    const { roots, added, dispensable, pins, warnings } = wantedBy(request);
    const locked = request.lock.wheels;
    assertFewPackages(Math.max(roots.length, locked.length));
    const { take, takeAll, report } = createTaker(supply, onProgress, signal);
    const isLocked = ({ name, specifier }: Requirement) =>
      locked.some((wheel) => wheel.name === name && allows(specifier, wheel.version));
    const listed = new Map<string, Release[]>();
    const finish = (taken: Taken[]) =>
      environmentOf({ roots, taken, listed, signsOf: reputation.known, warnings });
    if (!request.add?.length && !request.remove?.length && roots.every(isLocked))
      return finish(await takeAll(locked));

    const lacks = new Map<string, string>();
    const choices = createChoices({
      index,
      lacks,
      locked,
      pins,
      metadataOf: (wanted) => (report(wanted.name), supply.metadataOf(wanted, take)),
    });
    // What is wrong with a requirement by itself is told before any conflict with others.
    await Promise.all(
      roots.map(async (root) => {
        const { name } = root;
        try {
          const best = !isLocked(root) && (await bestRelease(choices, reputation, root, pins.get(name)));
          if (best) assertWithinLimit(wantedOf(name, best.release));
        } catch (error) {
          if (!dispensable.has(name) || !hasCode(error, 'UNSUPPORTED_SPEC', 'LIMIT_EXCEEDED')) throw error;
          return void lacks.set(name, error.message);
        }
        if (!isLocked(root) || added.has(name)) await reputation.look(name);
      }),
    );
    const { chosen, demands } = await resolve(roots, choices, signal);

    const needed: Wanted[] = [];
    for (const { name, version, wheel, lack } of chosen.values()) {
      const { from } = demands.get(name)![0]!;
      if (wheel) needed.push(wheel);
      else if (!from) warnings.push(`Left out ${name}. ${lack}`);
      else
        warnings.push(
          `Left out ${name}, which ${pinOf(from)} needs: ${lack}. Runs that import it stay unverified.`,
        );
      if (wheel?.url) listed.set(name, await choices.releasesOf(name));
      const yanked = from && whyYanked(listed.get(name)?.find((release) => release.version === version));
      if (yanked) warnings.push(`${name}==${version}, which ${pinOf(from)} needs, ${yanked}`);
    }
    const installed = new Map((await takeAll(needed)).map((each) => [each.wanted.name, each]));

    const hasStubs = (name: string, all: Iterable<Taken>) =>
      [...all].some(({ wheel }) => wheel.stubsFor === name);
    const keptStubs = await takeAll(
      locked.filter(({ name, version, stubsFor: target = '' }) => {
        const described = installed.get(target);
        const isRemoved = request.lock.requirements.some((each) => nameInRequirement(each) === name);
        return (
          described &&
          !described.wheel.hasTypes &&
          !isRemoved &&
          stubsMatch(version, described.wanted.version)
        );
      }),
    );
    const newStubs = await Promise.all(
      roots
        .filter(
          (root) =>
            installed.has(root.name) &&
            (added.has(root.name) || listed.has(root.name)) &&
            !hasStubs(root.name, [...installed.values(), ...keptStubs]),
        )
        .map(({ name }) =>
          stubsFor(installed.get(name)!, { index, take, installed }).catch((error: unknown) => {
            if (!(error instanceof Failure) || hasCode(error, 'CANCELLED', 'INTEGRITY_MISMATCH')) throw error;
            warnings.push(`No stubs were taken for ${name}. ${messageOf(error)}`);
            return [];
          }),
        ),
    );
    for (const stubs of [...keptStubs, ...newStubs.flat()])
      if (!hasStubs(stubs.wheel.stubsFor!, installed.values())) installed.set(stubs.wanted.name, stubs);

    warnings.push(...cautionsAboutHashes([...installed.values()]));
    if (index.isDown())
      warnings.push(
        'The package index cannot be reached, so this came from the cache. Newer versions may exist.',
      );
    return finish([...installed.values()]);
  }

  return async (
    request: EnvironmentRequest,
    onProgress?: OnProgress,
    signal?: AbortSignal,
  ): Promise<Environment> => {
    // After a failure, the downloads that are left would only hold up the next install.
    const over = new AbortController();
    const either = AbortSignal.any(signal ? [signal, over.signal] : [over.signal]);
    try {
      return await abortable(install(request, onProgress, either), either);
    } catch (error) {
      throwIfCancelled(signal);
      throw error;
    } finally {
      over.abort();
    }
  };
}
