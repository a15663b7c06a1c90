import { readdirSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'pathe';
import { isDeclarationFile } from '../src/packages/archive.ts';
import { LIB_FOLDER, NODE_TYPES_FOLDER, type StandardLibrary } from '../src/symbols/project.ts';
import { deferralsOf } from './deferrals.ts';

const folderOf = (name: string) => dirname(createRequire(import.meta.url).resolve(`${name}/package.json`));

function filesIn(from: string, to: string, wanted: RegExp) {
  return readdirSync(from, { recursive: true, encoding: 'utf8' })
    .filter((path) => wanted.test(join(path)))
    .map((path) => [join(to, path), readFileSync(join(from, path), 'utf8')] as const);
}

/** Half of the download is the browser APIs' comments, which are for code that Node cannot run anyway. */
const lean = ([path, text]: readonly [string, string]) =>
  [
    path,
    /lib\.(dom|webworker)\./.test(path)
      ? text.replace(/^ *\/\*\*(?:(?!@deprecated)[^])*?\*\/\r?\n/gm, '')
      : text,
  ] as const;

/** Every program has the window's declarations, and a worker's repeat most of them. */
function withoutThoseOf(windows: string, workers: string) {
  const declarationsIn = (text: string) => text.split(/(?=^(?:interface|declare|type) )/m);
  const known = new Set(declarationsIn(windows));
  // What stands before a declaration stays with the one above it, so one with a comment in it or before it is kept.
  return declarationsIn(workers)
    .filter((each, at, all) => !known.has(each) || /\/\*/.test(each + all[at - 1]))
    .join('');
}

/** The declarations that every workspace has: TypeScript's own and Node's. */
export function readStandardLibrary(): StandardLibrary {
  const library = Object.fromEntries([
    ...filesIn(join(folderOf('typescript'), 'lib'), LIB_FOLDER, /^lib\..*d\.ts$/).map(lean),
    ...filesIn(
      folderOf('@types/node'),
      NODE_TYPES_FOLDER,
      /^(?!ts\d|node_modules).*(\.d\.ts|package\.json)$/,
    ),
    ...filesIn(folderOf('undici-types'), '/node_modules/undici-types', /(\.d\.ts|package\.json)$/),
  ]);
  const [dom, worker] = [`${LIB_FOLDER}/lib.dom.d.ts`, `${LIB_FOLDER}/lib.webworker.d.ts`];
  const texts = { ...library, [worker]: withoutThoseOf(library[dom]!, library[worker]!) };
  const deferrals = Object.entries(texts)
    .filter(([path]) => isDeclarationFile(path))
    .map(([path, text]) => [path, deferralsOf(path, text)] as const)
    .filter(([, scopes]) => Object.keys(scopes).length);
  return { texts, deferrals: Object.fromEntries(deferrals) };
}
