import ts from 'typescript';
import { clip, lastPart } from '../../core/text.ts';
import { splitSpecifier } from '../../packages/names.ts';
import { localNameFor } from '../import-line.ts';
import { manualOf } from '../manual/manual.ts';
import type { OpenModule } from '../module.ts';
import * as facts from '../symbol-facts.ts';
import { mentionsIn, proseOf, type Mentions } from './mentions.ts';
import type { Reached } from './reach.ts';
import { sourceCommentsOf } from './source-comments.ts';

const [DOC_CHARS, SHORT_DOC_CHARS] = [700, 160];

const prose = (text: string) => clip(proseOf(text.slice(0, DOC_CHARS * 4)), DOC_CHARS);

/** One name with all the words that its package has for it. */
export interface Card extends Mentions {
  name: string;
  module?: string;
  /** What people call it: the last part of its path, or the module's name for a default export. */
  label: string;
  depth: number;
  kind: string;
  isDeprecated: boolean;
  docs: string;
  /** Its parameters' names and notes, and what it returns. */
  details: string;
}

function documentationOf(checker: ts.TypeChecker, symbol: ts.Symbol, kind: string) {
  const target = facts.resolveAlias(checker, symbol);
  const documented: (ts.Symbol | ts.Signature)[] = [target, symbol];
  // A constant that holds a function often leaves its comment with the function's type.
  if (kind === 'function' || kind === 'method') {
    const type = checker.getTypeOfSymbol(target);
    documented.push(...type.getCallSignatures().slice(0, 1), ...(type.aliasSymbol ? [type.aliasSymbol] : []));
  }
  const docs = documented.reduce((found, of) => found || facts.docsOf(checker, of), '');
  const summary = facts.tagText(checker, target, 'summary') ?? '';
  const details = target
    .getJsDocTags(checker)
    .filter(({ name }) => /^(param|returns?|remarks|category)$/.test(name))
    .map(({ text }) => ts.displayPartsToString(text));
  return {
    docs: prose(docs.startsWith(summary) ? docs : `${summary} ${docs}`),
    details: prose([...new Set(details)].join(' ')),
  };
}

/** What is known of a name without the package's pages and scripts. */
export type Known = Pick<Card, 'name' | 'module' | 'depth' | 'kind'> &
  Partial<Card> & { declaredIn?: string };

export function knownOf(checker: ts.TypeChecker, { symbol, name, module, depth }: Reached): Known {
  const kind = facts.kindOf(checker, symbol);
  return {
    name,
    module,
    depth,
    ...documentationOf(checker, symbol, kind),
    kind,
    isDeprecated: facts.deprecationOf(checker, symbol) !== undefined,
    declaredIn: facts.resolveAlias(checker, symbol).declarations?.[0]?.getSourceFile().fileName,
  };
}

export function cardsOf({ env, specifier }: OpenModule, entries: Known[]) {
  const { name: packageName } = splitSpecifier(specifier);
  const mentions = env.memo(`mentions:${packageName}`, () => mentionsIn(manualOf(env, packageName)));
  const commentOn = sourceCommentsOf(env, packageName);
  return entries.map(({ declaredIn, docs = '', ...entry }): Card => {
    const label = entry.name === 'default' ? localNameFor(entry.module ?? specifier) : lastPart(entry.name);
    // A remark on one overload is shorter than the comment on the whole.
    const comment =
      entry.depth === 0 && docs.length < SHORT_DOC_CHARS ? prose(commentOn(label, declaredIn)) : '';
    return {
      ...{ told: '', around: '', uses: 0, details: '', isDeprecated: false },
      ...mentions.get(label),
      ...entry,
      label,
      docs: comment.length > docs.length ? comment : docs,
    };
  });
}
