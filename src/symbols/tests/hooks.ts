/** The global through which a compiled test file reaches the sandbox's loader. */
export const TEST_HOOKS = '__touchstoneTests';
