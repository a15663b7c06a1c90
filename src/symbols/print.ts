import ts from 'typescript';
import { clip, oneLine } from '../core/text.ts';
import { resolveAlias } from './symbol-facts.ts';

const FORMAT =
  ts.TypeFormatFlags.UseAliasDefinedOutsideCurrentScope | ts.TypeFormatFlags.WriteArrowStyleSignature;

/** `import("/long/path").Name` is just `Name` to a reader. */
export const withoutImportPaths = (text: string) =>
  text
    .replace(/import\("[^"]*"(?:, \{ with: \{[^}]*\} \})?\)\./g, '')
    .replace(
      /import\("[^"]*\/node_modules\/(?:@types\/)?((?:@[^/"]+\/)?[^/"]+)[^"]*"(?:, \{ with: \{[^}]*\} \})?\)/g,
      'import("$1")',
    );

const tidy = (text: string, max: number) => clip(oneLine(withoutImportPaths(text)), max);

export const printType = (checker: ts.TypeChecker, type: ts.Type, max = 200) =>
  tidy(checker.typeToString(type, undefined, FORMAT), max);

export const printSignature = (checker: ts.TypeChecker, name: string, signature: ts.Signature, max = 300) =>
  tidy(
    name +
      checker.signatureToString(signature, undefined, ts.TypeFormatFlags.UseAliasDefinedOutsideCurrentScope),
    max,
  );

/** The ways to call a symbol, each with the words that come before its parentheses. */
export function signaturesOf(checker: ts.TypeChecker, symbol: ts.Symbol, name: string) {
  const target = resolveAlias(checker, symbol);
  if (!(target.flags & ts.SymbolFlags.Value)) return [];
  const type = checker.getNonNullableType(checker.getTypeOfSymbol(target));
  return [
    ...type.getCallSignatures().map((signature) => ({ signature, head: name })),
    ...type.getConstructSignatures().map((signature) => ({ signature, head: `new ${name}` })),
  ];
}

/** A symbol in one line: its first signature, its type, or what it stands for. */
export function printSymbol(checker: ts.TypeChecker, symbol: ts.Symbol, name = symbol.name, max = 200) {
  const all = signaturesOf(checker, symbol, name);
  const first =
    all.find(({ signature: { declaration } }) => !declaration || !ts.getJSDocDeprecatedTag(declaration)) ??
    all[0];
  if (first) return printSignature(checker, first.head, first.signature, max);

  const target = resolveAlias(checker, symbol);
  if (target.flags & ts.SymbolFlags.Enum) return `enum ${name}`;
  if (target.flags & (ts.SymbolFlags.Value & ~ts.SymbolFlags.ValueModule)) {
    const optional = target.flags & ts.SymbolFlags.Optional;
    const type = printType(checker, checker.getTypeOfSymbol(target), max);
    return clip(optional ? `${name}?: ${type.replace(/ \| undefined$/, '')}` : `${name}: ${type}`, max);
  }
  const alias = target.declarations?.find(ts.isTypeAliasDeclaration);
  if (alias) return tidy(`type ${name} = ${alias.type.getText().replace(/\/\*[\s\S]*?\*\//g, '')}`, max);
  return `${target.flags & ts.SymbolFlags.Interface ? 'interface' : 'namespace'} ${name}`;
}
