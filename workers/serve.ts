import { messageOf } from '../src/core/failure.ts';
import { announceReady, type Greeting } from '../src/core/life-lock.ts';
import { expose } from '../src/core/rpc.ts';

/** Offers a service to the worker's page. */
export async function serve(service: object | Promise<object>) {
  const greet = (greeting: Greeting) => postMessage(greeting);
  try {
    expose(await service);
    announceReady(greet);
  } catch (error) {
    greet({ problem: messageOf(error) });
  }
}
