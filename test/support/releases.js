// Made-up packages, each built to show one thing.

const typed = (name, version, types, code, more = {}) => ({
  name,
  version,
  type: 'module',
  exports: { '.': './index.js', './extras': './extras.js' },
  files: {
    'index.d.ts': types,
    'index.js': code,
    'extras.d.ts': 'export function descale(): string;',
    'extras.js': 'export const descale = () => "clean";',
  },
  ...more,
});

const KETTLE_TYPES = `
export interface BoilOptions { /** In degrees. */ temperature?: number; whistle?: boolean }
/** Heats water until it is ready. */
export function boil(litres: number, options?: BoilOptions): string;
/** Pours **gently**. <img src=x id=injected> [More](javascript:alert(1)) */
export function pour(source: string, target: string): string;
export class Kettle { readonly isEmpty: boolean; empty(): void; fill(litres: number): this }
`;
const KETTLE_CODE = `
export const boil = (litres, { temperature = 100, quietly } = {}) => litres + 'l at ' + temperature + (quietly ? ' shh' : '');
export const pour = (source, target) => source + '>' + target;
export class Kettle { isEmpty = true; empty() {} fill() { return this; } }
`;
const HEAT = [
  '/** @deprecated Use `boil` instead. */\nexport function heat(litres: number): string;',
  'export const heat = boil;',
];
const STEEP = [
  'export function steep(minutes: number): string;',
  'export const steep = (minutes) => minutes + " min";',
];

const kettle = (version, ...extras) =>
  typed(
    'kettle',
    version,
    KETTLE_TYPES + extras.map(([types]) => types).join('\n'),
    KETTLE_CODE + extras.map(([, code]) => code).join('\n'),
  );

const typesOf = (name, version, text) => ({ name: `@types/${name}`, version, files: { 'index.d.ts': text } });

export const RELEASES = [
  kettle('1.0.0', HEAT),
  kettle('1.4.0', HEAT),
  kettle('2.0.0'),
  kettle('2.1.0'),
  kettle('2.2.0', STEEP),
  kettle('2.3.0', STEEP),
  kettle('3.0.0', STEEP),
  {
    name: 'ladle',
    version: '1.0.0',
    files: { 'index.js': 'module.exports = { scoopSoup: () => "soup", stir() {} };' },
  },
  { name: 'sieve', version: '2.1.0', files: { 'index.js': 'exports.sift = () => "fine";' } },
  typesOf('sieve', '2.1.4', 'export function sift(): string;\nexport function rinse(): void;'),
  typesOf('sieve', '2.5.0', 'export function sift(): string;'),
  {
    name: 'grinder',
    version: '1.0.0',
    scripts: { install: 'node-gyp rebuild' },
    files: {
      'index.js': 'module.exports = require("./build/grinder.node");',
      'binding.gyp': '{}',
      'build/grinder.node': '\0',
    },
  },
  {
    name: 'tongs',
    version: '1.0.0',
    exports: { types: './index.d.ts', import: './index.mjs', require: './index.js' },
    files: {
      'index.d.ts': 'export default function tongs(): { grip(): string };',
      'index.mjs': 'export default () => ({ grip: () => "held" });',
      'index.js': 'module.exports = () => ({ grip: () => "held" });',
    },
  },
  { name: 'colander', version: '1.0.0', deprecated: 'Use a sieve.', files: { 'index.js': '' } },
  { name: 'cracked', version: '1.0.0', bytes: Buffer.from('this is no gzip') },
  {
    name: 'apron',
    version: '1.0.0',
    type: 'module',
    exports: { '.': { types: './types/index.d.mts', default: './index.js' }, './ties/*': './ties/*.js' },
    imports: { '#cloth': './types/cloth.js' },
    dependencies: { kettle: '^2' },
    files: {
      'types/index.d.mts':
        'export * from "#cloth"; export { boil } from "kettle"; export interface Size { inches: number }',
      'types/cloth.d.ts': 'export const colour: string;',
      'index.js': 'export const colour = "blue"; export { boil } from "kettle";',
      'ties/bow.d.ts': 'export function tie(): void;',
      'ties/bow.js': 'export function tie() {}',
    },
  },
  {
    name: 'whisk',
    version: '1.0.0',
    typesVersions: { '*': { '*': ['typings/*'] } },
    files: {
      'typings/index.d.ts':
        'declare function whisk(): string;\ndeclare namespace whisk { function fold(): string; interface Speed {} }\nexport = whisk;',
      'index.js': 'module.exports = Object.assign(() => "whisked", { fold: () => "folded" });',
    },
  },
];
