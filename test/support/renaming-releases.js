// Made-up packages whose names change between versions, each with another sort of evidence for what replaced what.

const release = (name, version, types, more = {}) => ({
  name,
  version,
  type: 'module',
  files: { 'index.js': '', 'index.d.ts': types, ...more },
});

const STAYING = `export function wash(): void;
export function onClose(): void;
export function defrost(): void;`;

export const RENAMING_RELEASES = [
  release(
    'larder',
    '1.0.0',
    `${STAYING}
/** @deprecated Use \`stow\` instead. */
export function shelve(jar: string): void;
export function stow(jar: string): void;
export function pickle(jar: string): void;
export function tally(): number;
export function cure(ham: string): void;
export function open(options?: {
  /** How long an unused jar stays on the shelf before it is thrown away. */
  keepFor?: number;
  shelves?: number;
}): void;`,
  ),
  release(
    'larder',
    '2.0.0',
    `${STAYING}
export function stow(jar: string): void;
export function brine(jar: string): void;
export function census(): number;
export function cure(ham: string, days: number): void;
export function open(options?: {
  /** How long an unused jar stays on the shelf before it is thrown away. */
  expiry?: number;
  shelves?: number;
  lamp?: { watts?: number } | { candles?: number };
}): void;
export const client: { jars: { labels: { print(): void } } };`,
    {
      'CHANGELOG.md': `# larder

## 2.0.0

### Major Changes

- 1a2b3c4: Renamed \`pickle\` to \`brine\` ([#12](https://example.test/12))
- Renamed \`roll\` to \`census\`

### Patch Changes

- Quieter hinges

## 1.5.0

- Replaced \`tally\` with \`roll\`

## 1.0.0

- First jars
`,
      'plugin/smoke.js': 'export default () => {};',
      'plugin/smoke.d.ts': "export {};\ndeclare module 'larder' {\n  function smoke(): void;\n}",
      'cellar-tools.js': 'export const cork = 1;',
      'cellar-tools.d.ts': 'export const cork: number;',
      'old/cellar.js': 'export const cask = 1;',
      'old/cellar.d.ts': 'export const cask: number;',
    },
  ),
  release('larder-scales', '1.0.0', 'export function weighJar(): number;'),
];
