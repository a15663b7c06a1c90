declare module '@npmcli/config/lib/definitions/index.js' {
  import type Config from '@npmcli/config';
  const known: Pick<Config.Options<Config.DefinitionsObject>, 'definitions' | 'shorthands' | 'flatten'>;
  export default known;
}
