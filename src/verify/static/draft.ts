import ts from 'typescript';
import { NODE_VERSION } from '../../core/limits.ts';
import { packageTypedBy, splitSpecifier } from '../../packages/names.ts';
import { isBuiltin } from '../../packages/node/builtin-names.ts';
import type { FileAnalysis } from '../../symbols/analyse.ts';
import type { Environment } from '../../symbols/environment.ts';
import type { Passage } from '../../symbols/manual/passages.ts';
import type { Change } from '../../symbols/renditions/rendition.ts';
import { originOfFile, packageOfFile } from '../../symbols/symbol-facts.ts';
import { KINDS, type Facts, type Kind, type Severity } from '../finding.ts';
import type { Clues } from '../fixes/clues.ts';
import type { Reason } from '../fixes/reasons.ts';

export type { Change };

/** Something real that the user may have meant. */
export interface Candidate {
  name: string;
  /** From 0 to about 1. */
  score: number;
  symbol?: ts.Symbol;
  /** The checker that `symbol` belongs to, where that is not the code's own. */
  checker?: ts.TypeChecker;
  signature?: string;
  /** Left out, it is `alike`. */
  reason?: Reason;
  quote?: Passage;
  changes: Change[];
  /** A guess with no evidence for it but the compiler's accepting it. */
  onlyIfClears?: boolean;
}

/** A finding while it still has its place in the syntax tree. */
export interface Draft extends Facts {
  kind: Kind;
  node: ts.Node;
  /** Asked for only when the finding is going to be shown. */
  candidates?(clues: Clues): Candidate[];
  /** The installed package that lacks the name, and that may have it in another version. */
  lacking?: string;
  /** The compiler's own complaints inside this node say the same thing. */
  explains?: ts.Node;
  install?: string;
  /** The value that the finding is about: a receiver or a callee. */
  about?: ts.Expression;
  /** Why Node refuses what a bundler, or a compiler to CommonJS, would accept. */
  onlyInNode?: string;
  /** An export of that name is there to be imported, which is a mistake only if the code shows all its imports. */
  isUnimported?: boolean;
  /** It is a matter of the project's own types, and not of an API. */
  isOwnMatter?: boolean;
  /** Set where it counts for less than its kind does. */
  severity?: Severity;
  /** Changes that let the compiler see the type that the value really has. */
  amend?: Change[];
}

export const isFault = ({ kind, severity = KINDS[kind].severity }: Draft) => severity === 'error';

export interface Checked extends FileAnalysis {
  nodes: ts.Node[];
  hasTypes: boolean;
  /** The code leans on something that it does not show. */
  isPiece: boolean;
}

/** Where the user wrote a node. Code that we or a framework's tooling generated has no place. */
export const placeOf = ({ rendition }: Checked, node: ts.Node) =>
  rendition.rangeOf(node.getStart(), node.end);

export const replace = (node: ts.Node, text: string): Change => ({
  start: node.getStart(),
  end: node.end,
  text,
});

export const contains = (outer: ts.Node, position: number) =>
  outer.getStart() <= position && position < outer.end;

/** `name@1.2.3`, for a module or for the package that holds it. */
export function labelOf(env: Environment, specifier: string) {
  if (isBuiltin(specifier)) return `${specifier} in Node ${NODE_VERSION.split('.')[0]}`;
  const { name, subpath } = splitSpecifier(specifier);
  const installed = env.installed(name);
  if (!installed) return `"${specifier}"`;
  return subpath === '.' ? `${name}@${installed.version}` : `${specifier} (${installed.version})`;
}

/** The package whose types declare `declaration`, by the name that code imports. */
export function packageDeclaring(declaration: ts.Node | undefined) {
  const file = declaration?.getSourceFile();
  return file && originOfFile(file) === 'package' ? packageTypedBy(packageOfFile(file)!) : undefined;
}

export const isOutside = (declaration: ts.Node | undefined) =>
  declaration !== undefined && originOfFile(declaration.getSourceFile()) !== 'workspace';

export const partsOf = (type: ts.Type) => (type.isUnion() ? type.types : [type]);

export type Call = ts.CallExpression | ts.NewExpression;
export const isCall = (node: ts.Node): node is Call => ts.isCallExpression(node) || ts.isNewExpression(node);

/** The node that names what is called: `c` in `a.b.c()`. */
export const calleeName = ({ expression }: Call) =>
  ts.isPropertyAccessExpression(expression) ? expression.name : expression;

export const shortText = (node: ts.Node) =>
  node.getWidth() <= 60 && !/\n|^(__|\$\$)/.test(node.getText()) ? node.getText() : 'this call';
