// A question about the whole file is asked again for each finding, so a file with thousands of them must not be
// walked each time.
import ts from 'typescript';
import { groupBy } from '../../core/group-by.ts';

interface File {
  nodes: ts.Node[];
}

/** Gives a function that works its value out once for each file that it is asked about. */
export function perFile<Given extends File, Value>(compute: (file: Given) => Value) {
  const known = new WeakMap<ts.Node[], Value>();
  return (file: Given) => {
    if (!known.has(file.nodes)) known.set(file.nodes, compute(file));
    return known.get(file.nodes)!;
  };
}

type Name = ts.MemberName | ts.StringLiteralLike;
const isName = (node: ts.Node): node is Name => ts.isMemberName(node) || ts.isStringLiteralLike(node);
const namesByText = perFile(({ nodes }) => groupBy(nodes.filter(isName), ({ text }) => text));

/** The identifiers and strings with this text, in the file's order. */
export const namesSpelled = (file: File, text: string) => namesByText(file).get(text) ?? [];
