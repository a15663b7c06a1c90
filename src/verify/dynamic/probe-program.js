// Runs in the sandbox beside a snippet or a module, and reports what their values really hold.

// It goes past a console or a stream that the program has replaced, and spares the sandbox the download of `fs`.
const { _rawDebug: writeLine } = process;

const MAX_MEMBERS = 1500;
const BUILT_IN = [Object.prototype, Function.prototype];
const HIDDEN = /^(constructor|prototype|__esModule|caller|arguments|module\.exports)$/;

function kindOf(value) {
  if (typeof value !== 'function') return value === null ? 'null' : typeof value;
  return /^class\b/.test(Function.prototype.toString.call(value)) ? 'class' : 'function';
}

function describe(name, read) {
  try {
    const value = read();
    const head =
      typeof value === 'function' && /^[^({]*\(([^)]{0,160})\)/.exec(Function.prototype.toString.call(value));
    return { name, kind: kindOf(value), parameters: head ? head[1].replace(/\s+/g, ' ').trim() : undefined };
  } catch {
    return { name, kind: 'unknown' };
  }
}

export function membersOf(value) {
  const names = new Set();
  for (let owner = Object(value); owner && !BUILT_IN.includes(owner); owner = Object.getPrototypeOf(owner)) {
    const ofFunction = (name) => typeof owner === 'function' && /^(length|name)$/.test(name);
    for (const name of Object.getOwnPropertyNames(owner))
      if (!HIDDEN.test(name) && !ofFunction(name) && !/^\d+$/.test(name)) names.add(name);
  }
  return [...names].slice(0, MAX_MEMBERS).map((name) => describe(name, () => value[name]));
}

export const describeValue = (name, value) => describe(name, () => value);

/** On a line of its own, among whatever the program prints to the same stream. */
export const report = (data) => writeLine('%s', `\n@@touchstone ${JSON.stringify(data)}`);

const seen = new Set();

/** What is left of a removed function: one statement, which throws and says so. */
const STUB = /^[^{]*\{\s*throw\b[^;]*\b(removed|no longer|renamed|deprecated|instead)\b[^;]*;?\s*\}$/i;

function onlyThrows(receiver, name) {
  const getter = Object.getOwnPropertyDescriptor(Object(receiver), name)?.get;
  const texts = [() => getter, () => (name === null ? receiver : receiver[name])].map((read) => {
    try {
      return typeof read() === 'function' ? Function.prototype.toString.call(read()) : '';
    } catch {
      return '';
    }
  });
  return texts.some((text) => text.length < 1000 && STUB.test(text));
}

function has(receiver, name) {
  try {
    // A proxy may answer for names that it does not list.
    return name in Object(receiver) || receiver[name] !== undefined;
  } catch {
    // The program is about to meet the same error.
    return true;
  }
}

/** Reports whether `receiver` has the member `name`, or with `null` for a name, whether it is a function. */
export function watch(receiver, id, name) {
  if (seen.has(id) || (name !== null && (receiver === null || receiver === undefined))) return receiver;
  const present = name === null ? typeof receiver === 'function' : has(receiver, name);
  seen.add(id);
  if (present) {
    const answersAll = name !== null && !(name in Object(receiver));
    const isStub = onlyThrows(receiver, name);
    report({
      id,
      present,
      isClass: name === null && kindOf(receiver) === 'class',
      answersAll,
      isStub,
      members: isStub && name !== null ? membersOf(receiver) : [],
    });
  } else if (name === null) report({ id, present });
  else {
    const isData =
      typeof receiver !== 'function' &&
      [Object.prototype, Array.prototype, null].includes(Object.getPrototypeOf(receiver));
    const onDefault = receiver[Symbol.toStringTag] === 'Module' && name in Object(receiver.default);
    report({ id, present, isData, onDefault, members: membersOf(receiver) });
  }
  return receiver;
}

/** For uses in branches that did not run: their receivers are read when the program ends, or is about to be stopped. */
export function watchLater(readers, withinMs) {
  function readAll() {
    for (const [id, name, read] of readers()) {
      try {
        watch(read(), id, name);
      } catch {
        // The program ended before it had that value.
      }
    }
  }
  process.on('exit', readAll);
  setTimeout(() => process.exit(), withinMs).unref();
}
