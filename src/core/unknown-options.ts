/** A misspelt `policy` would give none, in silence. A refusal would break programs that give further options. */
export function warnOfUnknownOptions(given: object, known: string[]) {
  for (const name of Object.keys(given).filter((each) => !known.includes(each)))
    console.warn(
      `Touchstone: "${name}" is no option of createWorkspace, and is ignored. It takes ${known.join(', ')}.`,
    );
}
