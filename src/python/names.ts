/** Whether `module` is `outer` or lies inside it, as `os.path` does in `os`. */
export const isWithinModule = (module: string, outer: string) => `${module}.`.startsWith(`${outer}.`);

/** Whether pytest would collect a file by its name. */
export const isPythonTestFile = (path: string) => /(^|\/)(test_[^/]*|[^/]*_test)\.py$/.test(path);
