/** Those that ask a process to end: by Ctrl+C, by `kill`, and by the closing of its terminal. */
export const ENDING_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
