import type { Kind } from '../../finding.ts';
import type { Checked, Draft } from '../draft.ts';
import { packageOf } from '../imports.ts';
import { modulesUsed } from '../modules.ts';
import { mentionsIn } from '../package-source.ts';
import { memberUsesIn } from './member-uses.ts';
import { nameUsesIn } from './name-uses.ts';
import type { Survey } from './use.ts';

const NOT_THERE: Kind[] = ['unknown-member', 'unknown-export', 'default-vs-named', 'added-elsewhere'];
const ENDS_EARLY = /\bprocess\s*\.\s*(exit|on|once)\b|['"](node:)?process['"]/;

/** Every use of a package in a file, given what the compiler made of that file. */
export function usesIn(checked: Checked, drafts: Draft[]) {
  const { env, project } = checked;
  const packages = [
    ...new Set(modulesUsed(checked).flatMap(({ literal }) => packageOf(checked, literal.text) || [])),
  ];
  const disputed = new Set(
    drafts
      .filter(
        ({ node, kind, about }) => NOT_THERE.includes(kind) || (kind === 'type-error' && about === node),
      )
      .map(({ node }) => node),
  );
  const survey: Survey = {
    ...checked,
    packages,
    mayEndEarly: Object.values(project.files).some((text) => ENDS_EARLY.test(text)),
    isDisputed: (at) => disputed.has(at),
    isUnspelled: (name, holder) => [holder, ...packages].every((each) => !mentionsIn(env, each, name).length),
  };
  const untyped = drafts.flatMap(({ kind, symbol }) => (kind === 'untyped-import' ? symbol! : []));
  return [...memberUsesIn(survey, untyped), ...nameUsesIn(survey)];
}
