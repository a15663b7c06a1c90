import { z } from 'zod';
import { Failure } from '../../core/failure.ts';
import { LIMITS } from '../../core/limits.ts';
import { clip, lastPart, takeWithin } from '../../core/text.ts';
import { symbolNotFound, type Description } from '../../symbols/description.ts';
import { importLine, localNameFor } from '../../symbols/import-line.ts';
import { pageOf, type Listing, type ListRequest } from '../../symbols/listing.ts';
import { search } from '../../symbols/search.ts';
import { closestNames } from '../../symbols/similarity.ts';
import {
  PROBE_FILE,
  realMember,
  runProbe,
  signatureOf,
  type RealMember,
  type RunInSandbox,
} from './probe.ts';

const ENTRY = '__inspect__.js';

async function inspectModule<T>(run: RunInSandbox, specifier: string, body: string, schema: z.ZodType<T>) {
  const program = `import { describeValue, membersOf, report } from './${PROBE_FILE}';
const module = await import(${JSON.stringify(specifier)});
${body}
process.exit();`;
  const { result, reports } = await runProbe(run, { [ENTRY]: program }, ENTRY, schema);
  if (reports.length) return reports[0]!;
  const why = result.unsupported.length
    ? `it needs ${result.unsupported.join(', ')}, which the sandbox lacks`
    : result.timedOut
      ? 'loading it took too long'
      : clip(result.error?.message ?? 'it ended the program', 300);
  throw new Failure(
    'MODULE_LOAD_FAILED',
    `"${specifier}" has no types, and could not be loaded to see what it has: ${why}.`,
  );
}

/** What loading a module gives: its exports, and as `default.member` what only the default import reaches. */
export async function realExports(run: RunInSandbox, specifier: string): Promise<RealMember[]> {
  const body = `const inside = Object(module.default) === module.default ? membersOf(module.default) : [];
report([...membersOf(module), ...inside.filter(({ name }) => !(name in module)).map((member) => ({ ...member, name: 'default.' + member.name }))]);`;
  return inspectModule(run, specifier, body, z.array(realMember));
}

export async function listUntyped(
  run: RunInSandbox,
  request: ListRequest,
  version: string,
): Promise<Listing> {
  const all = await realExports(run, request.module);
  return listingOfMembers(request.query ? search(all, request.query) : all, request, version);
}

export function listingOfMembers(members: RealMember[], request: ListRequest, version: string): Listing {
  const page = pageOf(members, request, (member, detailed) => ({
    name: member.name,
    kind: member.kind,
    ...(detailed &&
      member.parameters !== undefined && {
        signature: signatureOf({ ...member, name: lastPart(member.name) }),
      }),
  }));
  return { module: request.module, version, ...page, source: 'runtime' };
}

const described = z.object({
  path: z.array(z.string()),
  self: realMember.optional(),
  statics: z.array(realMember),
  instance: z.array(realMember),
});

export async function describeUntyped(
  run: RunInSandbox,
  specifier: string,
  symbol: string,
  version: string,
  maxChars = LIMITS.answerChars,
): Promise<Description> {
  const parts = symbol.replace(/\(\)/g, '').split(/[.#]/);
  const body = `let path = ${JSON.stringify(parts)};
if (!(path[0] in module)) path = ['default', ...path.slice(path[0].toLowerCase() === ${JSON.stringify(localNameFor(specifier).toLowerCase())} && !(path[0] in Object(module.default)) ? 1 : 0)];
let value = module, found = true;
for (const part of path) {
  const owner = [value, value?.prototype].find((each) => part in Object(each));
  if (!(found = Boolean(owner))) break;
  value = owner[part];
}
report({ path, self: found ? describeValue(path.at(-1), value) : undefined, statics: Object(value) === value ? membersOf(value) : [], instance: value?.prototype ? membersOf(value.prototype) : [] });`;
  const { path, self, statics, instance } = await inspectModule(run, specifier, body, described);
  if (!self)
    throw symbolNotFound(
      specifier,
      version,
      symbol,
      closestNames(
        parts.at(-1)!,
        [...statics, ...instance].map(({ name }) => name),
      ),
    );
  const members = [
    ...statics.map((member) => (instance.length ? 'static ' : '') + signatureOf(member)),
    ...instance.map(signatureOf),
  ];
  const shown = takeWithin(members, maxChars * 0.75);
  return {
    name: path.join('.'),
    kind: self.kind,
    module: specifier,
    version,
    import: importLine(specifier, path[0]!),
    signatures: [signatureOf(self.name === 'default' ? { ...self, name: localNameFor(specifier) } : self)],
    members: shown.length ? shown : undefined,
    source: 'runtime',
    more:
      shown.length < members.length
        ? `${members.length - shown.length} more members: pass a larger maxChars, or search with list_symbols.`
        : undefined,
  };
}
