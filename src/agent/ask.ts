import { z } from 'zod';
import { messageOf } from '../core/failure.ts';
import type { Finding, Verdict } from '../verify/finding.ts';
import { allPackagesIn, pinOfPackage } from '../workspace/packages.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { brief } from './briefing.ts';
import { answerOf, newId, ofType, tasksIn, type AgentEvent, type AnswerBlock } from './events.ts';
import { groundAnswer } from './grounding.ts';
import { languageAskedFor } from './language.ts';
import { ModelError } from './models/errors.ts';
import { askSettings, type AskOptions } from './options.ts';
import { perform } from './perform.ts';
import { nextStep, type Ending } from './progress.ts';
import { explainSettings } from './refusals.ts';
import { styleOf } from './styles/styles.ts';
import { openTask, type Task } from './task.ts';
import { createTurns } from './turn.ts';

const MAX_TASK_CHARS = 100_000;

export interface AskResult extends Ending {
  answer?: string;
  /** The loop's own verdict on the code in the answer, whatever the model says of it. */
  verdict?: Verdict;
  findings?: Finding[];
  /** The packages behind the verdict, as `name@version`. */
  versions?: string[];
  /** Each stretch of the answer that may be code, with its own verdict or `not-checked`. */
  blocks?: AnswerBlock[];
  turns: number;
  /** The whole conversation, to pass as `history`. */
  events: AgentEvent[];
}

/** The agent loop. A turn is one request to the model. */
async function loop(task: Task): Promise<Ending> {
  const takeTurn = createTurns(task);
  if (task.settings.briefing) await brief(task);
  for (;;) {
    task.signal.throwIfAborted();
    const step = nextStep(task.events(), task.settings);
    if (step.do === 'end') return step;
    if (step.do === 'call') await perform(task, step.action, step.reply.spanId);
    else if (step.do === 'verify') await groundAnswer(task, step.answer);
    else await takeTurn(step.do);
  }
}

function endingFor(error: unknown, { timer, signal, settings }: Task): Ending {
  if (timer.signal.aborted)
    return { stopReason: 'time-limit', message: `Stopped at the limit of ${settings.maxMs / 1000} s.` };
  if (signal.aborted) return { stopReason: 'stopped' };
  const isOutage = error instanceof ModelError && (error.kind === 'passing' || error.kind === 'silent');
  return { stopReason: isOutage ? 'model-unavailable' : 'model-error', message: messageOf(error) };
}

async function finish(task: Task): Promise<AskResult> {
  const { stopReason, message } = await loop(task).catch((error: unknown) => endingFor(error, task));
  task.timer.stop();
  task.record({ type: 'end', stopReason, message, workedMs: task.workedMs() });
  const events = task.events();
  const judged = ofType(events, 'verdict').at(-1);
  // An answer is never handed over without its verdict, so one that was stopped before that is left out.
  const answer = judged && answerOf(events, judged);
  return {
    stopReason,
    message: ofType(events, 'end').at(-1)!.message,
    ...(judged && {
      answer,
      verdict: judged.verdict,
      findings: judged.findings,
      versions: judged.versions,
      blocks: judged.blocks,
    }),
    turns: ofType(events, 'reply').length,
    events: task.log,
  };
}

const refusal = (message: string, history: AgentEvent[] = []): AskResult => ({
  stopReason: 'invalid-input',
  message,
  turns: 0,
  events: history,
});

/** Never rejects. */
export async function ask(workspace: Workspace, text: string, options: AskOptions): Promise<AskResult> {
  const request = askSettings.extend({ task: z.string().trim().min(1).max(MAX_TASK_CHARS) });
  const { data: settings, error } = request.safeParse({ ...options, task: text });
  if (error) return refusal(explainSettings(error), options?.history);
  const task = openTask(workspace, newId(16), settings, options);
  const { model, strategy } = settings;
  const holdings = workspace.contents.get();
  const installed = allPackagesIn(holdings).map(pinOfPackage);
  task.record({
    type: 'task',
    text: settings.task,
    model: model.name,
    style: styleOf(settings),
    strategy,
    ...(languageAskedFor(settings.task, task.log, holdings) === 'python' && { language: 'python' }),
    installed,
  });
  return finish(task);
}

/** Takes up the last task of `history` from its last finished step. */
export async function resume(workspace: Workspace, options: AskOptions): Promise<AskResult> {
  const { data: settings, error } = askSettings.safeParse(options);
  if (error) return refusal(explainSettings(error), options?.history);
  const last = tasksIn(settings.history).at(-1)?.task;
  if (!last) return refusal('There is no task to resume. Pass its events as history.');
  // After a reload the session's packages are still on their way, and all that was said of them would seem outdated.
  await workspace.contents.settled();
  const { style, strategy } = last;
  return finish(
    openTask(workspace, last.traceId, { ...settings, style: settings.style ?? style, strategy }, options),
  );
}
