import { hasCode } from '../core/failure.ts';
import { fits, isTag, type PickVersion } from './pick-version.ts';

/** Picks one of `pins`, each `name@version`, where one fits. They are looked up only when they are needed. */
export function preferring(pins: string[], pickAny: PickVersion) {
  async function pinned(name: string, range: string) {
    const versions = pins
      .filter((pin) => pin.startsWith(`${name}@`))
      .map((pin) => pin.slice(name.length + 1));
    const version = !isTag(range) && versions.find((each) => !isTag(each) && fits(each, range));
    if (!version) return undefined;
    return pickAny(name, version).catch((error: unknown) => {
      // Passing over a pin is for a version that is gone, and not for a registry that is.
      if (hasCode(error, 'REGISTRY_UNREACHABLE')) throw error;
      return undefined;
    });
  }
  const pick: PickVersion = async (name, range) => (await pinned(name, range)) ?? pickAny(name, range);
  return { pick, pinned };
}
