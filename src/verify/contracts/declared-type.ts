import ts from 'typescript';
import { Failure } from '../../core/failure.ts';
import { analyse } from '../../symbols/analyse.ts';
import type { Environments } from '../../symbols/environment.ts';
import type { ProjectData } from '../../symbols/project.ts';
import { compareWithShape } from './compare.ts';
import { createShapes, type Shape } from './shape.ts';

/** Says that a name or a module cannot be found. Such a type becomes `any`, which every sample would fit. */
const UNRESOLVED = [2304, 2305, 2307, 2503, 2552, 2694, 2724, 7016];

/** What a schema takes in: the wire format, before any transform. Zod has `_input`, and others follow Standard Schema. */
const inputOf = (schema: string) =>
  `typeof ${schema} extends { _input: infer I } ? I : typeof ${schema} extends { '~standard': { types?: { input: infer I } | undefined } } ? I : never`;

/** A list is one sample if the type is an array, and many if it is not. */
function unitsOf(shape: Shape, samples: unknown[]) {
  const takesArray = shape.variants().map(({ is }) => is === 'array');
  if (!takesArray.includes(true)) return samples.flat();
  return !takesArray.includes(false) && !samples.some(Array.isArray) ? [samples] : samples;
}

export const createSampleComparer =
  (environments: Environments) => (project: ProjectData, path: string, type: string, samples: unknown[]) => {
    const code = project.files[path]!;
    const asked = (expression: string) => {
      const files = { ...project.files, [path]: `${code}\n;type __Contract = ${expression};` };
      const { service, source, checker } = analyse(environments, { ...project, files }, path, {
        purpose: 'lookup',
        asWritten: true,
      });
      const problem =
        service.getSyntacticDiagnostics(source.fileName)[0] ??
        service
          .getSemanticDiagnostics(source.fileName)
          .find(({ start = 0, code: id }) => start > code.length || UNRESOLVED.includes(id));
      const alias = source.statements.findLast(ts.isTypeAliasDeclaration);
      return { checker, problem, found: alias && checker.getTypeAtLocation(alias.name) };
    };

    let declared = asked(type);
    // 2749: the name is a value, so it may be a schema.
    const isSchema = declared.problem?.code === 2749;
    if (isSchema) declared = asked(inputOf(type));
    const { checker, problem, found } = declared;
    if (problem) {
      const why = ts.flattenDiagnosticMessageText(problem.messageText, ' ');
      if (problem.code === 2307) throw new Failure('NOT_INSTALLED', `${why} Install it first.`);
      throw new Failure('INVALID_INPUT', `The type "${type}" cannot be read from that code: ${why}`);
    }
    if (!found || found.flags & (ts.TypeFlags.Any | ts.TypeFlags.Unknown | ts.TypeFlags.Never))
      throw new Failure(
        'INVALID_INPUT',
        `"${type}" is not a type or a schema that says anything about data.`,
      );

    const shape = createShapes(checker)(found);
    const units = unitsOf(shape, samples);
    return {
      report: compareWithShape(shape, units),
      sampleCount: units.length,
      forSchema: isSchema ? units : undefined,
    };
  };
