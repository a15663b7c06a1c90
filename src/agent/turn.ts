import { abortable, lazily, sleep } from '../core/async.ts';
import { backoffMs } from '../core/breaker.ts';
import { clip } from '../core/text.ts';
import { allPackagesIn } from '../workspace/packages.ts';
import { newId } from './events.ts';
import { breakerFor } from './models/breakers.ts';
import { connectModel } from './models/connect.ts';
import { ModelError } from './models/errors.ts';
import { afterCutReply, changeAfter, firstFit } from './models/fit.ts';
import { requestReply } from './models/request.ts';
import { patienceWith } from './models/settings.ts';
import { promptFor } from './next-request.ts';
import type { Activity } from './options.ts';
import { STYLE_TABLE, styleOf } from './styles/styles.ts';
import type { Task } from './task.ts';
import { estimateTokens } from './tokens.ts';

const RETRIES = 3;
const FIRST_RETRY_MS = 500;
/** A server that asks for a longer wait is down, as far as this task goes. */
const LONGEST_WAIT_MS = 60_000;

/** Gives a function that asks the model once, with retries, and records its reply. */
export function createTurns(task: Task) {
  const { workspace, settings, hooks, signal } = task;
  const style = STYLE_TABLE[styleOf(settings)];
  const breaker = breakerFor(workspace, settings.model);
  const { firstMs, laterMs } = patienceWith(settings.model);
  const patience = { firstMs: settings.maxFirstChunkMs ?? firstMs, laterMs: settings.maxChunkMs ?? laterMs };
  const connection = lazily(() =>
    task.waitFor(() => connectModel(settings.model, workspace.services, { ...hooks, signal }, patience)),
  );
  const onActivity = (activity: Activity) => hooks.onActivity?.(activity);
  let fit = firstFit(settings.model);
  let sent = { input: 0, output: 0 };

  async function attempt(purpose: 'act' | 'plan') {
    const dependencies = allPackagesIn(workspace.contents.get());
    const prompt = promptFor(task.log, {
      purpose,
      style,
      fit,
      dependencies,
      provider: settings.model.provider,
    });
    sent = { input: prompt.tokens, output: prompt.request.maxOutputTokens };
    const model = (await connection())(fit);
    const started = task.timer.usedMs();
    onActivity({ doing: 'writing', text: '' });
    const { usage, reasoning, isCut, ...raw } = await requestReply(model, prompt, {
      fit,
      signal,
      redact: task.redact,
      onActivity,
    });
    if (isCut) fit = afterCutReply(fit);
    task.record({
      type: 'reply',
      spanId: newId(8),
      ms: task.timer.usedMs() - started,
      purpose,
      prompt: clip(prompt.lastMessage, 300),
      ...(isCut || purpose === 'plan' ? { text: raw.text.trim(), actions: [] } : style.read(raw)),
      ...(isCut ? { isCut } : { reasoning }),
      tokens: usage ?? { input: prompt.tokens, output: estimateTokens(raw), estimated: true },
    });
  }

  /** How long to wait before the next attempt. Throws if there should be none. */
  function waitAfter(error: ModelError, retries: number) {
    const change = changeAfter(error, fit, settings.model, sent);
    if (change) return ((fit = { ...fit, ...change }), 0);
    if (error.kind !== 'passing') throw error;
    breaker.failed();
    const waitMs = error.waitMs ?? backoffMs(FIRST_RETRY_MS, retries);
    if (retries >= RETRIES || waitMs > LONGEST_WAIT_MS || breaker.openForMs()) throw error;
    return waitMs;
  }

  return async function takeTurn(purpose: 'act' | 'plan') {
    const seconds = Math.ceil(breaker.openForMs() / 1000);
    if (seconds)
      throw new ModelError(
        'passing',
        `The model's server keeps failing, so it is left alone for ${seconds} s. Test the connection, or resume then.`,
      );
    for (let retries = 0; ; retries++) {
      const started = task.timer.usedMs();
      try {
        await attempt(purpose);
        return breaker.succeeded();
      } catch (error) {
        if (signal.aborted || !(error instanceof ModelError)) throw error;
        const waitMs = waitAfter(error, retries);
        task.record({ type: 'retry', why: error.message, waitMs, lostMs: task.timer.usedMs() - started });
        await abortable(sleep(waitMs), signal);
      }
    }
  };
}
