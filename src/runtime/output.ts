import { LIMITS } from '../core/limits.ts';

/** Collects a program's two streams, each up to the output limit. */
export function createOutput() {
  const output: { stdout: string; stderr: string; truncated?: true } = { stdout: '', stderr: '' };
  return {
    output,
    write(stream: 'stdout' | 'stderr', text: string) {
      const room = LIMITS.outputChars - output[stream].length;
      output[stream] += text.slice(0, room);
      if (text.length > room) output.truncated = true;
    },
  };
}
