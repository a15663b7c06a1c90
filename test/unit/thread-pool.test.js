import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { createThreadPool } from '../../src/core/thread-pool.ts';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

/** A pool of threads whose one method takes the milliseconds that it is given. `log` has each start and end. */
function pool() {
  const log = [];
  let count = 0;
  const call = createThreadPool(() => {
    const id = ++count;
    let fail;
    return {
      ready: async () => {},
      call: (name, [ms]) =>
        new Promise((resolve, reject) => {
          log.push(`${name} on ${id}`);
          fail = reject;
          setTimeout(resolve, ms, name);
        }),
      end: () => (log.push(`end ${id}`), fail?.(new Error('ended'))),
    };
  });
  function workspace() {
    const life = new AbortController();
    const ask = (name, ms, signal = life.signal) =>
      call(name, [ms], { lifetime: life.signal, signal }).catch(({ code }) => code);
    return { ask, dispose: () => life.abort() };
  }
  return { log, call, workspace };
}

test('workspaces take turns, however many calls one has waiting', async () => {
  const { log, workspace } = pool();
  const [eager, other] = [workspace(), workspace()];
  for (const name of ['a1', 'a2', 'a3']) eager.ask(name, 10);
  for (const name of ['b1', 'b2']) other.ask(name, 10);
  await vi.runAllTimersAsync();
  expect(log).toEqual(['a1', 'b1', 'a2', 'b2', 'a3'].map((name) => `${name} on 1`));
});

test('a cancelled call is answered at once, and its thread is ended within a second', async () => {
  const { log, workspace } = pool();
  const { ask } = workspace();
  const cancel = new AbortController();
  const answers = [ask('long', 60_000, cancel.signal), ask('waiting', 10, cancel.signal)];
  const next = ask('next', 10);
  await vi.advanceTimersByTimeAsync(100);
  cancel.abort();
  expect(await Promise.all(answers)).toEqual(['CANCELLED', 'CANCELLED']);
  await vi.advanceTimersByTimeAsync(1000);
  expect([await next, log]).toEqual(['next', ['long on 1', 'end 1', 'next on 1']]);
});

test('a cancelled call that is nearly done keeps its thread', async () => {
  const { log, workspace } = pool();
  const { ask, dispose } = workspace();
  ask('short', 100);
  await vi.advanceTimersByTimeAsync(10);
  dispose();
  workspace().ask('next', 1000);
  await vi.runAllTimersAsync();
  expect(log).toEqual(['short on 1', 'next on 1']);
});

test('a call that is cancelled while its thread starts is never sent', async () => {
  const { log, workspace } = pool();
  const { ask, dispose } = workspace();
  ask('never', 60_000);
  dispose();
  await vi.runAllTimersAsync();
  expect(log).toEqual([]);
});

test('a long call keeps its thread for its workspace, and the others get a new one', async () => {
  const { log, workspace } = pool();
  const [slow, other] = [workspace(), workspace()];
  const answers = [slow.ask('long', 4000), other.ask('quick', 10), slow.ask('again', 10)];
  await vi.advanceTimersByTimeAsync(5000);
  expect(await Promise.all(answers)).toEqual(['long', 'quick', 'again']);
  slow.dispose();
  expect(log).toEqual(['long on 1', 'quick on 2', 'again on 1', 'end 1']);
});

test('a thread that did very long work goes with its workspace, though nobody waited', async () => {
  const { log, workspace } = pool();
  const { ask, dispose } = workspace();
  ask('heavy', 10_000);
  await vi.runAllTimersAsync();
  dispose();
  expect(log).toEqual(['heavy on 1', 'end 1']);
});

test('there are never more than three threads, and a slow start takes none', async () => {
  const { log, call, workspace } = pool();
  call('start', [5000]);
  const answers = ['a', 'b', 'c', 'd'].map((name) => workspace().ask(name, 20_000));
  await vi.runAllTimersAsync();
  await Promise.all(answers);
  expect(log.slice(0, 6)).toEqual(['start on 1', 'a on 1', 'b on 2', 'c on 3', 'end 1', 'd on 4']);
});
