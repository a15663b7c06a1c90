import { dirname, join, relative } from 'pathe';
import { readText } from '../../../../packages/file-view.ts';
import { packageFolderFrom } from '../../../../packages/node/resolve.ts';
import { localFileOf } from '../../../../symbols/setting/specifiers.ts';
import { WORKSPACE_FOLDER } from '../../job.ts';
import { files } from '../disk.ts';
import { host } from '../host.ts';
import { resolver } from '../modules/resolve.ts';
import { addingStyles, lacking, loadTool, refusal, withoutTypes, type CompiledFile } from './tools.ts';

interface Block {
  content: string;
  lang?: string;
  src?: string;
  scoped?: boolean;
  module?: string | true;
}

interface Descriptor {
  script: Block | null;
  scriptSetup: Block | null;
  template: Block | null;
  styles: Block[];
}

type Problem = Error & { loc?: { start?: { line: number; column: number }; line?: number } };

/** The part of `vue/compiler-sfc` that Vue 3.2 and later have. */
interface Compiler {
  parse(source: string, options: object): { descriptor: Descriptor; errors: Problem[] };
  compileScript(
    descriptor: Descriptor,
    options: object,
  ): { content: string; bindings?: object; map?: { mappings: string } };
  compileTemplate(options: object): { code: string; errors: Problem[] };
  compileStyle(options: object): { code: string };
  registerTS?(load: () => object): void;
  rewriteDefault(code: string, name: string, plugins: string[]): string;
}

const SELF = '__sfc__';
/** The compiler follows imported types, to learn a component's props. */
const fs = {
  fileExists: (path: string) => files.kind(path) === 'file',
  readFile: (path: string) => readText(files, path),
};

/** Vue asks TypeScript only where an import leads, for which the sandbox has answers of its own. */
const typeResolver = {
  findConfigFile() {},
  resolveModuleName(specifier: string, from: string) {
    const has = (path: string) => fs.fileExists(`${WORKSPACE_FOLDER}/${path}`);
    const local = localFileOf(has, relative(WORKSPACE_FOLDER, from), specifier, host.job.harness!.aliases);
    const folder = packageFolderFrom(files, dirname(from), specifier);
    const types = folder && join(folder, resolver.manifestIn(folder)?.types ?? 'index.d.ts');
    const resolvedFileName = local ? `${WORKSPACE_FOLDER}/${local.path}` : types;
    return {
      resolvedModule: resolvedFileName && fs.fileExists(resolvedFileName) ? { resolvedFileName } : undefined,
    };
  },
};

let compiledSoFar = 0;

function stylesOf(compiler: Compiler, { styles }: Descriptor, filename: string, id: string) {
  return styles.flatMap(({ content: source, scoped, module, src }) => {
    if (src) return `import ${JSON.stringify(src)};`;
    const adding = addingStyles(compiler.compileStyle({ source, filename, id, scoped }).code);
    if (!module) return adding;
    const classes =
      "new Proxy({}, { get: (_classes, name) => (typeof name === 'string' && !name.startsWith('__') ? name : undefined) })";
    return [
      adding,
      `(${SELF}.__cssModules ??= {})[${JSON.stringify(module === true ? '$style' : module)}] = ${classes};`,
    ];
  });
}

function compileWith(compiler: Compiler, filename: string, source: string): CompiledFile {
  const { descriptor, errors } = compiler.parse(source, { filename });
  if (errors[0]) throw errors[0];
  const { script, scriptSetup, template, styles } = descriptor;
  const { lang = 'js', src } = scriptSetup ?? script ?? {};
  if (src || template?.src || !/^[jt]s$/.test(lang) || (template?.lang ?? 'html') !== 'html')
    throw lacking('a build step for a Vue block in another file or language');

  const id = `data-v-${++compiledSoFar}`;
  const scoped = styles.some((style) => style.scoped);
  const plugins = lang === 'ts' ? ['typescript'] : [];
  // An image that was not pasted must not be imported.
  const templateOptions = { id, scoped, transformAssetUrls: false };
  const compiled =
    (script || scriptSetup) &&
    compiler.compileScript(descriptor, { id, fs, inlineTemplate: true, templateOptions });
  const parts = [compiled ? compiler.rewriteDefault(compiled.content, SELF, plugins) : `const ${SELF} = {};`];
  if (template && !scriptSetup) {
    const compilerOptions = { bindingMetadata: compiled?.bindings, expressionPlugins: plugins };
    const render = compiler.compileTemplate({
      ...templateOptions,
      source: template.content,
      filename,
      compilerOptions,
    });
    if (render.errors[0]) throw render.errors[0];
    parts.push(render.code.replace('export function render', `${SELF}.render = function render`), ';');
  }
  const code = parts.join('\n');
  const rest = [
    ...stylesOf(compiler, descriptor, filename, id),
    scoped ? `${SELF}.__scopeId = '${id}';` : '',
    `export default ${SELF};`,
  ];
  return {
    code: [lang === 'ts' ? withoutTypes(code) : code, ...rest].join('\n'),
    mappings: compiled?.map?.mappings,
  };
}

export function compileVue(path: string, source: string) {
  const compiler = loadTool<Compiler>('vue/compiler-sfc');
  if (parseInt(loadTool<{ version: string }>('vue/package.json').version) < 3)
    throw lacking('the compiler of Vue 2');
  compiler.registerTS?.(() => typeResolver);
  try {
    return compileWith(compiler, path, source);
  } catch (error) {
    const { message, loc, name } = error as Problem;
    if (/Failed to (resolve|load)|[Uu]nresolvable type|TypeScript is required|\bts\b.* is not/i.test(message))
      throw lacking('the TypeScript compiler, for the types of props that come from another module');
    if (name !== 'SyntaxError' && !message.startsWith('['))
      throw lacking(`a compiler that can read this component (${message})`);
    throw refusal(path, message, loc?.start);
  }
}
