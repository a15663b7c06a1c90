import ts from 'typescript';
import { isRequireCall } from '../../../symbols/commonjs-style.ts';
import type { Range } from '../../../symbols/project.ts';
import { declarationOf, importOf, unwrapped } from '../bindings.ts';
import { callOf } from '../candidates.ts';
import type { Checked } from '../draft.ts';
import { packageOf } from '../imports.ts';

/** One use of a package: `receiver.name`, or an imported name itself. A run can hold it against the real values. */
export interface Use {
  name: string;
  range: Range;
  /** Given when it is not in the file that was checked. */
  file?: string;
  /** Where the receiver is in the text, if it is an expression that can be watched. */
  receiver?: { start: number; end: number };
  /** The receiver is itself what is called, and has no member to look for. */
  isCallee?: boolean;
  /** The receiver's text, if it can be read again when the program ends, without calling anything. */
  path?: string;
  /** How a program of its own can get at the receiver. */
  fromModule?: { specifier: string; mode: 'import' | 'require'; members: string[] };
  /** `disputed` is what the compiler says is not there. `unknown` is on a value that may or may not be a package's. */
  types: 'declared' | 'none' | 'disputed' | 'unknown';
  called: boolean;
  /** Called with `new`. */
  constructed?: boolean;
  /** Called with `?.()`, so that its absence would go unnoticed. */
  optional?: boolean;
  /** A call outside any branch, which a run that ended well has therefore made. */
  unconditional: boolean;
  /** The receiver is the import itself. */
  onModule: boolean;
  /** The packages' JavaScript never spells the name. Looked up only where the types cannot be relied on. */
  unspelled: boolean;
  /** Only a plugin declares it, and the code imports that plugin without doing anything with it. */
  pluginUnused?: boolean;
  /** The package looks for a page when it loads, and may leave things out where there is none. */
  mayNeedPage?: boolean;
  owner: string;
}

/** A file, with what all its uses need to know. */
export interface Survey extends Checked {
  /** The installed packages that it imports. */
  packages: string[];
  /** After an exit or with a handler of errors, a run that ended well need not have got to every line. */
  mayEndEarly: boolean;
  /** Whether the compiler says that what is written at a node is not there, or cannot be called. */
  isDisputed(node: ts.Node): boolean;
  isUnspelled(name: string, holder: string): boolean;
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
      ts.isClassLike(above) ||
      ts.isOptionalChain(above),
  );

function readablePath(checked: Checked, node: ts.Expression): string | undefined {
  const inner = unwrapped(node);
  if (ts.isPropertyAccessExpression(inner)) {
    const above = readablePath(checked, inner.expression);
    return above && `${above}.${inner.name.text}`;
  }
  const declared = ts.isIdentifier(inner) ? declarationOf(checked, inner) : undefined;
  const variable =
    declared && ts.isBindingElement(declared) ? ts.walkUpBindingElementsAndPatterns(declared) : declared;
  const isFixed =
    variable &&
    ts.isVariableDeclaration(variable) &&
    variable.parent.parent?.parent === checked.source &&
    (variable.parent.flags & ts.NodeFlags.Const || importOf(checked, inner));
  return isFixed || importOf(checked, inner)?.declaration ? inner.getText() : undefined;
}

function fromModule(checked: Checked, node: ts.Expression): Use['fromModule'] {
  const inner = unwrapped(node);
  if (ts.isPropertyAccessExpression(inner)) {
    const above = fromModule(checked, inner.expression);
    return above && { ...above, members: [...above.members, inner.name.text] };
  }
  const binding = importOf(checked, inner);
  if (!binding || !packageOf(checked, binding.specifier)) return undefined;
  const { specifier, form, local, literal } = binding;
  const named = (local.parent as ts.ImportSpecifier).propertyName?.text ?? local.text;
  const members = { default: ['default'], named: [named], namespace: [], require: [] }[form];
  return { specifier, mode: isRequireCall(literal.parent) ? 'require' : 'import', members };
}

/** The ways in which a run can get at `receiver`, and how `use` uses it. */
export function watchOn(survey: Survey, receiver: ts.Expression, use: ts.Node) {
  const called = Boolean(callOf(use));
  return {
    receiver: survey.rendition.writtenSpan(receiver.getStart(), receiver.end),
    path: readablePath(survey, receiver),
    fromModule: fromModule(survey, receiver),
    called,
    constructed: ts.isNewExpression(use.parent),
    optional: ts.isCallExpression(use.parent) && Boolean(use.parent.questionDotToken),
    unconditional: called && !survey.mayEndEarly && isUnconditional(use),
  };
}

/** For a use that a run could tell nothing about. */
export const UNWATCHED = { receiver: undefined, path: undefined, fromModule: undefined };

/** Whether a declaration is from a `@types` package, which may not match the package that it describes. */
export const isKeptApart = ({ declarations }: ts.Symbol) =>
  Boolean(declarations?.[0]?.getSourceFile().fileName.includes('/@types/'));
