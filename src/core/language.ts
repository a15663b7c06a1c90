export const LANGUAGES = ['typescript', 'python'] as const;
export type Language = (typeof LANGUAGES)[number];

export const isPythonFile = (path: string) => /\.pyi?$/i.test(path);
