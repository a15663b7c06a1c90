import { host } from '../host.ts';

let depth = 0;

/** Reading, compiling and starting packages is slower here than in Node, so the page stops the run's clock for it. */
export function whileLoading<T>(work: () => T) {
  if (!depth++) host.send({ type: 'loading', isLoading: true });
  try {
    return work();
  } finally {
    if (!--depth) host.send({ type: 'loading', isLoading: false });
  }
}
