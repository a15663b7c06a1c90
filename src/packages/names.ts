/** `@scope/name/deep/file.js` gives `@scope/name` and `./deep/file.js`. */
export function splitSpecifier(specifier: string) {
  const parts = specifier.split('/');
  const length = specifier.startsWith('@') ? 2 : 1;
  return { name: parts.slice(0, length).join('/'), subpath: ['.', ...parts.slice(length)].join('/') };
}

export const typesPackageOf = (name: string) => `@types/${name.replace(/^@(.*)\//, '$1__')}`;

export const packageTypedBy = (name: string) =>
  name.replace(/^@types\/(.*)__/, '@$1/').replace(/^@types\//, '');
