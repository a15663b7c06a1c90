import type ts from 'typescript';
import type { Range } from './project.ts';

export function rangeOf(source: ts.SourceFileLike, start: number, end: number): Range {
  const from = source.getLineAndCharacterOfPosition(start);
  const to = source.getLineAndCharacterOfPosition(end);
  return {
    line: from.line + 1,
    column: from.character + 1,
    endLine: to.line + 1,
    endColumn: to.character + 1,
  };
}

export const rangeOfSpan = (source: ts.SourceFile, { start, length }: ts.TextSpan) =>
  rangeOf(source, start, start + length);

/** The innermost node that holds `offset`. */
export function nodeAt(source: ts.SourceFile, offset: number): ts.Node {
  const descend = (node: ts.Node): ts.Node =>
    node.forEachChild((child) =>
      offset < child.end && child.getStart() <= offset ? descend(child) : undefined,
    ) ?? node;
  return descend(source);
}

export function* nodesIn(root: ts.Node): Generator<ts.Node> {
  const stack = [root];
  for (let node = stack.pop(); node; node = stack.pop()) {
    yield node;
    const children: ts.Node[] = [];
    node.forEachChild((child) => void children.push(child));
    while (children.length) stack.push(children.pop()!);
  }
}
