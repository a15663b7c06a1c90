// Made-up packages that depend on their setting: a bundler, a key, a plugin or a generator.

const release = (name, files, more = {}) => ({ name, version: '1.0.0', files, ...more });

export const SETTING_RELEASES = [
  // CommonJS with no `exports`, so Node's `import` needs the ending of a subpath.
  release('stove', {
    'index.js': 'exports.light = () => "lit";',
    'index.d.ts': 'export function light(): string;',
    'hob.js':
      'Object.defineProperty(exports, "__esModule", { value: true });\nexports.default = () => "hob";\nexports.rings = 4;',
    'hob.d.ts': 'export default function hob(): string;\nexport const rings: number;',
    'fonts.js': '',
    'fonts.d.ts': 'export function Serif(): string;',
    'enamel.css': 'body {}',
  }),
  // Its types describe a default export, and its JavaScript is the function itself.
  release('till', {
    'index.js': 'module.exports = require("./till.js");',
    'till.js': 'module.exports = function Till() { return { receipts: { print: () => "printed" } }; };',
    'index.d.ts': `export interface PrintOptions { copies?: number; paper?: string }
export default class Till { constructor(key?: string); receipts: { print(options?: PrintOptions): string } }`,
  }),
  release('percolator', {
    'index.js': `exports.connect = () => { if (!process.env.PERCOLATOR_TOKEN) throw new Error("Who goes there?"); return "brewing"; };
exports.brew = (options) => options.beans + options.grind + options.water;
exports.roast = (options) => options.beans + options.onDone + options.heat + options.minutes;
exports.drip = function () { throw new Error("drip was removed. Use brew instead."); };
exports.serve = () => {};
exports.pour = () => {};
exports.route = () => {};
exports.use = (plugin) => plugin(exports);`,
    'index.d.ts': `export function connect(): string;
export function brew(options: { beans?: string; grind?: string; water?: number }): string;
export function roast(options: {
  beans?: string;
  onDone?: () => void;
  heat?: number;
  minutes?: number;
}): string;
export function pour(...args: [cup: string, options?: { milk?: boolean }] | [size: number]): void;
export interface Routes {}
export function route<Path extends keyof Routes>(path?: Path): void;
export function use(plugin: unknown): void;
export interface Request { headers: object; method: string; url: string; socket: object; params: object }
export function serve(handler: (request: Request) => void): void;`,
    'froth.js': 'module.exports = (percolator) => { percolator.froth = () => "foam"; };',
    'froth.d.ts': `declare const plugin: unknown;
export = plugin;
declare module 'percolator' { function froth(): string; }`,
  }),
  release('pantry', {
    'index.js': 'module.exports = require(".pantry/client");',
    'index.d.ts': 'export * from ".pantry/client";',
  }),
  release(
    'mould',
    {
      'index.js': 'export const Cake = () => null, Tray = Cake;',
      'index.d.ts': `export function Cake(props: { tiers?: number; icing?: 'white' | 'pink' }): null;
export function Tray(props: { as?: string; size?: number }): null;`,
      'jsx-runtime.js': 'export const jsx = (tag, props) => ({ tag, props }), jsxs = jsx, Fragment = "";',
      'jsx-runtime.d.ts':
        'export namespace JSX { type Element = object | null; interface IntrinsicElements { p: { id?: string } } }',
    },
    { type: 'module', exports: { '.': './index.js', './jsx-runtime': './jsx-runtime.js' } },
  ),
  release('saucer', { 'index.js': '', 'index.d.ts': 'export {};' }, { peerDependencies: { sieve: '^2' } }),
];
