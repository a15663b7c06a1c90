import { reportTest } from '../../node/test/results.ts';

/** A file, a suite or a test, as Vitest's runner keeps it. */
export interface Task {
  name: string;
  mode: string;
  tasks?: Task[];
  result?: { state: string; duration?: number; errors?: unknown[] };
}

type Named = { task: Task; names: string[] };

/** In the order of the file, with each suite after what it holds. */
const tasksUnder = ({ tasks = [] }: Task, above: string[] = []): Named[] =>
  tasks.flatMap((task) => {
    const names = [...above, task.name];
    return [...tasksUnder(task, names), { task, names }];
  });

function report({ task: { tasks, mode, result }, names }: Named) {
  const [error] = result?.errors ?? [];
  // A suite is listed only for a failure of its own, such as one in a hook.
  if (tasks) return void (error && reportTest(names, 'failed', undefined, error));
  if (result?.state === 'pass') reportTest(names, 'passed', result.duration);
  else if (result?.state === 'fail') reportTest(names, 'failed', result.duration, error);
  else reportTest(names, mode === 'todo' ? 'todo' : 'skipped');
}

/** Tells of tests in the order of the file, each as soon as those before it have ended. */
export function createReport(file: Task) {
  const waiting = tasksUnder(file);
  const ended = new Set<Task>();
  const isSettled = ({ task }: Named) =>
    ended.has(task) || (task.tasks ? task.result?.state !== 'run' : /skip|todo/.test(task.mode));
  return {
    ended(task: Task) {
      ended.add(task);
      while (waiting[0] && isSettled(waiting[0])) report(waiting.shift()!);
    },
    finish: () => waiting.splice(0).forEach(report),
  };
}
