import { suitsOurPython, type Release } from '../index/releases.ts';
import { allows, exactVersionIn, isPrerelease, isSameVersion, namesPrerelease } from '../syntax/specifier.ts';
import type { Demand } from './demands.ts';

export const meetsAll = (demands: Demand[], version: string) =>
  demands.every(({ requirement }) => allows(requirement.specifier, version));

export const isPinned = (demands: Demand[]) =>
  demands.some(({ requirement }) => exactVersionIn(requirement.specifier));

/** The releases that meet the demands, with a wheel or without. A yanked one must be named exactly (PEP 592). */
export function matching(releases: Release[], demands: Demand[], pin?: string) {
  const isExact = isPinned(demands);
  const isNamed = (version: string) => isExact || (pin !== undefined && isSameVersion(pin, version));
  return releases.filter(
    ({ version, yanked }) => meetsAll(demands, version) && (yanked === undefined || isNamed(version)),
  );
}

/** The releases to try, best first. A pre-release is one only if the user names one, or no final release would do. */
export function candidatesAmong(releases: Release[], demands: Demand[], pin?: string) {
  const fitting = matching(releases, demands, pin).filter(({ requiresPython }) =>
    suitsOurPython(requiresPython),
  );
  const wantsEarly =
    demands.some(({ from, requirement }) => !from && namesPrerelease(requirement.specifier)) ||
    fitting.every(({ version }) => isPrerelease(version));
  const usable = fitting.filter(({ wheel }) => wheel);
  const pinned = usable.filter(({ version }) => pin !== undefined && isSameVersion(pin, version));
  return [...new Set([...pinned, ...usable.filter(({ version }) => wantsEarly || !isPrerelease(version))])];
}
