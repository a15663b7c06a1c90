import { messageOf } from '../src/core/failure.ts';
import { announceReady, type Greeting } from '../src/core/life-lock.ts';
import { expose } from '../src/core/rpc.ts';

/** Offers a service to the worker's page or, in a shared worker, to each page that connects. */
export function serve(service: object | Promise<object>) {
  async function meet(page: MessagePort | DedicatedWorkerGlobalScope) {
    const greet = (greeting: Greeting) => page.postMessage(greeting);
    try {
      expose(await service, page);
      announceReady(greet);
    } catch (error) {
      greet({ problem: messageOf(error) });
    }
  }
  const scope = self as unknown as SharedWorkerGlobalScope | DedicatedWorkerGlobalScope;
  if ('onconnect' in scope) scope.onconnect = ({ ports }) => meet(ports[0]!);
  else void meet(scope);
}
