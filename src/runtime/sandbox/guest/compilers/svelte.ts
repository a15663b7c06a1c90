import { addingStyles, lacking, loadTool, refusal, withoutTypes, type CompiledFile } from './tools.ts';

type Compile = (
  source: string,
  options: object,
) => {
  js: { code: string; map?: { mappings: string } };
  css?: { code: string | null } | null;
};

const TYPED_SCRIPT = /(<script\b[^>]*\blang=["']?(?:ts|typescript)\b[^>]*>)([^]*?)(?=<\/script>)/g;
const PREPROCESSED_STYLE = /<style\b[^>]*\blang=["']?(?!css)\w[^]*?<\/style>/g;

export function compileSvelte(path: string, written: string): CompiledFile {
  const { VERSION, compile, compileModule } = loadTool<{
    VERSION: string;
    compile: Compile;
    compileModule?: Compile;
  }>('svelte/compiler');
  const readsTypes = parseInt(VERSION) >= 5;
  const isModule = path.endsWith('.js');
  if (isModule && !compileModule) return { code: written };

  const isServer = typeof document === 'undefined';
  const generate = readsTypes ? (isServer ? 'server' : 'client') : isServer ? 'ssr' : 'dom';
  const options = { filename: path, dev: true, generate };
  // The markup may use an import that the script does not.
  const source = (
    readsTypes
      ? written
      : written.replace(TYPED_SCRIPT, (_all, tag: string, script: string) => tag + withoutTypes(script, true))
  )
    // Sass and the like need a preprocessor, and no verdict rests on a style.
    .replace(PREPROCESSED_STYLE, (style) => style.replace(/[^\n]/g, ''));
  try {
    const { js, css } = isModule
      ? compileModule!(written, options)
      : compile(source, { ...options, css: parseInt(VERSION) > 3 ? 'external' : false });
    // A module was compiled once before, from TypeScript, and has a map of its own.
    return {
      code: `${js.code}\n${css?.code ? addingStyles(css.code) : ''}`,
      mappings: isModule ? undefined : js.map?.mappings,
    };
  } catch (error) {
    const {
      code = '',
      message,
      start,
    } = error as { code?: string; message: string; start?: { line: number; column: number } };
    // A project may turn these on in a configuration that the code does not show.
    if (/^(typescript_invalid_feature|experimental_)/.test(code))
      throw lacking(`a Svelte configuration (${code})`);
    throw refusal(path, message, start && { line: start.line, column: start.column + 1 });
  }
}
