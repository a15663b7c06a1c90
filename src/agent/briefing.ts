import { abortable } from '../core/async.ts';
import { pinOf } from '../packages/lockfile.ts';
import { printSpec } from '../packages/spec.ts';
import { isMetBy } from '../workspace/open-source.ts';
import { apiSheet } from './api-sheet.ts';
import { newId, ofType } from './events.ts';
import { contextOf } from './models/settings.ts';
import { packagesNamedIn } from './named-packages.ts';
import { installByLoop } from './perform.ts';
import type { Task } from './task.ts';

const MOST_PACKAGES = 4;
/** For all packages together. A small context has room for fewer. */
const MOST_CHARS = 6000;

/** Installs what a task names and looks up the API that it needs, so that the model gains without having to ask. */
export async function brief(task: Task) {
  const { workspace, settings } = task;
  const events = task.events();
  if (events.some(({ type }) => type === 'reply' || type === 'briefing')) return;
  const { text, installed = [] } = ofType(events, 'task')[0]!;
  const dependencies = () => workspace.contents.get().installation.dependencies;
  await abortable(workspace.contents.settled(), task.signal);
  const named = (
    await packagesNamedIn(
      text,
      dependencies().map(({ name }) => name),
    )
  ).slice(0, MOST_PACKAGES);

  const failures: string[] = [];
  const onDisk: string[] = [];
  for (const { name, range = '*' } of named) {
    const spec = range === '*' ? name : printSpec({ alias: name, name, range });
    if (await workspace.projectHas(spec)) {
      onDisk.push(name);
      continue;
    }
    const had = dependencies().find((each) => each.name === name);
    if (had?.private || isMetBy(workspace.contents.get().installation, spec)) continue;
    const question = `The task names ${spec}. Install it in place of your ${name}@${had?.version}?`;
    if (had && !(await task.approve({ kind: 'install', question }))) {
      failures.push(`The task names ${spec}, but ${name}@${had.version} is installed.`);
      continue;
    }
    const observation = await installByLoop(task, spec);
    if (!observation.ok) failures.push(`${spec} could not be installed: ${observation.message}`);
  }

  // A first task that names none is about the packages at hand, if those are few.
  const isFirst = ofType(task.log, 'task').length === 1;
  const about = dependencies().filter(({ name, version }) =>
    named.length
      ? named.some((each) => each.name === name)
      : isFirst && installed.length <= MOST_PACKAGES && installed.includes(pinOf({ name, version })),
  );
  const names = [...new Set([...about.map(({ name }) => name), ...onDisk])];
  if (!names.length && !failures.length) return;
  task.hooks.onActivity?.({ doing: 'briefing' });
  const chars = Math.min(MOST_CHARS, contextOf(settings.model) / 4) / names.length;
  const { value: sheets = [], span } = await task.timed(settings.maxToolMs, () =>
    Promise.all(names.map((name) => apiSheet(workspace, name, text, chars))),
  );
  task.record({
    type: 'briefing',
    spanId: newId(8),
    ...span,
    text: [...failures, ...sheets].filter(Boolean).join('\n\n'),
    versions: Object.fromEntries(about.map(({ name, version }) => [name, version])),
  });
}
