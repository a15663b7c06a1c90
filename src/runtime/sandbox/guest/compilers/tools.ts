import { transform } from 'sucrase';
import { OUR_IMPORTER } from '../bundler/resolve.ts';
import { noteGap } from '../gaps.ts';
import { Module } from '../modules/commonjs.ts';
import { fileUrl } from '../modules/resolve.ts';

export interface CompiledFile {
  code: string;
  /** Of a source map. Left out, the lines are those of the source. */
  mappings?: string;
}

/** For what is ours to supply, so that its absence is never the code's fault. */
export function lacking(tool: string) {
  noteGap(tool, 'tool');
  return new Error(`Touchstone cannot run this without ${tool}.`);
}

/** A compiler that is installed, as Node loads it. */
export function loadTool<T>(specifier: string) {
  try {
    return Module.createRequire(OUR_IMPORTER)(specifier) as T;
  } catch {
    throw lacking(`the compiler ${specifier}`);
  }
}

/** Every line keeps its number. */
export const withoutTypes = (code: string, keepUnusedImports = false) =>
  transform(code, { transforms: ['typescript'], disableESTransforms: true, keepUnusedImports }).code;

/** A compiler's refusal of the file, in the form in which Node refuses one. */
export function refusal(path: string, message: string, at?: { line: number; column: number }) {
  const error = new SyntaxError(message.split('\n')[0]);
  error.stack = `SyntaxError: ${error.message}\n    at ${fileUrl(path)}:${at?.line ?? 1}:${at?.column ?? 1}`;
  return error;
}

/** A statement that adds a style sheet to the page, if there is one. */
export const addingStyles = (css: string) =>
  `globalThis.document?.head.append(Object.assign(document.createElement('style'), { textContent: ${JSON.stringify(css)} }));`;
