import { clip, lastPart, oneLine, takeWithin } from '../../core/text.ts';
import type { Session } from '../checker/engine/session.ts';
import { docsOf, summaryOf } from '../checker/facts/docs.ts';
import { entriesOf, kindOf } from '../checker/facts/entries.ts';
import { signaturesOf } from '../checker/facts/printing.ts';
import { namesMatching, readmeFor, usesIn } from './list.ts';
import { isPublic, openModule, type Reached } from './open-module.ts';

const [FOUND, MOST_USED, SIGNATURE_CHARS, SUMMARY_CHARS, NAMES_CHARS] = [4, 2, 140, 70, 200];

/** The few names that bear most on a task, as lines of text: what a search finds, and what the README uses most. */
export function outline(session: Session, name: string, task: string) {
  const module = openModule(session, name);
  const readme = readmeFor(session, module);
  const isCallable = ({ entry }: Reached) => /function|method|class/.test(kindOf(session, entry));
  const own = entriesOf(session, module)
    .filter(isPublic)
    .map((entry): Reached => ({ path: entry.name, entry }))
    .filter(isCallable)
    .map((each) => ({ ...each, uses: usesIn(readme, each.path) }))
    .sort((a, b) => b.uses - a.uses);
  const matching = task.trim() ? namesMatching(session, module, task).filter(isCallable).slice(0, FOUND) : [];
  const chosen = [...matching.slice(0, 2), ...own.slice(0, MOST_USED), ...matching.slice(2)].filter(
    ({ path }, at, all) => all.findIndex((other) => other.path === path) === at,
  );
  const entries = chosen.map(({ path, from = module.name, entry }) => {
    const summary = summaryOf(docsOf(session, entry), SUMMARY_CHARS);
    const signature = clip(oneLine(signaturesOf(session, entry, path)[0] ?? path), SIGNATURE_CHARS);
    return `from ${from} import ${path.split('.')[0]}\n${signature}${summary && `  # ${summary}`}`;
  });
  const others = own.map(({ path }) => path).filter((path) => !chosen.some((each) => each.path === path));
  return {
    version: module.version,
    readme,
    entries,
    leading: chosen[0] && lastPart(chosen[0].path),
    otherNames: takeWithin(others, NAMES_CHARS),
  };
}
