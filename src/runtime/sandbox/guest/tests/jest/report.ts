import { reportTest } from '../../node/test/results.ts';
import { watchFailures } from '../doubts.ts';

/** A test or a `describe` block, as jest-circus keeps it. */
interface Entry {
  name: string;
  parent?: Entry;
  errors: unknown[];
  duration?: number;
}

type CircusEvent = { name: string; test: Entry };
type CircusState = { unhandledErrors: unknown[]; describeRetryOptions?: Map<Entry, object> };

const namesOf = ({ name, parent }: Entry): string[] => (parent ? [...namesOf(parent), name] : []);

/** Circus pairs what was thrown with an error that marks where the test was declared. */
function errorOf(entry: unknown) {
  const [thrown, declared] = (Array.isArray(entry) ? entry : [entry]) as [unknown, Error?];
  if ((thrown as Error | undefined)?.stack || !declared) return thrown;
  return {
    name: 'Error',
    message: String((thrown as Error | undefined)?.message ?? thrown),
    stack: declared.stack,
  };
}

/** Follows the events of jest-circus. A test that is tried again is told of once. */
export function createReport() {
  const failures = watchFailures();
  /** Tests that may be tried again, which circus does not say beforehand. */
  const held = new Set<Entry>();
  const outcome = { hasFailed: false, strayErrors: [] as unknown[] };

  function tell(test: Entry) {
    const error = errorOf(test.errors[0]);
    outcome.hasFailed ||= test.errors.length > 0;
    reportTest(namesOf(test), test.errors.length ? 'failed' : 'passed', test.duration, error);
  }

  function handleTestEvent({ name, test }: CircusEvent, state: CircusState) {
    if (name === 'run_finish') held.forEach(tell);
    if (name === 'test_start') failures.startTest();
    if (name === 'test_skip') reportTest(namesOf(test), 'skipped');
    if (name === 'test_todo') reportTest(namesOf(test), 'todo');
    if (name === 'test_done') {
      test.errors.map(errorOf).forEach(failures.weigh);
      if (Reflect.get(globalThis, Symbol.for('RETRY_TIMES')) || state.describeRetryOptions?.size)
        held.add(test);
      else tell(test);
    }
    if (name === 'teardown') outcome.strayErrors = state.unhandledErrors.map(errorOf);
  }
  return { handleTestEvent, outcome };
}
