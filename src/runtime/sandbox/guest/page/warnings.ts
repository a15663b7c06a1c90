import { format } from 'node:util';
import { withoutGaps } from '../gaps.ts';
import { host } from '../host.ts';

const MAX_WARNINGS = 20;

/** Frameworks greet a developer on the console, which is no part of what the program prints. */
const GREETING = /Download the (React|Apollo|Vue) DevTools|Lit is in dev mode|running a development build/i;

/** Passes on what packages print as warnings, which is how a framework tells of a prop that it does not know. */
export function watchWarnings() {
  const told = new Set<string>();
  for (const level of ['log', 'info', 'warn', 'error'] as const) {
    const print = console[level];
    console[level] = (...args: unknown[]) => {
      if (typeof args[0] === 'string' && GREETING.test(args[0])) return;
      print(...args);
      if (level === 'log' || level === 'info' || typeof args[0] !== 'string' || told.size >= MAX_WARNINGS)
        return;
      const stack = new Error().stack!;
      const isPackages = stack.split('\n')[2]?.includes('/node_modules/');
      const message = withoutGaps(() => format(...args)).slice(0, 1000);
      if (!isPackages || told.has(message) || args.some((arg) => arg instanceof Error)) return;
      told.add(message);
      host.send({ type: 'warning', warning: { message, stack: stack.slice(0, 4000) } });
    };
  }
}
