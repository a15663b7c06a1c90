// Tells whether a server answers at all, without reading its answer. That is how refused CORS is told from a stopped
// server. The page's embedder policy forbids such a request, so this worker is served with one that allows it.
onmessage = ({ data: address }) =>
  fetch(address, {
    method: 'HEAD',
    mode: 'no-cors',
    credentials: 'omit',
    signal: AbortSignal.timeout(5000),
  }).then(
    () => postMessage(true),
    () => postMessage(false),
  );
