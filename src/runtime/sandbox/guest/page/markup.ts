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

/** An element that the program looks for and does not find may be in markup that was not given. */
export function suspectMissingElements() {
  const selectors = {
    getElementById: (id: string) => `#${id}`,
    querySelector: (selector: string) => selector,
  };
  for (const [name, selectorOf] of Object.entries(selectors)) {
    const find = Reflect.get(document, name) as AnyFunction;
    hide(document, name, (wanted: string) => {
      const found = find.call(document, wanted) as Element | null;
      const isOwnLookup = () =>
        /\n.*\n.*\/workspace\/(?!.*node_modules)/.test(new Error().stack!.split('\n', 3).join('\n'));
      if (!found && isOwnLookup()) suspectGap(selectorOf(wanted), 'markup');
      return found;
    });
  }
}
