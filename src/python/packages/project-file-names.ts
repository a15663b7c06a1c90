// This is kept apart from the readers of project files, so that a page can recognise one without loading them.

export const isRequirementsFile = (path: string) =>
  /(^|\/)(([^/]*[-_.])?(requirements|constraints)[^/]*|requirements\/[^/]+)\.(txt|in)$/i.test(path);

/** A file that `readPythonProject` reads. */
export const isPythonProjectFile = (path: string) =>
  isRequirementsFile(path) || /(^|\/)(pyproject\.toml|uv\.lock|poetry\.lock)$/i.test(path);

/** The text of such a file. What `pip freeze > requirements.txt` leaves in Windows PowerShell is UTF-16. */
export function decodeProjectFile(bytes: Uint8Array) {
  const mark = (bytes[0]! << 8) | bytes[1]!;
  return new TextDecoder(mark === 0xfffe ? 'utf-16le' : mark === 0xfeff ? 'utf-16be' : 'utf-8').decode(bytes);
}
