import ts from 'typescript';
import { importsTypeAsValue } from '../../symbols/symbol-facts.ts';
import type { Checked, Draft } from './draft.ts';

/** Syntax that Node's own type stripping refuses. */
export function checkErasable({ nodes, checker, target }: Checked): Draft[] {
  if (target.name !== 'node') return [];
  const describe = (node: ts.Node) =>
    ts.isEnumDeclaration(node)
      ? 'an enum'
      : ts.isDecorator(node)
        ? 'a decorator'
        : ts.isParameterPropertyDeclaration(node, node.parent)
          ? 'a parameter property'
          : importsTypeAsValue(checker, node)
            ? 'the import of a type that is not marked `type`'
            : undefined;
  const node = nodes.find((each) => each.parent && describe(each));
  return node ? [{ kind: 'needs-compiler', node: node.getFirstToken() ?? node, detail: describe(node) }] : [];
}
