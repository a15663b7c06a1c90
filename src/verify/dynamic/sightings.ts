import MagicString from 'magic-string';
import { z } from 'zod';
import { groupBy } from '../../core/group-by.ts';
import { withoutHashbang } from '../../core/text.ts';
import type { Use } from '../static/uses/use.ts';
import { PROBE_FILE, probeImportFor, realMember, runProbe, type RunInSandbox } from './probe.ts';

/** A server that never ends by itself has shown its values long before this. */
const PROBE_MS = 1500;
const MODULES_ENTRY = '__modules__.mjs';

const sighting = z.object({
  id: z.int(),
  present: z.boolean(),
  /** It is there only in the way that a proxy has every name. */
  answersAll: z.boolean().optional(),
  isClass: z.boolean().optional(),
  isStub: z.boolean().optional(),
  isData: z.boolean().optional(),
  onDefault: z.boolean().optional(),
  members: z.array(realMember).default([]),
});
export type Sighting = z.infer<typeof sighting>;

export interface Probing {
  run: RunInSandbox;
  files: Record<string, string>;
  entry: string;
  /** False for a program that cannot even start, such as one that imports a file which is not there. */
  canRun: boolean;
  isPiece: boolean;
}

const nameOf = ({ name, isCallee }: Use) => JSON.stringify(isCallee ? null : name);

/** The same file, with each receiver passed through `watch` on the way. */
function instrumented(code: string, path: string, uses: [number, Use][]) {
  const text = new MagicString(code);
  // Inner receivers first, so that the brackets of those that start at the same place nest.
  for (const [id, use] of uses.toSorted(([, a], [, b]) => a.receiver!.end - b.receiver!.end)) {
    const { start, end } = use.receiver!;
    // A call in the middle of `a?.b.c` would end the chain, and the tag of an element cannot be a call.
    if (code.slice(start, end).includes('?.') || /<\/?$/.test(code.slice(Math.max(0, start - 2), start)))
      continue;
    const wraps = /(\bnew\s*|@)$/.test(code.slice(Math.max(0, start - 12), start));
    text.prependRight(start, wraps ? '(__probe.watch(' : ' __probe.watch(');
    text.appendLeft(end, `, ${id}, ${nameOf(use)})${wraps ? ')' : ''}`);
  }
  const readers = uses.flatMap(([id, use]) => (use.path ? `[${id}, ${nameOf(use)}, () => ${use.path}]` : []));
  return `${probeImportFor(path, code)} __probe.watchLater(() => [${readers.join(', ')}], ${PROBE_MS}); ${withoutHashbang(text.toString())}`;
}

async function sightingsFrom(run: RunInSandbox, files: Record<string, string>, entry: string, uses: Use[]) {
  const { reports, result } = await runProbe(run, files, entry, sighting);
  const lacksFeatures = result.gaps.some(({ kind }) => kind === 'feature');
  // Where the sandbox lacks something, a package may well have been left half built.
  const trusted = reports.filter(
    ({ id, present }) => uses[id] && (present || !lacksFeatures || uses[id].unspelled),
  );
  return new Map(trusted.map((report) => [uses[report.id]!, report]));
}

/** Runs the program again, and looks at each receiver as the program reaches it. */
export async function sightingsInProgram({ run, files, entry }: Probing, uses: Use[]) {
  if (!uses.length) return new Map<Use, Sighting>();
  const byFile = groupBy(uses.entries(), ([, { file = entry }]) => file);
  const watched = [...byFile].map(([path, own]) => [path, instrumented(files[path]!, path, own)]);
  return sightingsFrom(run, { ...files, ...Object.fromEntries(watched) }, entry, uses);
}

/** Loads the modules in a program of their own, for code that did not get far enough to show them. */
export async function sightingsInModules({ run }: Probing, uses: Use[]) {
  if (!uses.length) return new Map<Use, Sighting>();
  const looks = uses.map((use, id) => {
    const { specifier, mode, members } = use.fromModule!;
    const loaded = `${mode === 'import' ? 'await import' : 'require'}(${JSON.stringify(specifier)})`;
    const first = JSON.stringify(members[0] ?? use.name);
    const module = mode === 'import' ? `holderOf(${loaded}, ${first})` : loaded;
    return `try { watch(${module}${members.map((member) => `[${JSON.stringify(member)}]`).join('')}, ${id}, ${nameOf(use)}); } catch {}`;
  });
  const program = `import { watch } from './${PROBE_FILE}';
// Whether Node sees a name in CommonJS is judged elsewhere. Here it is enough that the module has it.
const holderOf = (module, name) => (name in module || !(name in Object(module.default)) ? module : module.default);
${looks.join('\n')}
process.exit();`;
  return sightingsFrom(run, { [MODULES_ENTRY]: program }, MODULES_ENTRY, uses);
}
