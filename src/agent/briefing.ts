import { abortable } from '../core/async.ts';
import { allPackagesIn, moduleOf, pinOfPackage } from '../workspace/packages.ts';
import { apiSheet } from './api-sheet.ts';
import { newId, ofType } from './events.ts';
import { languageOfTask, READERS } from './language.ts';
import { contextOf } from './models/settings.ts';
import { installByLoop } from './perform.ts';
import type { Task } from './task.ts';
import { versionsOf } from './versions.ts';

const MOST_PACKAGES = 4;
/** For all packages together. A small context has room for fewer. */
const MOST_CHARS = 6000;

/** Installs what a task names and looks up the API that it needs, so that the model gains without having to ask. */
export async function brief(task: Task) {
  const { workspace, settings } = task;
  const events = task.events();
  if (events.some(({ type }) => type === 'reply' || type === 'briefing')) return;
  const { text, installed = [] } = ofType(events, 'task')[0]!;
  const language = languageOfTask(events);
  const reader = READERS[language];
  const dependencies = () =>
    allPackagesIn(workspace.contents.get()).filter((each) => each.language === language);
  await abortable(workspace.contents.settled(), task.signal);
  const named = (await reader.packagesNamedIn(workspace, text)).slice(0, MOST_PACKAGES);

  const failures: string[] = [];
  const onDisk: string[] = [];
  for (const { name, spec, isMet } of named) {
    const inProject = await reader.moduleInProject(workspace, { name, spec });
    if (inProject) {
      onDisk.push(inProject);
      continue;
    }
    const had = dependencies().find((each) => each.name === name);
    if (had?.private || isMet) continue;
    const question = `The task names ${spec}. Install it in place of your ${had && pinOfPackage(had)}?`;
    if (had && !(await task.approve({ kind: 'install', question }))) {
      failures.push(`The task names ${spec}, but ${pinOfPackage(had)} is installed.`);
      continue;
    }
    const observation = await installByLoop(task, spec, language);
    if (!observation.ok) failures.push(`${spec} could not be installed: ${observation.message}`);
  }

  // A first task that names none is about the packages at hand, if those are few.
  const isFirst = ofType(task.log, 'task').length === 1;
  const about = dependencies().filter(({ name, version }) =>
    named.length
      ? named.some((each) => each.name === name)
      : isFirst &&
        installed.length <= MOST_PACKAGES &&
        installed.includes(pinOfPackage({ name, version, language })),
  );
  const names = [...new Set([...about.map(moduleOf), ...onDisk])];
  if (!names.length && !failures.length) return;
  task.hooks.onActivity?.({ doing: 'briefing' });
  const chars = Math.min(MOST_CHARS, contextOf(settings.model) / 4) / names.length;
  const { value: sheets = [], span } = await task.timed(settings.maxToolMs, () =>
    Promise.all(names.map((name) => apiSheet(workspace, name, text, chars, language))),
  );
  task.record({
    type: 'briefing',
    spanId: newId(8),
    ...span,
    text: [...failures, ...sheets].filter(Boolean).join('\n\n'),
    versions: versionsOf(about),
  });
}
