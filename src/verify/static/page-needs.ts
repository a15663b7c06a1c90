import ts from 'typescript';
import { splitSpecifier } from '../../packages/names.ts';
import { specifiersIn } from '../../pasted/imports.ts';
import { isUiFramework } from '../../symbols/setting/frameworks.ts';
import { pageUseOf } from '../../symbols/setting/page.ts';
import { resolveAlias } from '../../symbols/symbol-facts.ts';
import type { Checked } from './draft.ts';
import { isAny } from './type-behind.ts';

/** What a file may need from round it in order to render. */
export interface PageNeeds {
  renders: boolean;
  /** Those of the component to be mounted that have no default. */
  requiredProps: string[];
  /** It has props of which no type says whether they may be left out. */
  hasUntypedProps: boolean;
  readsContext: boolean;
  /** An imported package that comes with its own server or build, as Next.js does. */
  host?: string;
}

/** Where Vue, Svelte 4 and React keep the type of the props of a class. */
const PROPS_OF_INSTANCE = ['$props', '$$prop_def', 'props'];

function propsTypeOf({ checker, rendition }: Checked, component: ts.Type) {
  const instance = component.getConstructSignatures()[0]?.getReturnType();
  const held = instance && PROPS_OF_INSTANCE.map((name) => instance.getProperty(name)).find(Boolean);
  // A Svelte 5 component is called with its internals first.
  const props =
    held ?? component.getCallSignatures()[0]?.parameters[rendition.path.endsWith('.svelte') ? 1 : 0];
  return props && checker.getTypeOfSymbol(props);
}

function propsOfExport(checked: Checked, exportName: string) {
  const { checker, source, rendition } = checked;
  const exported = checker.getSymbolAtLocation(source)?.exports?.get(ts.escapeLeadingUnderscores(exportName));
  const component = exported && checker.getTypeOfSymbol(resolveAlias(checker, exported));
  const type = component && propsTypeOf(checked, component);
  if (!type) return { requiredProps: [], hasUntypedProps: false };
  const defaults = component.getProperty('defaultProps');
  const hasDefault = (name: string) => defaults && checker.getTypeOfSymbol(defaults).getProperty(name);
  const declared = checker.getPropertiesOfType(type);
  const read = [...rendition.written.matchAll(/\bprops\.(\w+)\b(?!\s*(\?|\|\||&&))/g)].map(
    ([, name]) => name!,
  );
  const required = declared.length
    ? declared.filter(({ flags }) => !(flags & ts.SymbolFlags.Optional)).map(({ name }) => name)
    : read;
  const isUntyped = (prop: ts.Symbol) =>
    isAny(checker.getTypeOfSymbol(prop)) && rendition.written.includes(prop.name);
  return {
    requiredProps: [...new Set(required)].filter((name) => !hasDefault(name)),
    hasUntypedProps: isAny(type) || declared.some(isUntyped),
  };
}

export function pageNeedsOf(checked: Checked): PageNeeds {
  const { env, project, rendition, target } = checked;
  const use = pageUseOf(env, project.files, rendition.path, target);
  const isHost = (name: string) =>
    env.installed(name) &&
    env.resolver.manifestIn(env.folderOf(name))?.hasCommand &&
    env.peersOf(name).some(isUiFramework);
  return {
    renders: use?.renders ?? false,
    ...(use?.mount ? propsOfExport(checked, use.mount.name) : { requiredProps: [], hasUntypedProps: false }),
    readsContext:
      /\b(use|useContext|useOutletContext|inject|getContext|consume)\s*(<.*>)?\((?!['"](2d|webgl))|\bcontextType\b/.test(
        rendition.written.replaceAll('.use(', ''),
      ),
    host: specifiersIn(rendition.written)
      .map((specifier) => splitSpecifier(specifier).name)
      .find(isHost),
  };
}
