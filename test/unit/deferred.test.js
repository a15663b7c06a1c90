import ts from 'typescript';
import { expect, test } from 'vitest';
import { readStandardLibrary } from '../../build/standard-library.ts';
import { readBlobOnNode } from '../../src/disk/blobs.ts';
import { bound, parseDeferring, scopesIn } from '../../src/symbols/deferred.ts';
import { createCompiler } from '../../src/verify/compiler.ts';

const { texts, deferrals } = readStandardLibrary();
const parserOf = (path) => (text) => ts.createSourceFile(path, text, ts.ScriptTarget.ESNext);

/** Each node's kind, place and flags, with its parent's place and its symbol's name. */
function shapeOf(root) {
  const parts = [];
  (function visit(node) {
    const { kind, pos, end, flags, parent, symbol } = node;
    parts.push(kind, pos, end, flags, parent?.kind, symbol?.escapedName, symbol?.parent?.escapedName);
    node.jsDoc?.forEach(visit);
    node.forEachChild(visit);
  })(root);
  return parts.join();
}

const describeSymbol = (symbol) => ({
  name: symbol.name,
  // The checker takes nothing from a `global` block but its exports.
  ...(symbol.escapedName !== '__global' && { flags: symbol.flags, value: symbol.valueDeclaration?.pos }),
  members: [...(symbol.members?.keys() ?? [])].join(),
  exports: [...(symbol.exports?.keys() ?? [])].join(),
  ownsMembers: [...(symbol.members?.values() ?? [])].every(({ parent }) => !parent || parent === symbol),
  // A block is told by its own tables, since it lacks the statements that were deferred.
  declarations: symbol.declarations.map((each) => [
    each.symbol === (symbol.exportSymbol ?? symbol),
    ts.isModuleDeclaration(each) && /^"|^__global$/.test(symbol.escapedName) ? each.pos : shapeOf(each),
  ]),
});

const tablesOf = (source) =>
  scopesIn(source).map((scope) => ({
    locals: Object.fromEntries([...scope.locals].map(([name, symbol]) => [name, describeSymbol(symbol)])),
    inOrder: [...(scope.symbol?.exports ?? scope.locals).values()].map(describeSymbol),
  }));

test('each deferred name of the standard library gets the symbol and the nodes that a whole parse gives', () => {
  for (const [path, scopes] of Object.entries(deferrals)) {
    const [whole, deferred] = [
      bound(parserOf(path)(texts[path])),
      parseDeferring(texts[path], scopes, parserOf(path)),
    ];
    expect(tablesOf(deferred), path).toEqual(tablesOf(whole));
    for (const key of ['referencedFiles', 'libReferenceDirectives', 'typeReferenceDirectives'])
      expect(deferred[key], path).toEqual(whole[key]);
  }
});

test('most of the library is left unparsed until it is used', () => {
  const sizeOf = (path) => {
    let size;
    parseDeferring(texts[path], deferrals[path], (rest) => ((size = rest.length), parserOf(path)(rest)));
    return size / texts[path].length;
  };
  expect(sizeOf('/lib/lib.dom.d.ts')).toBeLessThan(0.05);
  expect(sizeOf('/node_modules/@types/node/fs.d.ts')).toBeLessThan(0.05);
});

test('a deferred name leads to its definition, in a file that can itself be asked about', async () => {
  const compiler = createCompiler({ texts, deferrals }, readBlobOnNode);
  const files = { 'main.ts': 'import { readFileSync } from "node:fs";\nreadFileSync("a");' };
  const project = { packages: [], direct: [], files };
  const [{ path, range, text }] = await compiler.definitions(project, 'main.ts', { line: 2, column: 3 });
  expect(text.split('\n')[range.line - 1]).toContain('function readFileSync(');
  expect(JSON.stringify(await compiler.hover(project, path, range))).toContain(
    'Returns the contents of the `path`',
  );
});
