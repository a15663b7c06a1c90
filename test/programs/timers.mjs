import { setImmediate as immediate, setInterval as every, setTimeout as sleep } from 'node:timers/promises';

await new Promise((done) => {
  setTimeout(() => {
    setTimeout(() => (console.log('timeout'), done()), 0);
    setImmediate(() => {
      console.log('immediate');
      process.nextTick(() => console.log('tick after immediate'));
    });
    setImmediate(() => console.log('second immediate'));
    Promise.resolve().then(() => console.log('promise'));
    process.nextTick(() => console.log('tick'));
    queueMicrotask(() => console.log('microtask'));
  });
});
console.log(await Promise.race([sleep(200, 'slow'), sleep(5, 'fast')]), await immediate('now'));
let ticks = 0;
for await (const _tick of every(2)) if (++ticks === 3) break;
await sleep(5000, null, { signal: AbortSignal.timeout(5) }).catch((error) =>
  console.log(error.name, error.code),
);
setTimeout(() => console.log('never'), 60_000).unref();
process.on('beforeExit', (code) => console.log('beforeExit', code));
process.on('exit', (code) => console.log('exit', code));
process.exitCode = 4;
