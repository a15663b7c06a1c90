import { abortable } from '../core/async.ts';
import { startTimer, type Timer } from '../core/timer.ts';
import type { Approve } from '../tools/tool.ts';
import type { Workspace } from '../workspace/workspace.ts';
import type { AgentEvent } from './events.ts';
import type { AskSettings, Hooks } from './options.ts';
import { sinceLastEnd, workMsOf } from './progress.ts';
import { redactor, secretsOf, type Redact } from './secrets.ts';

type Unstamped<Event = AgentEvent> = Event extends unknown ? Omit<Event, 'traceId' | 'at'> : never;

/** What the steps of one task share: its log, its time and its way to the user. */
export function openTask(workspace: Workspace, traceId: string, settings: AskSettings, hooks: Hooks) {
  const { now } = workspace.services;
  const withoutOwn = redactor(secretsOf(settings.model));
  const redact: Redact = (data) => withoutOwn(hooks.redact ? hooks.redact(data) : data);
  // An earlier task may hold the key from before it was entered.
  const log = redact(settings.history);
  const events = () => log.filter((event) => event.traceId === traceId);
  const earlierMs = workMsOf(sinceLastEnd(events()));
  const timer = startTimer(settings.maxMs - earlierMs, now);
  const workedMs = () => earlierMs + timer.usedMs();
  const signal = AbortSignal.any([workspace.lifetime, timer.signal, ...(hooks.signal ? [hooks.signal] : [])]);
  const stepTimers = new Set<Timer>();

  /** Everything that is stored, exported or sent to the model passes here, so here the key is taken out. */
  function record(unstamped: Unstamped) {
    const event = redact(JSON.parse(JSON.stringify({ ...unstamped, traceId, at: now() })) as AgentEvent);
    log.push(event);
    hooks.onEvent?.(event);
  }

  /** For a person or a download, neither of which counts against a time limit. */
  const waitFor = <T>(wait: () => Promise<T>) =>
    [timer, ...stepTimers].reduce<() => Promise<T>>(
      (inner, each) => () => each.pausedFor(inner),
      () => abortable(wait(), signal),
    )();

  const approve: Approve = async (request) => {
    const granted = await waitFor(async () => (await hooks.approve?.(request)) === true);
    record({ type: 'approval', question: request.question, granted });
    return granted;
  };

  /** Does one step within `limitMs`. Its `value` is absent if the time ran out; it rejects if the task is over. */
  async function timed<T>(limitMs: number, work: (signal: AbortSignal) => Promise<T>) {
    const step = startTimer(limitMs, now);
    const startedAt = now();
    const either = AbortSignal.any([signal, step.signal]);
    stepTimers.add(step);
    try {
      const value = await abortable(work(either), either).catch((error: unknown) => {
        if (!step.signal.aborted) throw error;
      });
      signal.throwIfAborted();
      return { value: value as T | undefined, span: { ms: step.usedMs(), startedAt } };
    } finally {
      stepTimers.delete(step);
      step.stop();
    }
  }

  return {
    workspace,
    settings,
    hooks,
    log,
    events,
    timer,
    workedMs,
    signal,
    redact,
    record,
    waitFor,
    approve,
    timed,
  };
}

export type Task = ReturnType<typeof openTask>;
