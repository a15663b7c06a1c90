// Loaded into the user's program, to record what its output and exit code do not tell.
const { AsyncLocalStorage } = require('node:async_hooks');
const { appendFileSync, writeFileSync } = require('node:fs');

const settings = require('./settings.json');

const gap = (what, kind = 'feature') =>
  appendFileSync(`${__dirname}/gaps`, `${JSON.stringify({ kind, what })}\n`);

// The variables are set here, so that they steer the program and not Node's own start.
const unset = new Set();
process.env = new Proxy(Object.assign(process.env, settings.env), {
  get(env, name) {
    if (typeof name === 'string' && !(name in env) && new RegExp(settings.names).test(name)) unset.add(name);
    return env[name];
  },
  set: (env, name, value) => Reflect.set(env, name, value),
});
process.on('exit', (code) => code && unset.forEach((name) => gap(name, 'setting')));

process.on('uncaughtExceptionMonitor', (thrown) => {
  if (process.listenerCount('uncaughtException')) return;
  const { name = 'Error', message = thrown, code, stack = '' } = Object(thrown);
  const error = { name: String(name), message: String(message), stack: String(stack) };
  writeFileSync(`${__dirname}/error.json`, JSON.stringify({ ...error, code: code?.toString() }));
});

if (process.versions.webcontainer) {
  const { dlopen } = process;
  process.dlopen = (...args) => (gap('native addons'), dlopen(...args));
  // There the store is lost at the first `await`, with no error.
  const { run } = AsyncLocalStorage.prototype;
  AsyncLocalStorage.prototype.run = function (...args) {
    const result = run.apply(this, args);
    if (result instanceof Promise) gap('AsyncLocalStorage across await');
    return result;
  };
}
