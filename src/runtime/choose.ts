import { hasCode } from '../core/failure.ts';
import { needsSandbox, type RunRequest, type Runtime, type RuntimeChoice } from './runtime.ts';
import { describeBoot, type Boot } from './webcontainer/boot.ts';

export interface Runtimes {
  sandbox: Runtime;
  webcontainer: Runtime;
  boot: Boot;
}

/** Runs on the chosen runtime. `auto` never waits for WebContainers, and says in `why` how it chose. */
export function chosenRuntime(
  { sandbox, webcontainer, boot }: Runtimes,
  choice: () => RuntimeChoice,
): Runtime {
  async function auto(request: RunRequest) {
    const state = boot.state.get();
    let why = describeBoot(state);
    if (state.phase === 'ready')
      try {
        return { ...(await webcontainer.run(request)), why };
      } catch (error) {
        if (!hasCode(error, 'RUNTIME_UNAVAILABLE')) throw error;
        why = error.message;
      }
    return { ...(await sandbox.run(request)), why };
  }
  return {
    async run(request) {
      if (choice() === 'sandbox' || !needsSandbox(request))
        return { sandbox, webcontainer, auto: { run: auto } }[choice()].run(request);
      const why = 'Only the sandbox has a page, test runners and recorded replies.';
      return { ...(await sandbox.run(request)), why };
    },
  };
}
