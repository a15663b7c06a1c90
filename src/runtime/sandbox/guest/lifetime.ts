import type { UncaughtError } from '../../runtime.ts';
import { inspect, nodeError } from './errors.ts';
import { guarded, isAlive, loop, wake } from './event-loop.ts';
import { reportSuspects, withoutGaps } from './gaps.ts';
import { host, write } from './host.ts';
import { native } from './native.ts';

const UNSETTLED_AWAIT = 13;
/** Unwinds the stack after `process.exit`. The page has stopped listening by then. */
const EXITED = Symbol('exited');

export const lifetime = {
  awaitingMain: false,
  exiting: false,
  /** A test runner may put an uncaught error down to the test that is running, and go on. */
  catchStray: (_thrown: unknown) => false,
};

const process = () => host.builtin<NodeJS.Process>('process');
const emit = (event: string, ...args: unknown[]) => (process() as NodeJS.EventEmitter).emit(event, ...args);

function finish(error?: UncaughtError) {
  if (!lifetime.exiting) {
    lifetime.exiting = true;
    guarded(() => emit('exit', Number(process().exitCode ?? 0)));
  }
  const code = Number(process().exitCode ?? 0) & 255;
  if (code) reportSuspects();
  host.send({ type: 'exit', code, error });
  host.send = () => {};
}

export function exit(code?: number | string | null): never {
  if (code !== undefined && code !== null) process().exitCode = code;
  finish();
  throw EXITED;
}

export function describeError(thrown: unknown): UncaughtError {
  const { name = 'Error', message, code, stack = '' } = Object(thrown) as Record<string, unknown>;
  return {
    name: String(name),
    message: (typeof message === 'string' ? message : inspect(thrown)).slice(0, 2000),
    code: typeof code === 'string' ? code : undefined,
    stack: withoutOurFrames(String(stack)).slice(-8000),
  };
}

function crash(thrown: unknown, code: number) {
  const text = withoutGaps(() => (typeof thrown === 'string' ? thrown : inspect(thrown)));
  write('stderr', `${withoutOurFrames(text)}\n`);
  process().exitCode = code;
  finish(withoutGaps(() => describeError(thrown)));
}

const withoutOurFrames = (text: string) =>
  text
    .replace(/\n +at .*\b(node:internal\/|data:text\/).*?( \{)?$/gm, '$2')
    // The loader evaluates a module as the body of a generator.
    .replace(/ at eval \((.*)\)/g, ' at $1')
    .replace(/\n +at (Async)?Generator\.next \(<anonymous>\)( \{)?$/gm, '$2');

export function uncaught(thrown: unknown, origin = 'uncaughtException') {
  if (thrown === EXITED) return;
  try {
    emit('uncaughtExceptionMonitor', thrown, origin);
    if (!emit('uncaughtException', thrown, origin) && !lifetime.catchStray(thrown)) crash(thrown, 1);
  } catch (again) {
    if (again !== EXITED) crash(again, 7);
  }
  wake();
}

function unhandled(reason: unknown, promise: Promise<unknown>) {
  if (reason === EXITED || emit('unhandledRejection', reason, promise)) return;
  const text = `This error originated either by throwing inside of an async function without a catch block, or by rejecting a promise which was not handled with .catch(). The promise rejected with the reason "${typeof reason === 'string' ? reason : inspect(reason)}".`;
  const isError = Object.hasOwn(Object(reason) as object, 'stack');
  uncaught(isError ? reason : nodeError('ERR_UNHANDLED_REJECTION', text), 'unhandledRejection');
}

function whenEmpty() {
  if (lifetime.awaitingMain && process().exitCode === undefined) {
    write('stderr', 'Warning: Detected unsettled top-level await\n');
    process().exitCode = UNSETTLED_AWAIT;
  }
  if (!process().listenerCount('beforeExit')) return finish();
  guarded(() => emit('beforeExit', Number(process().exitCode ?? 0)));
  native.setTimeout(() => isAlive() || finish());
}

/** Ends the run when and how Node would end its process. */
export function watchLifetime() {
  loop.onError = uncaught;
  loop.onEmpty = whenEmpty;
  native.addEventListener('error', (event) => (event.preventDefault(), uncaught(event.error)));
  native.addEventListener('unhandledrejection', (event) => {
    event.preventDefault();
    guarded(() => unhandled(event.reason, event.promise));
  });
}
