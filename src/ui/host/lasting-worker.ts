import type { Thread } from './worker-service.ts';

const KEY = 'touchstone.worker';

/**
 * A worker that this tab finds again after a reload, in browsers that let a shared worker outlast its page.
 * Its name is known to one page at a time, so no other tab can hold it up. The name of a worker that
 * is not sound is not passed on, so a reload still cures one that hangs.
 */
export function lastingWorker(url: string, isSound: () => boolean): Thread {
  try {
    const name = sessionStorage.getItem(KEY) ?? crypto.randomUUID();
    sessionStorage.removeItem(KEY);
    const worker = new SharedWorker(url, { type: 'module', name, extendedLifetime: true } as WorkerOptions);
    const { port } = worker;
    worker.onerror = () => port.dispatchEvent(new ErrorEvent('error'));
    port.start();
    addEventListener('pagehide', () => isSound() && sessionStorage.setItem(KEY, name));
    return Object.assign(port, { terminate: () => port.close() });
  } catch {
    // Storage is blocked, or the browser has no shared workers.
    return new Worker(url, { type: 'module' });
  }
}
