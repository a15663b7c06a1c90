const given = new Set<string>();

/** Node gives most of its own warnings once in a process. */
export function warnOnce(message: string, type: string, code?: string) {
  if (given.has(code ?? type)) return;
  given.add(code ?? type);
  process.emitWarning(message, type, code);
}

export const deprecated = (code: string, message: string) => warnOnce(message, 'DeprecationWarning', code);

/** Some deprecations spare packages, since the user cannot mend those. */
export function deprecatedOutsidePackages(code: string, message: string) {
  if (given.has(code)) return;
  if (new Error().stack?.includes('/node_modules/')) return;
  deprecated(code, message);
}
