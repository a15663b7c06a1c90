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
      { from: '@types/jest', text: types('jest') },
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

/** Libraries whose JSX works only through a compiler of their own. */
export const OWN_JSX_COMPILER = ['solid-js', '@builder.io/qwik'];

export const USUAL_JSX_SOURCE = 'react';

/** Code that uses one of these, or a library for one, is built with a bundler. */
export const UI_FRAMEWORKS = [USUAL_JSX_SOURCE, 'preact', 'vue', 'svelte', ...OWN_JSX_COMPILER];

/** The packages that a file may stand on without importing them. */
export const impliedPackages = (code: string) => [
  ...(/<\/|\/>/.test(code) ? UI_FRAMEWORKS : []),
  ...(declaresTests(code) ? [...TEST_RUNNERS.map(({ name }) => name), '@types/jest', DOM_MATCHERS.name] : []),
];
