/** Whether anything answers at `address`, also where CORS keeps its answer from us. */
export function isAnswering(address: string) {
  const worker = new Worker('knock.js');
  worker.postMessage(address);
  return new Promise<boolean>((resolve) => {
    worker.onmessage = ({ data }) => resolve(data === true);
    worker.onerror = () => resolve(false);
  }).finally(() => worker.terminate());
}
