import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { runInNewContext } from 'node:vm';
import { parse, type ObjectExpression, type Property } from 'acorn';
import { unzipSync } from 'fflate';
import type { Plugin } from 'vite';
import { shortHash } from './short-hash.ts';

// browser-basedpyright is one webpack bundle that starts a language server. The checker needs the evaluator behind that
// server, so the bundle's modules are taken out by the names that they export. src/python/checker/engine/pyright.ts has their types.
const WANTED = [
  ...['Program', 'ImportResolver', 'ConfigOptions', 'Uri', 'NullConsole', 'getScope'],
  ...['createServiceProvider', 'PythonVersion', 'setLocaleOverride', 'ParseNodeTypeMap', 'OperatorTypeMap'],
  ...['getChildNodes', 'getFileInfo', 'getDunderAllInfo', 'isCodeUnreachable', 'getDocString'],
  ...['getParamListDetails'],
  ...['convertOffsetToPosition', 'convertPositionToOffset'],
  ...['HoverProvider', 'CompletionProvider', 'SignatureHelpProvider', 'DefinitionProvider'],
];

const FOLDER = dirname(createRequire(import.meta.url).resolve('browser-basedpyright/package.json'));
const PYTHON_LIBRARY = createRequire(import.meta.url).resolve('pyodide/python_stdlib.zip');
const MESSAGES = /^\d+\(e\)\{"use strict";e\.exports=JSON\.parse\('\{"CodeAction"/;
const IN_ENGLISH = '"createTypeStub":{"message":"Create Type Stub"';

/** Each module's text by its number, and the loader that follows them without the call that starts the server. */
function takeApart(bundle: string) {
  const start = bundle.indexOf('{', bundle.indexOf('var e='));
  const end = bundle.lastIndexOf('},n={};function t(') + 1;
  const [statement] = parse(`(${bundle.slice(start, end)})`, { ecmaVersion: 'latest' }).body;
  const { properties } = (statement as unknown as { expression: ObjectExpression }).expression;
  const texts = (properties as Property[]).map((each) =>
    bundle.slice(start + each.start - 1, start + each.end - 1),
  );
  return {
    modules: new Map(texts.map((text) => [/^\d+/.exec(text)![0], text])),
    loader: bundle.slice(end, bundle.lastIndexOf(',(()=>{"use strict";const e=t(')),
  };
}

/** The stubs of other packages are left out, because they ignore the installed version. */
function standardStubsIn(text: string) {
  const module = { exports: {} };
  runInNewContext(`Object.values({${text}})[0](module)`, { module });
  return Object.fromEntries(
    Object.entries(module.exports).filter(([path]) => path.startsWith('/typeshed/stdlib/')),
  );
}

const DEFINES =
  /^\s*(?:(?:async )?def|class) ([A-Za-z]\w*)|^(?: {4})?([A-Za-z]\w*) = |\bself\.([A-Za-z]\w*) = /gm;

const IMPORTS = /^ *(?:from \S+ )?import (\([^)]*\)|.*)/gm;

function leftOutOf(stubs: Record<string, unknown>) {
  const sources = Object.entries(unzipSync(readFileSync(PYTHON_LIBRARY)));
  return Object.fromEntries(
    sources.flatMap(([path, bytes]) => {
      const stub =
        stubs[`/typeshed/stdlib/${path}i`] ?? stubs[`/typeshed/stdlib/${path.slice(0, -3)}/__init__.pyi`];
      if (typeof stub !== 'string') return [];
      const source = new TextDecoder().decode(bytes);
      const declared = new Set(stub.replace(IMPORTS, '').match(/\w+/g));
      const defined = [...source.matchAll(DEFINES)].map(([, ...names]) => names.find(Boolean)!);
      const imported = [...source.matchAll(IMPORTS)].flatMap(
        ([, names]) => names!.match(/\b[A-Za-z]\w*/g) ?? [],
      );
      const module = path.replace(/(\/__init__)?\.py$/, '').replaceAll('/', '.');
      return [[module, [...new Set([...defined.filter((name) => !declared.has(name)), ...imported])]]];
    }),
  );
}

function generate() {
  const { modules, loader } = takeApart(readFileSync(join(FOLDER, 'dist/pyright.worker.js'), 'utf8'));
  const homes = WANTED.map((name) => {
    const assigned = new RegExp(`[,;(=]n\\.${name}=`);
    const [id] =
      [...modules].filter(([, text]) => assigned.test(text)).sort((a, b) => b[1].length - a[1].length)[0] ??
      [];
    if (!id) throw new Error(`browser-basedpyright no longer exports ${name}.`);
    return { name, id };
  });
  const reached = new Set(homes.map(({ id }) => id));
  for (const id of reached)
    for (const [, other] of modules.get(id)!.matchAll(/(?<![\w$.])[a-z]\((\d+)\)/g))
      if (modules.has(other!)) reached.add(other!);
  const kept = [...reached].map((id) => {
    const text = modules.get(id)!;
    return MESSAGES.test(text) && !text.includes(IN_ENGLISH) ? `${id}(){}` : text;
  });
  const stubs = standardStubsIn(
    [...modules.values()].find((text) => text.includes('"/typeshed/LICENSE"', 0))!,
  );
  return [
    '/*! basedpyright, under the MIT licence, and typeshed, under the Apache licence 2.0. */',
    `var e={${kept.join(',')}}${loader};`,
    `export const typeshed=JSON.parse(${JSON.stringify(JSON.stringify(stubs))});`,
    `export const leftOutOfStubs=${JSON.stringify(leftOutOf(stubs))};`,
    `export default {${homes.map(({ name, id }) => `${name}:t(${id}).${name}`).join(',')}};`,
  ].join('\n');
}

/** Taking the bundle apart takes seconds, so the result is kept for as long as neither it, nor Python, nor this file changes. */
function generatedFile() {
  const hash = shortHash(
    readFileSync(join(FOLDER, 'package.json')),
    readFileSync(PYTHON_LIBRARY),
    [WANTED, DEFINES, IMPORTS, takeApart, standardStubsIn, leftOutOf, generate].join(),
  );
  const path = join(FOLDER, `../.cache/touchstone/${hash}/pyright.mjs`);
  if (!existsSync(path)) {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(`${path}.${process.pid}`, generate());
    renameSync(`${path}.${process.pid}`, path);
  }
  return path;
}

/** `virtual:pyright` gives basedpyright's evaluator, and the stubs of Python's standard library. */
export const pyright = (): Plugin => ({
  name: 'touchstone:pyright',
  resolveId: (source) => (source === 'virtual:pyright' ? generatedFile() : undefined),
});
