import { LIMITS } from '../../core/limits.ts';
import { createOutput } from '../output.ts';
import { toldGaps, type Gap, type RunResult } from '../runtime.ts';
import type { GuestMessage } from './protocol.ts';

const MAX_GAPS = 20;
const MAX_WARNINGS = 20;
const MAX_TRANSFORMED = 20_000;

/** Keeps what a run tells of itself, each kind up to its limit. */
export function createRunRecord() {
  const { output, write } = createOutput();
  const gaps = new Map<string, Gap>();
  const told: Pick<RunResult, 'text' | 'mounted' | 'warnings' | 'requests' | 'tests' | 'truncated'> = {};
  const transformed: { owner: string; path: string }[] = [];
  const mappings = new Map<string, string>();

  function keep<T>(list: T[], item: T, limit: number) {
    if (list.length < limit) list.push(item);
    return list.length < limit;
  }

  function take(message: GuestMessage) {
    switch (message.type) {
      case 'write':
        return write(message.stream, message.text);
      case 'gap':
        return void (gaps.size < MAX_GAPS && gaps.set(message.gap.what, message.gap));
      case 'page':
        if (message.isMounted) told.mounted = true;
        return void (told.text = message.text.slice(0, LIMITS.outputChars));
      case 'warning':
        return void keep((told.warnings ??= []), message.warning, MAX_WARNINGS);
      case 'request':
        return void (
          keep((told.requests ??= []), message.request, LIMITS.requests) || (told.truncated = true)
        );
      case 'test':
        return void (keep((told.tests ??= []), message.test, LIMITS.tests) || (told.truncated = true));
      case 'transformed':
        return void keep(transformed, message, MAX_TRANSFORMED);
      case 'compiled':
        if (mappings.size < LIMITS.importedFiles && message.mappings.length < LIMITS.fileChars)
          mappings.set(message.path, message.mappings);
    }
  }

  return {
    take,
    output,
    transformed,
    mappings,
    result: () => ({ ...output, ...told, ...toldGaps([...gaps.values()]) }),
  };
}
