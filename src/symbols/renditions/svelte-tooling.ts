import { decodedMappings, TraceMap } from '@jridgewell/trace-mapping';
import { svelte2tsx } from 'svelte2tsx';
import elements from 'svelte2tsx/svelte-jsx-v4.d.ts?raw';
import shims from 'svelte2tsx/svelte-shims-v4.d.ts?raw';
import ts from 'typescript';
import { messageOf } from '../../core/failure.ts';
import type { RenderComponent } from './components.ts';
import { Rendition, type Segment } from './rendition.ts';

const lineStarts = (text: string) => [0, ...[...text.matchAll(/\n/g)].map(({ index }) => index + 1)];

/** The map has an entry for each character that was kept. Neighbours are joined. */
function segmentsOf(text: string, code: string, mappings: string) {
  const [writtenLines, renderedLines] = [lineStarts(text), lineStarts(code)];
  const segments: Segment[] = [];
  const lines = decodedMappings(new TraceMap({ version: 3, names: [], sources: [''], mappings }));
  for (const [line, entries] of lines.entries())
    for (const [column, , writtenLine = -1, writtenColumn = 0] of entries) {
      const [rendered, written] = [renderedLines[line]! + column, writtenLines[writtenLine]! + writtenColumn];
      const last = segments.at(-1);
      if (code[rendered] !== text[written]) continue;
      if (last && last.rendered + last.length === rendered && last.written + last.length === written)
        last.length++;
      else segments.push({ written, rendered, length: 1 });
    }
  return segments;
}

export const render: RenderComponent = (path, text, version) => {
  const isTsFile = /<script\b[^>]*\blang=["']?(ts|typescript)\b/.test(text);
  const kind = isTsFile ? ts.ScriptKind.TS : ts.ScriptKind.JS;
  try {
    const { code, map } = svelte2tsx(text, {
      filename: path,
      isTsFile,
      mode: 'ts',
      emitJsDoc: true,
      version,
    });
    return Object.assign(new Rendition(path, text, kind, code, [segmentsOf(text, code, map.mappings)]), {
      helpers: { '__svelte__/shims.d.ts': shims, '__svelte__/elements.d.ts': elements },
    });
  } catch (error) {
    const { start } = error as { start?: { line: number; column: number } };
    const offset = start ? lineStarts(text)[start.line - 1]! + start.column : 0;
    const problem = { message: messageOf(error).split('\n')[0]!, offset };
    return Object.assign(new Rendition(path, text, kind, 'export default 0 as any', [[]]), { problem });
  }
};
