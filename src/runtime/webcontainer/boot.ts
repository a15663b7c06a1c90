import { Failure, messageOf } from '../../core/failure.ts';
import { observable } from '../../core/observable.ts';
import type { Container } from './container.ts';
import { selfCheck } from './self-check.ts';

export type BootState =
  | { phase: 'idle' | 'not-isolated' | 'loading' | 'booting' | 'checking' | 'blocked' }
  | { phase: 'failed'; reason: string }
  | { phase: 'ready'; container: Container; nodeVersion: string };

export interface BootOptions {
  isIsolated: boolean;
  /** Fetches the library, which nothing needs before this. */
  load(): Promise<{ boot(): Promise<Container> }>;
  bootMs?: number;
}

export function describeBoot(state: BootState) {
  if (state.phase === 'failed') return `WebContainers could not start: ${state.reason}.`;
  if (state.phase === 'ready') return `WebContainers passed its self-check, on Node ${state.nodeVersion}.`;
  return {
    idle: 'WebContainers has not been started.',
    'not-isolated': 'WebContainers needs a cross-origin isolated page, and this one is not.',
    loading: 'WebContainers is starting (1 of 3: loading its library).',
    booting: 'WebContainers is starting (2 of 3: booting from StackBlitz).',
    checking: 'WebContainers is starting (3 of 3: running its self-check).',
    blocked:
      'WebContainers did not boot: StackBlitz seems to be blocked or offline. It is taken up if it answers late; reload the page to try afresh.',
  }[state.phase];
}

const isStarting = ({ phase }: BootState) => ['loading', 'booting', 'checking'].includes(phase);

/** The page's one container. */
export function createBoot({ isIsolated, load, bootMs = 30_000 }: BootOptions) {
  const state = observable<BootState>({ phase: isIsolated ? 'idle' : 'not-isolated' });

  async function attempt() {
    let container: Container | undefined;
    let timer: ReturnType<typeof setTimeout> | undefined;
    try {
      state.set({ phase: 'loading' });
      const library = await load();
      state.set({ phase: 'booting' });
      // A blocked boot never settles and cannot be tried again, so it is left waiting: it may yet succeed.
      timer = setTimeout(() => state.set({ phase: 'blocked' }), bootMs);
      container = await library.boot();
      clearTimeout(timer);
      state.set({ phase: 'checking' });
      const nodeVersion = await selfCheck(container);
      container.on('error', ({ message }) => stop({ phase: 'failed', reason: message }));
      state.set({ phase: 'ready', container, nodeVersion });
    } catch (error) {
      clearTimeout(timer);
      state.set({ phase: 'failed', reason: messageOf(error) });
      container?.teardown();
    }
  }

  function stop(next: BootState = { phase: 'idle' }) {
    const current = state.get();
    if (current.phase !== 'ready') return;
    state.set(next);
    current.container.teardown();
  }

  function start() {
    if (['idle', 'failed'].includes(state.get().phase)) void attempt();
  }

  return {
    state,
    start,
    stop: () => stop(),
    /** The last resort against a process that will not die. */
    restart: () => (stop(), start()),

    async container() {
      start();
      const { promise, resolve } = Promise.withResolvers<BootState>();
      const unsubscribe = state.subscribe((next) => isStarting(next) || resolve(next));
      const settled = await promise.finally(unsubscribe);
      if (settled.phase === 'ready') return settled.container;
      throw new Failure(
        'RUNTIME_UNAVAILABLE',
        `${describeBoot(settled)} The sandbox runtime works without it.`,
      );
    },
  };
}

export type Boot = ReturnType<typeof createBoot>;
