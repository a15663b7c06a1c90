import { readFileSync } from 'node:fs';

const recorded = JSON.parse(readFileSync('src/runtime/sandbox/guest/recorded/exports.json', 'utf8'));

// The sandbox defines an absent function as a stand-in named `absent`, and an absent value as a getter.
const PROGRAM = `
  const absent = {};
  for (const [name, { functions, values }] of Object.entries(${JSON.stringify(recorded)})) {
    const module = process.getBuiltinModule('node:' + name);
    const lacksValue = (key) => !Object.getOwnPropertyDescriptor(module, key)?.enumerable && key in module &&
      /absentValue/.test(Object.getOwnPropertyDescriptor(module, key)?.get) && !process.getBuiltinModule('node:' + name + '/' + key);
    absent[name] = [
      ...functions.split(' ').filter((key) => module[key]?.name === 'absent'),
      ...values.split(' ').filter(lacksValue),
    ];
  }
  console.log(JSON.stringify(absent));`;

/** The page docs/builtins.md: what the sandbox has of each of real Node's built-in modules. */
export async function supportTable(workspace) {
  const absent = JSON.parse((await workspace.value('run', { code: PROGRAM })).stdout);
  const rows = Object.entries(recorded).map(([name, { functions, values }]) => {
    const total = `${functions} ${values}`.split(' ').filter(Boolean).length;
    const lacking = absent[name];
    const listed = lacking.length === total ? 'all' : lacking.map((key) => `\`${key}\``).join(', ');
    return `| \`${name}\` | ${total - lacking.length} of ${total} | ${listed} |`;
  });
  return [
    '# Built-in modules in the sandbox',
    '',
    "Each module's exports in the sandbox, against those recorded from Node 24. Using an absent one is reported in",
    "the run's `unsupported`. [The sandbox](sandbox.md) lists what is present but approximate.",
    '',
    'A browser test keeps this page current: `npx playwright test builtins --update-snapshots` writes it.',
    '',
    '| Module | Present | Absent |',
    '| --- | --- | --- |',
    ...rows,
    '',
  ].join('\n');
}
