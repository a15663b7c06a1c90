import { within } from '../../core/async.ts';
import { messageOf } from '../../core/failure.ts';
import { clip } from '../../core/text.ts';
import type { Embedder } from './embedder.ts';

const WAIT_MS = 30_000;
/** After one search has waited in vain for the download, the next ones hardly wait. */
const SHORT_WAIT_MS = 1000;
const RETRY_MS = 60_000;

/** The embedding model as a search uses it: it never fails and never takes long, but may give a reason in place of an answer. */
export function createMeaning(embedder: Embedder, now: () => number, waitMs = WAIT_MS) {
  let loading: Promise<void> | undefined;
  let failed: { at: number; why: string } | undefined;
  let [isLoaded, isLate] = [false, false];

  function fail(error: unknown) {
    [loading, isLoaded, isLate] = [undefined, false, false];
    failed = { at: now(), why: `The search model is not available (${clip(messageOf(error), 100)}).` };
    return { why: failed.why };
  }

  /** Starts the download, so that it runs while the compiler reads the package. */
  function prepare() {
    if (failed && now() - failed.at >= RETRY_MS) failed = undefined;
    if (!failed)
      loading ??= embedder.load().then(
        () => void (isLoaded = true),
        (error: unknown) => void fail(error),
      );
    return loading;
  }

  async function attempt(module: string, query: string, passages: string[]) {
    await prepare();
    if (failed) return { why: failed.why };
    return embedder.compare(module, query, passages).then((likenesses) => ({ likenesses }), fail);
  }

  return {
    prepare: () => void prepare(),
    async compare(
      module: string,
      query: string,
      passages: string[],
    ): Promise<{ likenesses: number[] } | { why: string }> {
      const wait = isLate && !isLoaded ? Math.min(waitMs, SHORT_WAIT_MS) : waitMs;
      const answer = await within(wait, attempt(module, query, passages));
      if (!answer) isLate = true;
      return answer ?? { why: 'The search model is still loading. Ask again for a search by meaning.' };
    },
  };
}

export type Meaning = ReturnType<typeof createMeaning>;
