import { createVueLanguagePlugin, getDefaultCompilerOptions, type VirtualCode } from '@vue/language-core';
import propsFallback from '@vue/language-core/types/props-fallback.d.ts?raw';
import templateHelpers from '@vue/language-core/types/template-helpers.d.ts?raw';
import olderShims from '@vue/language-core/types/vue-3.4-shims.d.ts?raw';
import ts from 'typescript';
import type { RenderComponent } from './components.ts';
import { Rendition } from './rendition.ts';

/** The part of the plugin that only @volar/typescript declares. */
interface WithTypeScript {
  typescript: { getServiceScript(root: VirtualCode): { code: VirtualCode; scriptKind: ts.ScriptKind } };
}

const TYPES = '/__vue__';

export const render: RenderComponent = (path, text, version = '3.5') => {
  const target = parseFloat(version);
  const plugin = createVueLanguagePlugin<string>(
    ts,
    {},
    getDefaultCompilerOptions(target, 'vue', false, TYPES),
    (id) => id,
  );
  const root = plugin.createVirtualCode!(`/${path}`, 'vue', ts.ScriptSnapshot.fromString(text), {
    getAssociatedScript: () => undefined,
  })!;
  const { code, scriptKind } = (plugin as unknown as WithTypeScript).typescript.getServiceScript(root);
  const segments = code.mappings
    .filter(({ data }) => data.verification)
    .flatMap(({ sourceOffsets, generatedOffsets, lengths }) =>
      lengths.map((length, at) => ({ written: sourceOffsets[at]!, rendered: generatedOffsets[at]!, length })),
    );
  return Object.assign(
    new Rendition(path, text, scriptKind, code.snapshot.getText(0, code.snapshot.getLength()), [segments]),
    {
      helpers: {
        '__vue__/template-helpers.d.ts': templateHelpers,
        '__vue__/props-fallback.d.ts': propsFallback,
        ...(target < 3.5 && { '__vue__/vue-3.4-shims.d.ts': olderShims }),
      },
    },
  );
};
