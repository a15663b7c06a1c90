import { readText } from '../../../../packages/file-view.ts';
import { foldersAbove } from '../../../../packages/node/resolve.ts';
import { files } from '../disk.ts';
import { suspectGap } from '../gaps.ts';
import { hide, type AnyFunction } from '../plumbing.ts';

/** Gives the page the index.html nearest to the program, if there is one, and places to mount in. */
export function writeMarkup(entry: string) {
  const html = [...foldersAbove(entry)]
    .map((folder) => readText(files, `${folder}/index.html`))
    .find(Boolean);
  if (html) {
    const given = new DOMParser().parseFromString(html, 'text/html');
    document.head.innerHTML = [...given.head.querySelectorAll('style')]
      .map(({ outerHTML }) => outerHTML)
      .join('');
    document.body.innerHTML = given.body.innerHTML;
  }
  for (const id of ['root', 'app'])
    if (!document.getElementById(id))
      document.body.append(Object.assign(document.createElement('div'), { id }));
}

const SELECTOR_PREFIXES = {
  getElementById: '#',
  getElementsByClassName: '.',
  getElementsByTagName: '',
  querySelector: '',
  querySelectorAll: '',
};

/** Its own app may have stored what a component reads, so that explains an error about `null` and no other. */
export function suspectEmptyStorage() {
  const missed = new Set<string>();
  const { getItem } = Storage.prototype;
  hide(Storage.prototype, 'getItem', function (this: Storage, key: string) {
    return getItem.call(this, key) ?? (missed.add(key), null);
  });
  process.on('uncaughtExceptionMonitor', (error) => {
    if (error instanceof TypeError && /\bnull\b/.test(error.message))
      for (const key of missed) suspectGap(`"${key}" in its storage`, 'markup');
  });
}

/** An element that the program looks for and does not find may be in markup that was not given. */
export function suspectMissingElements() {
  for (const [name, prefix] of Object.entries(SELECTOR_PREFIXES)) {
    const find = Reflect.get(document, name) as AnyFunction;
    hide(document, name, (wanted: string) => {
      const found = find.call(document, wanted) as Element | NodeList | null;
      const isMiss = !found || (!(found instanceof Element) && !found.length);
      const caller = isMiss && new Error().stack!.split('\n')[2];
      if (caller && /\/workspace\/(?!.*node_modules\/)/.test(caller))
        suspectGap(`an element ${prefix}${wanted}`, 'markup');
      return found;
    });
  }
}
