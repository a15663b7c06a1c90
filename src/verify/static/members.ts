import ts from 'typescript';
import { namesNodeSees } from '../../symbols/module.ts';
import { printType } from '../../symbols/print.ts';
import { accessAt, type Access } from './access.ts';
import { importOf, sourceModuleOf } from './bindings.ts';
import { callOf } from './candidates.ts';
import {
  calleeName,
  isOutside,
  labelOf,
  packageDeclaring,
  partsOf,
  type Call,
  type Checked,
  type Draft,
} from './draft.ts';
import { changeImportForm } from './edits.ts';
import { pluginsAdding } from './elsewhere.ts';
import { exportsAt, packageOf } from './imports.ts';
import { replacementsForMember } from './member-candidates.ts';
import { excuseForMember } from './member-excuses.ts';

/** For `import * as x`, where the member is on the default export. */
function onDefaultExport(checked: Checked, { receiver, written }: Access): Draft['candidates'] {
  const binding = receiver && importOf(checked, receiver);
  const member =
    binding?.form === 'namespace' &&
    exportsAt(checked, binding.literal).find(({ name }) => name === `default.${written}`);
  return member
    ? () => [
        {
          name: 'default',
          symbol: member.symbol,
          score: 2,
          reason: 'form',
          changes: changeImportForm(checked, binding.local, 'default'),
        },
      ]
    : undefined;
}

function describeOwner(checked: Checked, { type, receiver }: Access) {
  const { checker, env } = checked;
  const binding = receiver && importOf(checked, receiver);
  const specifier = receiver && sourceModuleOf(checked, receiver);
  const declaring = packageDeclaring((type.aliasSymbol ?? type.getSymbol())?.declarations?.[0]);
  const lacking =
    (declaring && env.project.direct.includes(declaring) ? declaring : undefined) ??
    (specifier && packageOf(checked, specifier));
  if (binding && binding.form !== 'named')
    return { owner: labelOf(env, binding.specifier), lacking, isModule: true };
  const what = binding
    ? binding.local.text
    : env.relative(printType(checker, checker.getNonNullableType(type), 60));
  return {
    owner: lacking && (declaring || binding) ? `${what} in ${labelOf(env, lacking)}` : what,
    lacking: declaring || binding ? lacking : undefined,
    isModule: false,
  };
}

/** A field of the project's own types. What another of its files offers to be called is an API like any other. */
function isOfOwnData({ checker, source }: Checked, { type, value }: Access) {
  const known = checker.getApparentType(type.getNonNullableType());
  const declarations = partsOf(known)
    .flatMap((part) => [part.getSymbol(), ...part.getProperties()])
    .flatMap((symbol) => symbol?.declarations?.[0] ?? []);
  const isOffered = (value && callOf(value)) || (known.getSymbol()?.flags ?? 0) & ts.SymbolFlags.Module;
  return !declarations.some((each) => isOutside(each) || (isOffered && each.getSourceFile() !== source));
}

/** A finding for a member that the compiler could not find, or `undefined` if that is only strictness. */
export function missingMember(checked: Checked, access: Access): Draft | undefined {
  const { name, written } = access;
  const { owner, lacking, isModule } = describeOwner(checked, access);
  const viaDefault = onDefaultExport(checked, access);
  if (viaDefault)
    return {
      kind: 'default-vs-named',
      node: name,
      symbol: written,
      owner,
      detail: `has "${written}" on its default export, not on its namespace`,
      candidates: viaDefault,
      ...(namesNodeSees(checked.env, importOf(checked, access.receiver!)!.specifier) && {
        onlyInNode: `${owner} is CommonJS, and Node sees "${written}" only on its default import`,
      }),
    };
  const binding = access.receiver && importOf(checked, access.receiver);
  const inner =
    binding?.form === 'default' &&
    namesNodeSees(checked.env, binding.specifier) &&
    access.type.getProperty('default');
  // Compiled from an ES module: a bundler gives what it calls default, and Node the object that holds that.
  const isOnInner = inner && checked.checker.getTypeOfSymbol(inner).getProperty(written);
  const excuse = excuseForMember(checked, access);
  if (excuse)
    return excuse === 'strictness'
      ? undefined
      : {
          kind: excuse,
          node: name,
          symbol: written,
          owner,
          candidates: () => pluginsAdding(checked, access),
        };
  return {
    about: access.receiver,
    isOwnMatter: isOfOwnData(checked, access),
    ...(isOnInner && { onlyInNode: `${owner} is CommonJS, and Node has "${written}" under ".default"` }),
    kind: isModule ? 'unknown-export' : 'unknown-member',
    node: name,
    symbol: written,
    owner,
    lacking,
    candidates: (clues) => replacementsForMember(checked, access, clues),
  };
}

/** `value.name()`, where the API's `name` holds no function. */
export function calledProperty(checked: Checked, call: Call): Draft | undefined {
  const { checker } = checked;
  const access = ts.isCallExpression(call) && accessAt(checked, calleeName(call));
  const symbol = access && checker.getSymbolAtLocation(access.name);
  if (!access || !symbol || !isOutside(symbol.declarations?.[0])) return undefined;
  if (partsOf(checker.getTypeOfSymbol(symbol)).some((part) => part.getCallSignatures().length))
    return undefined;
  const read = { start: call.expression.end, end: call.end, text: '' };
  const asProperty = {
    name: symbol.name,
    symbol,
    score: call.arguments?.length ? 0.3 : 0.8,
    reason: 'usage' as const,
    changes: [read],
  };
  return {
    kind: 'not-a-method',
    about: access.receiver,
    node: access.name,
    symbol: access.written,
    ...describeOwner(checked, access),
    candidates: (clues) => [asProperty, ...replacementsForMember(checked, access, clues)],
  };
}
