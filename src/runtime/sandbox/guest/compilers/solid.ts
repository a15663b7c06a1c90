import { loadTool, refusal, type CompiledFile } from './tools.ts';

interface Babel {
  transformSync(code: string, options: object): { code: string };
}

export function compileSolid(path: string, source: string): CompiledFile {
  const babel = loadTool<Babel>('@babel/core');
  const isFirstVersion = parseInt(loadTool<{ version: string }>('solid-js/package.json').version) < 2;
  const options = { generate: 'dom', dev: true };
  const compiler = isFirstVersion
    ? { presets: [[loadTool('babel-preset-solid'), options]] }
    : { plugins: [[loadTool('@solidjs/babel-plugin'), options]] };
  const withoutConfigs = { babelrc: false, configFile: false, browserslistConfigFile: false };
  try {
    return babel.transformSync(source, { filename: path, retainLines: true, ...withoutConfigs, ...compiler });
  } catch (error) {
    throw refusal(path, (error as Error).message.replace(`${path}: `, ''));
  }
}
