import type { Gap } from '../../runtime.ts';
import { host } from './host.ts';

const noted = new Set<string>();
const suspected = new Map<string, Gap['kind']>();
let quiet = false;

/** The program touched something that is absent or approximate here, so its result may not be Node's. */
export function noteGap(feature: string, kind: Gap['kind'] = 'feature') {
  if (quiet) return;
  if (!noted.has(feature)) host.send({ type: 'gap', gap: { kind, what: feature.slice(0, 200) } });
  noted.add(feature);
}

/** For what packages look for and usually manage without. It is reported only if the run then fails. */
export const suspectGap = (feature: string, kind: Gap['kind'] = 'feature') =>
  void (quiet || suspected.set(feature, kind));

/** What a test runner looked for as it loaded says nothing about the tests. */
export const forgetSuspects = () => suspected.clear();

export const reportSuspects = () => suspected.forEach((kind, feature) => noteGap(feature, kind));

/** For our own reports, where an approximation changes nothing that the program does. */
export function withoutGaps<T>(work: () => T) {
  quiet = true;
  try {
    return work();
  } finally {
    quiet = false;
  }
}

export function unsupported(feature: string) {
  noteGap(feature);
  return Object.assign(new Error(`Touchstone's sandbox does not support ${feature}`), {
    code: 'ERR_SANDBOX_UNSUPPORTED',
  });
}

/** Stands where Node has a function. Looking at it or extending it is harmless; calling it notes the gap. */
export function missing(feature: string) {
  return function absent(): never {
    throw unsupported(feature);
  };
}
