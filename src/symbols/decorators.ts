import ts from 'typescript';
import type { Analysis } from './environment.ts';
import { nodesIn } from './positions.ts';

/** What the compiler says of a decorator that was written for `experimentalDecorators`. */
const MISFITS = [1206, 1238, 1239, 1240, 1241, 1270, 1271];

export const isDecoratorMisfit = ({ code }: ts.Diagnostic) => MISFITS.includes(code);

export const hasDecorators = (source: ts.SourceFile) => [...nodesIn(source)].some(ts.isDecorator);

/** Pasted code comes without its tsconfig.json, so the decorators' own types tell which kind they are. */
export const needsLegacyDecorators = ({ service, source }: Analysis) =>
  service.getSemanticDiagnostics(source.fileName).some(isDecoratorMisfit);

/** What the packages that use them tell their users to set. */
export const LEGACY_DECORATORS: ts.CompilerOptions = {
  experimentalDecorators: true,
  emitDecoratorMetadata: true,
  useDefineForClassFields: false,
};
