import { z } from 'zod';
import { normalizedName } from '../../environment.ts';
import { notFromIndex, requirementAt, withMarker, type PythonProjectNeeds } from './found.ts';
import { poetrySchema, requirementsOfPoetry } from './poetry.ts';

const lines = z.array(z.string());
const source = z.looseObject({});

export const pyprojectSchema = z.object({
  project: z
    .object({
      name: z.string().optional(),
      dynamic: lines.optional(),
      dependencies: lines.optional(),
      'optional-dependencies': z.record(z.string(), lines).optional(),
    })
    .optional(),
  'dependency-groups': z
    .record(z.string(), z.array(z.union([z.string(), z.object({ 'include-group': z.string() })])))
    .optional(),
  tool: z
    .object({
      poetry: poetrySchema.optional(),
      uv: z
        .object({
          'dev-dependencies': lines.optional(),
          'default-groups': z.union([lines, z.literal('all')]).optional(),
          sources: z.record(z.string(), z.union([z.array(source), source])).optional(),
        })
        .optional(),
    })
    .optional(),
});
type Pyproject = z.infer<typeof pyprojectSchema>;

const byNormalizedName = <T>(table: Record<string, T> = {}) =>
  new Map(Object.entries(table).map(([name, value]) => [normalizedName(name), value]));

/** Adds what `uv sync` or `poetry install` would take: the dependencies and the default groups. */
export function readPyproject(
  path: string,
  { project, tool, ...rest }: Pyproject,
  found: PythonProjectNeeds,
) {
  const groups = byNormalizedName(rest['dependency-groups']);
  const extras = byNormalizedName(project?.['optional-dependencies']);
  const sources = byNormalizedName(tool?.uv?.sources);
  const own = normalizedName(project?.name ?? tool?.poetry?.name ?? '');

  /** Each group or extra is taken once, which also ends a cycle. */
  function take<T>(from: Map<string, T[]>, name: string) {
    const entries = from.get(normalizedName(name)) ?? [];
    from.delete(normalizedName(name));
    return entries;
  }

  function add(entry: string | { 'include-group': string }) {
    if (typeof entry !== 'string') return take(groups, entry['include-group']).forEach(add);
    const requirement = requirementAt(path, entry, found.warnings);
    if (!requirement) return;
    const { name } = requirement;
    if (name === own) requirement.extras.flatMap((extra) => take(extras, extra)).forEach(add);
    else if ([sources.get(name) ?? []].flat().some((each) => !('index' in each)))
      found.warnings.push(notFromIndex(path, name));
    else found.requirements.push(withMarker(requirement));
  }

  const defaults = tool?.uv?.['default-groups'] ?? ['dev'];
  project?.dependencies?.forEach(add);
  if (tool?.poetry) requirementsOfPoetry(tool.poetry).forEach(add);
  tool?.uv?.['dev-dependencies']?.forEach(add);
  for (const group of defaults === 'all' ? [...groups.keys()] : defaults) add({ 'include-group': group });
  if (project?.dynamic?.includes('dependencies') && !tool?.poetry?.dependencies)
    found.warnings.push(
      `${path}: its dependencies are dynamic, and no build is run to learn them. They are taken from a requirements.txt beside it.`,
    );
  const left = [...extras.keys(), ...groups.keys()];
  if (left.length)
    found.warnings.push(
      `${path}: left out the optional ${left.length > 1 ? 'sets' : 'set'} of packages ${left.join(', ')}.`,
    );
}
