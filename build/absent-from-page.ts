import { GlobalWindow } from 'happy-dom';
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import ts from 'typescript';

/** The names of every global, method and property that the standard gives a page. */
function standardNames() {
  const path = createRequire(import.meta.url).resolve('typescript/lib/lib.dom.d.ts');
  const { statements } = ts.createSourceFile(path, readFileSync(path, 'utf8'), ts.ScriptTarget.Latest);
  const named = (nodes: readonly { name?: ts.Node }[]) =>
    nodes.flatMap(({ name }) => (name && ts.isIdentifier(name) ? name.text : []));
  const globals = named([
    ...statements
      .filter(ts.isVariableStatement)
      .flatMap(({ declarationList }) => [...declarationList.declarations]),
    ...statements.filter(ts.isFunctionDeclaration),
  ]);
  // A property with a short plain name, such as `total`, is as likely to be of the program's own data.
  const methods = statements
    .filter(ts.isInterfaceDeclaration)
    .flatMap(({ members }) => named(members.filter(ts.isMethodSignature)));
  return new Set([...globals, ...methods]);
}

/** What a browser has, and neither the sandbox's DOM nor the language does. An error about one is not the code's fault. */
export function absentFromPage() {
  const window = new GlobalWindow();
  const values = Object.values(Object.getOwnPropertyDescriptors(window)).map(({ value }) => value as unknown);
  const present = new Set<string>();
  for (const holder of [
    window,
    ...values.map((value) => (typeof value === 'function' ? value.prototype : value)),
  ])
    for (let link: unknown = holder; link && typeof link === 'object'; link = Object.getPrototypeOf(link))
      for (const name of Object.getOwnPropertyNames(link)) present.add(name);
  return [...standardNames()].filter((name) => !present.has(name));
}
