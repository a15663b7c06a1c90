import { createRequire } from 'node:module';
import counter, { bump, count } from './lib/counter.cjs';
import data from './lib/data.json' with { type: 'json' };
import { a, raise, value } from './lib/ring-a.mjs';

const require = createRequire(import.meta.url);
bump();
raise();
console.log(count, counter.count, counter.where, a(), value, data, require('./lib/data'));
console.log(require('./lib/ring-b.mjs').default, require('./lib/counter.cjs') === counter);

for (const specifier of ['./lib/counter', './lib', 'absent-package', 'node:absent', '#private'])
  await import(specifier).catch((error) => console.log(specifier, error.code));
try {
  require('./absent');
} catch (error) {
  console.log(error.code);
}

const addTwo = 'AGFzbQEAAAABBwFgAn9/AX8DAgEABwcBA2FkZAAACgkBBwAgACABags=';
const { instance } = await WebAssembly.instantiate(Buffer.from(addTwo, 'base64'));
console.log(instance.exports.add(2, 3));
