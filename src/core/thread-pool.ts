import { aborted, sleep, within } from './async.ts';
import { cancelled } from './failure.ts';

/** A thread that holds only caches, and starts again for the first call after its end. */
export interface Thread {
  /** Resolves once the thread can take a call. */
  ready(): Promise<unknown>;
  call(method: string, args: unknown[]): Promise<unknown>;
  /** Fails the call under way, and frees the thread's memory. */
  end(): void;
}

/** Whom a call is for: a workspace by its `lifetime`, and one of its tools by a `signal` that ends no later. */
export interface Caller {
  lifetime: AbortSignal;
  signal: AbortSignal;
}

/** A cancelled call gets this long to finish, which spares the next caller a new thread. */
const GRACE_MS = 400;
/** A call that holds up other workspaces for this long is left the thread for its own alone, and they get a new one. */
const PATIENCE_MS = 2000;
/** After this long it is left the thread even if nobody waits, so that what it has loaded goes when its workspace does. */
const HEAVY_MS = 6000;
/** How many workspaces may have a thread to themselves. With all of those busy, the rest must wait. */
const OWN_THREADS = 2;

interface Job {
  caller?: Caller;
  run(thread: Thread): Promise<void>;
}

interface Lane {
  thread: Thread;
  /** The call under way, and how long it is known to have taken. */
  running?: { job: Job; ms: number };
}

/**
 * Shares a compiler between workspaces. They take turns at one thread, call by call. A compiler cannot be interrupted,
 * so a long call is left the thread for its workspace alone, and a cancelled one is ended with its thread.
 */
export function createThreadPool(startThread: () => Thread) {
  let common: Lane = { thread: startThread() };
  const owned = new Map<AbortSignal | undefined, Lane>();
  const waiting = new Set<Job>();
  const lastTurns = new WeakMap<AbortSignal, number>();
  let turns = 0;

  const waitingFor = (lane: Lane) =>
    [...waiting].filter(({ caller }) => (owned.get(caller?.lifetime) ?? common) === lane);
  const lastTurnOf = ({ caller }: Job) => (caller && lastTurns.get(caller.lifetime)) ?? 0;

  function release(owner: AbortSignal | undefined) {
    owned.get(owner)?.thread.end();
    owned.delete(owner);
  }

  function setLongCallApart() {
    const { job, ms = 0 } = common.running ?? {};
    const owner = job?.caller?.lifetime;
    const holdsUpOthers = waitingFor(common).some(({ caller }) => caller?.lifetime !== owner);
    if (!owner || job.caller!.signal.aborted || ms < (holdsUpOthers ? PATIENCE_MS : HEAVY_MS)) return;
    if (owned.size >= OWN_THREADS)
      release([...owned].find(([, lane]) => !lane.running && !waitingFor(lane).length)?.[0]);
    if (owned.size >= OWN_THREADS) return;
    owned.set(owner, common);
    common = { thread: startThread() };
    owner.addEventListener('abort', () => release(owner));
  }

  async function watch(lane: Lane, running: NonNullable<Lane['running']>, done: Promise<true>) {
    const { signal } = running.job.caller!;
    // The time that a thread takes to start is nobody's fault.
    await lane.thread.ready().catch(() => {});
    const over = new AbortController();
    void aborted(signal, over.signal)
      .then(() => sleep(GRACE_MS))
      .then(() => lane.running === running && lane.thread.end());
    for (const ms of [PATIENCE_MS, HEAVY_MS]) {
      if (await within(ms - running.ms, done)) break;
      running.ms = ms;
      dispatch();
    }
    await done;
    over.abort();
  }

  function start(lane: Lane, job: Job) {
    waiting.delete(job);
    const running = (lane.running = { job, ms: 0 });
    const done = job.run(lane.thread).then(() => {
      lane.running = undefined;
      dispatch();
      return true as const;
    });
    if (!job.caller) return;
    lastTurns.set(job.caller.lifetime, ++turns);
    void watch(lane, running, done);
  }

  function dispatch() {
    setLongCallApart();
    for (const lane of [common, ...owned.values()]) {
      const [next] = lane.running ? [] : waitingFor(lane).sort((a, b) => lastTurnOf(a) - lastTurnOf(b));
      if (next) start(lane, next);
    }
  }

  return function call(method: string, args: unknown[], caller?: Caller) {
    let cancel!: () => void;
    return new Promise((resolve, reject) => {
      // It may be cancelled while the thread starts.
      const send = async (thread: Thread) => (
        await thread.ready(),
        caller?.signal.aborted || thread.call(method, args)
      );
      const job: Job = { caller, run: (thread) => send(thread).then(resolve, reject) };
      cancel = () => (waiting.delete(job), reject(cancelled()));
      if (caller?.signal.aborted) return cancel();
      caller?.signal.addEventListener('abort', cancel);
      waiting.add(job);
      dispatch();
    }).finally(() => caller?.signal.removeEventListener('abort', cancel));
  };
}
