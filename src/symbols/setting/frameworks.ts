// What Touchstone knows of test runners and of the libraries that compile JSX.

export interface TestRunner {
  title: string;
  /** The package, which must be installed for its globals to be checked. */
  name: string;
  /** What shows that a file is written for it. */
  sign: RegExp;
  /** The declarations of its globals. The first whose package is installed is taken. */
  globals: { from: string; text: string }[];
}

const types = (name: string) => `/// <reference types="${name}" />`;

const JEST_GLOBALS = `${'afterAll afterEach beforeAll beforeEach describe expect fdescribe fit it jest test xdescribe xit xtest'
  .split(' ')
  .map((name) => `declare const ${name}: typeof import('@jest/globals').${name};`)
  .join('\n')}
declare namespace jest { ${'Mock Mocked MockedClass MockedFunction MockedFn MockedObject MockInstance Spied SpiedFunction SpyInstance'
  .split(' ')
  .map((name) => `type ${name}<A = any, B = any, C = any> = any;`)
  .join(' ')} }`;

export const TEST_RUNNERS: TestRunner[] = [
  {
    title: 'Vitest',
    name: 'vitest',
    sign: /\bvi\.|['"]vitest['"]/,
    globals: [{ from: 'vitest', text: types('vitest/globals') }],
  },
  {
    title: 'Jest',
    name: 'jest',
    sign: /\bjest\.|['"]@jest\/globals['"]/,
    globals: [
      // Under its short name the compiler would find the package `jest`, which declares no globals.
      { from: '@types/jest', text: types('@types/jest') },
      { from: '@jest/globals', text: JEST_GLOBALS },
    ],
  },
  {
    title: 'Mocha',
    name: 'mocha',
    sign: /['"]mocha['"]/,
    globals: [{ from: '@types/mocha', text: types('mocha') }],
  },
  { title: 'Playwright', name: '@playwright/test', sign: /['"]@playwright\/test['"]/, globals: [] },
];

/** Matchers for the DOM, which projects load in a set-up file that a test does not show. */
export const DOM_MATCHERS = {
  name: '@testing-library/jest-dom',
  usedWith: /['"](@testing-library\/|@?vitest[-/]browser)|\bdocument\./,
  entries: ['', '/vitest', '/jest-globals'],
};

/** How packages of further matchers are named. */
export const MATCHER_PACKAGE = /(jest|vitest|chai)-|-(jest|vitest|chai)|expect|matchers/;

/** What Next.js, Cloudflare and Node add to the options of `fetch`, where the standard's types know nothing of it. */
export const FETCH_OPTIONS_OF_HOSTS = ['next', 'cf', 'duplex', 'dispatcher'];

/** A runner gives a mocked function members such as `mockReturnValue`. */
export const isOfMock = ({ testRunner }: { testRunner?: TestRunner }, member: string) =>
  testRunner !== undefined && /^mock([A-Z]|$)/.test(member);

export const isTestFile = (path: string) => /\.(test|spec)\.[cm]?[jt]sx?$/.test(path);

export const declaresTests = (code: string) => /^\s*(describe|it|test)(\.\w+)*\s*[(`]/m.test(code);

export const USUAL_JSX_SOURCE = 'react';

export interface UiFramework {
  /** Its packages. The first is the one that it goes by. */
  names: string[];
  /** An import or a call by which a program puts something in a page. */
  mounts: RegExp;
  /** Its JSX works only through a compiler of its own. */
  compilesJsx?: true;
  /** The packages that showing a component takes beside it, by name, as ranges that suit its `version`. */
  companions?(version: string): Record<string, string>;
}

const isSolid1 = (version: string) => parseInt(version) < 2;

/** Those that the sandbox can mount. Code that uses one, or a library for one, is built with a bundler. */
export const UI_FRAMEWORKS: UiFramework[] = [
  {
    names: [USUAL_JSX_SOURCE],
    mounts: /['"]react-dom(\/client)?['"]/,
    companions: (version) => ({ 'react-dom': `<=${version}` }),
  },
  { names: ['preact'], mounts: /\b(render|hydrate)\b[^;]*?from\s*['"]preact(\/compat)?['"]/ },
  { names: ['vue'], mounts: /\.mount\(/ },
  { names: ['svelte'], mounts: /\b(mount|hydrate)\(/ },
  { names: ['lit', 'lit-html', 'lit-element'], mounts: /\b(LitElement|render)\b/ },
  {
    names: ['solid-js', '@solidjs/web'],
    mounts: /['"](solid-js|@solidjs)\/web['"]/,
    compilesJsx: true,
    companions: (version): Record<string, string> =>
      isSolid1(version)
        ? { '@babel/core': '7', 'babel-preset-solid': `<=${version}` }
        : { '@babel/core': '7', '@solidjs/babel-plugin': '2', '@solidjs/web': `<=${version}` },
  },
];

export const uiFrameworkOf = (name = '') => UI_FRAMEWORKS.find(({ names }) => names.includes(name));

/** Libraries whose JSX works only through a compiler of their own, which the sandbox cannot run. */
export const OWN_JSX_COMPILER = ['@builder.io/qwik'];

/** Each framework, by the name that it goes by. */
export const UI_PACKAGES = [...UI_FRAMEWORKS.map(({ names }) => names[0]!), ...OWN_JSX_COMPILER];

export const isUiFramework = (name: string) =>
  Boolean(uiFrameworkOf(name)) || OWN_JSX_COMPILER.includes(name);

/** Vue's usual build cannot compile a template that is given as text or that stands in the page. */
export const swapsFor = (texts: string[]) =>
  texts.some((text) => /\btemplate\s*:|createApp\(\s*\{/.test(text))
    ? { vue: 'vue/dist/vue.esm-bundler.js' }
    : undefined;

/** A program that imports one of these renders to a string, on a server. */
export const SERVER_RENDERER = /[/-](server|static|ssr)\b|render-to-string/;

const namesOf = ({ names, companions }: UiFramework) => [
  ...names,
  ...['1', '2'].flatMap((version) => Object.keys(companions?.(version) ?? {})),
];

/** Whether it declares tests with a function that it neither imports nor defines. */
export function takesTestGlobals(code: string) {
  const called = [...code.matchAll(/^\s*(describe|it|test)(?:\.\w+)*\s*[(`]/gm)].map(([, name]) => name);
  const binding = '^[ \\t]*(import\\b[^;\'"(]*|(export |async )*(const|let|var|function)\\s+(\\{[^=;]*)?)';
  return [...new Set(called)].some((name) => !new RegExp(`${binding}\\b${name}\\b`, 'm').test(code));
}

/** The packages that a file may stand on without importing them. */
export const impliedPackages = (code: string) => [
  ...(/<\/|\/>/.test(code) ? UI_PACKAGES : []),
  ...(declaresTests(code) ? [...TEST_RUNNERS.map(({ name }) => name), '@types/jest', DOM_MATCHERS.name] : []),
];

/** The packages that a run may take beside one that the code stands on. */
export function packagesBeside(name: string) {
  const framework = uiFrameworkOf(name);
  return framework ? namesOf(framework) : [];
}
