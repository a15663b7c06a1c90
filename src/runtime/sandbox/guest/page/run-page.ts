import { LIMITS } from '../../../../core/limits.ts';
import { keepAlive } from '../event-loop.ts';
import { host } from '../host.ts';
import { importPath } from '../modules/esm.ts';
import { noteLackBehind } from './lacks.ts';
import { suspectEmptyStorage, suspectMissingElements, writeMarkup } from './markup.ts';
import { mirrorPage } from './mirror/mirror.ts';
import { mount, watchCustomElements } from './mount.ts';
import { endWhenSettled } from './settle.ts';
import { pageText } from './text.ts';
import { watchWarnings } from './warnings.ts';
import { openPage } from './window.ts';

const nextTurn = () => new Promise((resolve) => setImmediate(resolve));

/** A framework renders later than it is asked to, but marks its container at once. */
const stateOf = (containers: HTMLElement[]) =>
  JSON.stringify([document.body.innerHTML, containers.map((each) => Object.keys(each))]);

/** Runs a program in a page, mounts its component if it mounts nothing, and tells what the page shows at the end. */
export async function runPage(entry: string) {
  const { isLive, harness } = host.job;
  const clock = isLive ? undefined : endWhenSettled();
  const window = openPage();
  writeMarkup(entry);
  const containers = ['root', 'app'].map((id) => document.getElementById(id)!);
  const untouched = stateOf(containers);
  suspectMissingElements();
  suspectEmptyStorage();
  watchCustomElements();
  watchWarnings();
  let isMounted = false;
  process.on('uncaughtExceptionMonitor', noteLackBehind);
  process.on('exit', () =>
    host.send({ type: 'page', text: pageText().slice(0, LIMITS.outputChars), isMounted }),
  );
  const mirror = isLive ? mirrorPage(window, host.view!) : undefined;

  // What the program awaits at its top level may be a timer that would not keep the page open.
  keepAlive(containers, true);
  try {
    const exports = await importPath(entry);
    document.dispatchEvent(new Event('DOMContentLoaded', { bubbles: true }));
    dispatchEvent(new Event('load'));
    const component = harness!.page!.mount;
    if (component) {
      await nextTurn();
      isMounted = stateOf(containers) === untouched;
      if (isMounted) await mount(component, exports, containers[0]!);
    }
    clock?.startClock();
  } finally {
    keepAlive(containers, false);
    void nextTurn().then(nextTurn).then(mirror?.start);
  }
}
