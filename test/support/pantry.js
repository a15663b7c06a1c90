const FENCE = '```';

/** A made-up package whose words are spread over its types, its scripts, its README and a subpath. */
export const PANTRY = {
  name: 'pantry',
  version: '1.0.0',
  type: 'module',
  exports: { '.': './index.js', './cold': './cold.js' },
  files: {
    'index.js': `/** Turns cabbage sour in brine. */
export function ferment() {}
export function portion() {}
export function weigh() {}
export function parse() {}
export function stock() {}
export class Shelf {}`,
    'index.d.ts': `export function ferment(jar: string): void;
/** Divides a dish into equal servings. */
export function portion(dish: string): string[];
export function weigh(item: string): number;
export function parse(label: string): string;
export class Shelf {
  /** Throws away whatever is past its date. */
  purge(): void;
}
export type Supply = { label: string } & (
  | {
      kind: 'fresh';
      /** Fetches it from the market. */
      fetch: (day: string) => void;
      years?: never;
    }
  | { kind: 'tinned'; fetch?: undefined; years: number; open?: () => void }
);
export function stock(supply: Supply): void;`,
    'cold.js': 'export function freeze() {}',
    'cold.d.ts': '/** Keeps leftovers below zero. */\nexport function freeze(item: string): void;',
    'README.md': `# pantry

## \`weigh(item)\`

Tells the mass in grams.

${FENCE}js
import { weigh } from 'pantry';
weigh(JSON.parse('"flour"'));
${FENCE}
`,
  },
};
