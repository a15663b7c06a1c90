import ts from 'typescript';
import { isBuiltin } from '../../packages/node/builtin-names.ts';
import { rangeOfNode } from '../../symbols/positions.ts';
import type { Range } from '../../symbols/project.ts';
import { originOf } from '../../symbols/symbol-facts.ts';
import { declarationOf, importOf, isAssigned, isTested, sourceModuleOf, unwrapped } from './bindings.ts';
import { callOf } from './candidates.ts';
import { labelOf, packageDeclaring, type Checked, type Draft } from './draft.ts';
import { packageOf } from './imports.ts';
import { mentionsIn } from './package-source.ts';

/** One `receiver.name` that a run can hold against the package's real values. */
export interface Use {
  name: string;
  range: Range;
  /** Where the receiver is in the text. */
  receiver: { start: number; end: number };
  /** The receiver's text, if it can be read again when the program ends, without calling anything. */
  path?: string;
  /** `disputed` is a member that the compiler says is not there. */
  types: 'declared' | 'none' | 'disputed';
  called: boolean;
  /** A call outside any branch, which a run that ended well has therefore made. */
  unconditional: boolean;
  /** The receiver is the import itself. */
  onModule: boolean;
  /** The package's JavaScript never spells the name. Looked up only where the types are maintained apart. */
  unspelled: boolean;
  owner: string;
}

const isUnconditional = (node: ts.Node) =>
  !ts.findAncestor(
    node,
    (above) =>
      ts.isBlock(above) ||
      ts.isFunctionLike(above) ||
      ts.isIfStatement(above) ||
      ts.isConditionalExpression(above) ||
      ts.isBinaryExpression(above) ||
      ts.isIterationStatement(above, false) ||
      ts.isCaseBlock(above) ||
      ts.isClassLike(above),
  );

function readablePath(checked: Checked, node: ts.Expression): string | undefined {
  const inner = unwrapped(node);
  if (ts.isPropertyAccessExpression(inner)) {
    const above = readablePath(checked, inner.expression);
    return above && `${above}.${inner.name.text}`;
  }
  const declaration = ts.isIdentifier(inner) ? declarationOf(checked, inner) : undefined;
  const constant =
    declaration &&
    ts.isVariableDeclaration(declaration) &&
    declaration.parent.flags & ts.NodeFlags.Const &&
    ts.isSourceFile(declaration.parent.parent.parent);
  return constant || importOf(checked, inner)?.declaration ? inner.getText() : undefined;
}

/** A member that a plugin's declarations add exists only once the plugin has been applied. */
const isFromPlugin = (member: ts.Symbol) =>
  member.declarations?.every((declaration) =>
    ts.findAncestor(
      declaration,
      (above) =>
        ts.isModuleDeclaration(above) &&
        ts.isStringLiteral(above.name) &&
        ts.isExternalModule(above.getSourceFile()),
    ),
  );

export function usesIn(checked: Checked, drafts: Draft[]): Use[] {
  const { checker, env, nodes } = checked;
  const accesses = nodes.filter(ts.isPropertyAccessExpression).filter((node) => !ts.isPartOfTypeNode(node));
  const guarded = new Set(
    accesses.filter((node) => isTested(node) || isAssigned(node)).map(({ name }) => name.text),
  );
  return accesses.flatMap((node): Use[] => {
    const { name, expression } = node;
    if (
      guarded.has(name.text) ||
      ts.isOptionalChain(node) ||
      ts.isPrivateIdentifier(name) ||
      expression.kind === ts.SyntaxKind.SuperKeyword
    )
      return [];
    const member = checker.getSymbolAtLocation(name);
    const specifier = sourceModuleOf(checked, expression);
    const declaring = packageDeclaring(member?.declarations?.[0]);
    const holder =
      (declaring && env.installed(declaring) && declaring) ||
      (specifier && !isBuiltin(specifier) && packageOf(checked, specifier));
    const disputed = drafts.some(
      (draft) => draft.node === name && /^unknown-|default-vs-named/.test(draft.kind),
    );
    const isCast = ts.isParenthesizedExpression(expression) && ts.isAsExpression(expression.expression);
    const untyped =
      (isCast ||
        drafts.some((draft) => /^(un|mis)typed-import$/.test(draft.kind) && draft.symbol === specifier)) &&
      Boolean(checker.getTypeAtLocation(expression).flags & ts.TypeFlags.Any);
    const erased =
      member &&
      member.flags & (ts.SymbolFlags.Optional | ts.SymbolFlags.EnumMember | ts.SymbolFlags.ConstEnum);
    const declared = member && originOf(member) === 'package' && !erased;
    if (!holder || !(disputed || untyped || declared)) return [];

    const apart = declared && member.declarations![0]!.getSourceFile().fileName.includes('/@types/');
    const binding = importOf(checked, expression);
    const called = Boolean(callOf(node));
    return [
      {
        name: name.text,
        range: rangeOfNode(name),
        receiver: { start: expression.getStart(), end: expression.end },
        path: declared && isFromPlugin(member) ? undefined : readablePath(checked, expression),
        types: disputed ? 'disputed' : untyped ? 'none' : 'declared',
        called,
        unconditional: called && isUnconditional(node),
        onModule: Boolean(binding),
        unspelled: Boolean(apart || untyped) && !mentionsIn(env, holder, name.text).length,
        owner: labelOf(env, binding?.specifier ?? holder),
      },
    ];
  });
}
