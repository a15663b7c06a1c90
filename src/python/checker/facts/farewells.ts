import type { Session } from '../engine/session.ts';
import { bodyOf, is, type Node } from '../engine/syntax.ts';
import { docsOfNode } from './docs.ts';
import { definitionAt } from './modules.ts';
import { isInPackage } from './origin.ts';
import type { Callee } from './signatures.ts';
import { SAYS_GONE } from './spelling.ts';

/** How many helpers are followed from a function to the exception that it only raises. */
const MAX_HELPERS = 3;

/** The text of a function's first statement and of the helpers behind it, if that statement always raises. */
function refusalOf(session: Session, source: Node<'Function'>, depth = 0): string | undefined {
  const [first] = bodyOf(source);
  if (is(first, 'Raise'))
    return /NotImplementedError/.test(session.textOf(first)) && !SAYS_GONE.test(session.textOf(first))
      ? undefined
      : session.textOf(first);
  const helper =
    is(first, 'Call') && is(first.d.leftExpr, 'Name') && depth < MAX_HELPERS
      ? definitionAt(session, first.d.leftExpr)?.node
      : undefined;
  const further = is(helper, 'Function') ? refusalOf(session, helper, depth + 1) : undefined;
  return further && `${session.textOf(first!)} ${further}`;
}

/** What a function says, if it does nothing but say that it is gone. */
export function farewellOf(session: Session, { source, path }: Callee) {
  const refusal = source && isInPackage(session, path) ? refusalOf(session, source) : undefined;
  return refusal && (SAYS_GONE.test(refusal) || /deprecat/i.test(refusal))
    ? `${docsOfNode(session, source)} ${refusal}`
    : undefined;
}
