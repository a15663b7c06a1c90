/**
 * Whether anything answers at `address`, also where CORS keeps its answer from us. It is `undefined` in Safari, which
 * lacks the `credentialless` policy and so refuses to start the worker in an isolated page.
 */
export function isAnswering(address: string) {
  const worker = new Worker('knock.js');
  worker.postMessage(address);
  return new Promise<boolean | undefined>((resolve) => {
    worker.onmessage = ({ data }) => resolve(data === true);
    worker.onerror = () => resolve(undefined);
  }).finally(() => worker.terminate());
}
