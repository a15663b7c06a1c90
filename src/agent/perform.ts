import { Failure } from '../core/failure.ts';
import type { Language } from '../core/language.ts';
import { languageOfCode } from '../pasted/language.ts';
import { isWithinModule } from '../python/names.ts';
import { failed, type Observation } from '../tools/observation.ts';
import { callTool, parseInput, toolNamed } from '../tools/table.ts';
import { allPackagesIn } from '../workspace/packages.ts';
import { watchChanges } from './changes.ts';
import { runCodeAction } from './code-action.ts';
import { BY_LOOP, newId, ofType, type Action } from './events.ts';
import { languageOfTask } from './language.ts';
import { ASK_USER, CODE_ACTION } from './offered-tools.ts';
import { sinceLastEnd } from './progress.ts';
import { styleOf } from './styles/styles.ts';
import type { Task } from './task.ts';
import { versionsOf } from './versions.ts';

const SAME_CALLS = 2;

const keyOf = ({ tool, input }: Pick<Action, 'tool' | 'input'>) => JSON.stringify([tool, input]);

function assertWithinLimits({ events, settings }: Task, action: Action) {
  const calls = ofType(sinceLastEnd(events()), 'call');
  // After a change to the workspace, the same question may well have another answer.
  const sinceChange = calls.slice(
    Math.max(
      0,
      calls.findLastIndex(({ changes }) => changes),
    ),
  );
  if (sinceChange.filter((call) => keyOf(call) === keyOf(action)).length >= SAME_CALLS)
    throw new Failure(
      'REPEATED_CALL',
      'You have made this very call twice, and nothing has changed since. Use its result, do something else, or answer.',
    );
  if (calls.filter(({ tool }) => tool === action.tool).length >= settings.maxCallsPerTool)
    throw new Failure(
      'LIMIT_EXCEEDED',
      `A task may call ${action.tool} ${settings.maxCallsPerTool} times, and this one has.`,
    );
}

async function observe(
  task: Task,
  action: Action,
  spanId: string,
  signal: AbortSignal,
): Promise<Observation> {
  const { tool, input, unreadable } = action;
  const { askUser } = task.hooks;
  assertWithinLimits(task, action);
  if (unreadable) throw new Failure('INVALID_INPUT', unreadable);
  if (tool === 'ask_user') {
    const question = parseInput(tool, ASK_USER.input, input);
    const value = askUser
      ? { answer: await task.waitFor(() => askUser(question)) }
      : { note: 'The answer will be in the next message.' };
    return { ok: true, value };
  }
  if (tool === CODE_ACTION.name && styleOf(task.settings) === 'code') {
    const { code } = parseInput(tool, CODE_ACTION.input, input);
    const call = (inner: string, given: unknown) =>
      perform(task, { id: '', tool: inner, input: given }, spanId, signal);
    // Python cannot call the tools, but a model that tries something out in it is shown what it prints.
    if (languageOfCode(code) === 'python') return call('run', { code, language: 'python' });
    return { ok: true, value: await runCodeAction(task.workspace, code, call, signal) };
  }
  const usualLanguage = languageOfTask(task.events());
  return callTool(task.workspace, tool, input, {
    signal,
    byAgent: true,
    approve: task.approve,
    usualLanguage,
  });
}

/** The installed packages that a call is about: those that it names, or all of them if it names a file. */
function versionsBehind({ workspace }: Task, { tool, input }: Action) {
  if (tool === 'ask_user' || toolNamed(tool)?.outlastsVersions) return {};
  const text = JSON.stringify(input ?? '');
  const words = new Set(text.replaceAll('node_modules/', '').match(/(@[\w.-]+\/)?[\w.-]+/g));
  const isImported = (module: string) => [...words].some((word) => isWithinModule(word, module));
  return versionsOf(
    allPackagesIn(workspace.contents.get()).filter(
      ({ name, modules = [] }) =>
        words.has(name) || modules.some(isImported) || (tool !== 'read_file' && text.includes('"path":')),
    ),
  );
}

/** Makes a call exactly as it was asked for, and records what came of it. */
export async function perform(task: Task, action: Action, parentId: string, outer?: AbortSignal) {
  const { tool, input } = action;
  const { maxToolMs } = task.settings;
  const spanId = newId(8);
  task.hooks.onActivity?.({ doing: 'calling', tool });
  const changesSince = watchChanges(task.workspace, action);
  const { value, span } = await task.timed(maxToolMs, (signal) =>
    observe(task, action, spanId, outer ? AbortSignal.any([outer, signal]) : signal).catch(failed),
  );
  const observation =
    value ??
    failed(new Failure('LIMIT_EXCEEDED', `${tool} was stopped at its limit of ${maxToolMs / 1000} s.`));
  const changes = observation.ok ? changesSince() : undefined;
  task.record({
    type: 'call',
    spanId,
    parentId,
    ...span,
    tool,
    input,
    observation,
    versions: versionsBehind(task, action),
    changes,
  });
  return observation;
}

/** An install that the loop makes of its own accord, and that is not counted among the model's calls. */
export function installByLoop(task: Task, spec: string, language: Language) {
  const isUsual = language === 'typescript' && languageOfTask(task.events()) === language;
  return perform(
    task,
    { id: '', tool: 'install', input: { packages: [spec], ...(!isUsual && { language }) } },
    BY_LOOP,
  );
}
