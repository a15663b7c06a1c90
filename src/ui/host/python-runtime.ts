import urls from 'virtual:pyodide';
import { lazily } from '../../core/async.ts';
import { Failure, messageOf } from '../../core/failure.ts';
import type { Store } from '../../packages/store.ts';
import { ENGINE_FILES, type Start } from '../../python/runtime/job.ts';
import { createPythonRuntime } from '../../python/runtime/runtime.ts';
import { openFrame } from '../../runtime/sandbox/frame.ts';
import type { GuestCode } from '../../runtime/sandbox/job.ts';

async function download(url: string) {
  try {
    const response = await fetch(url);
    // A host may answer a missing file with its front page.
    if (!response.ok || response.headers.get('content-type')?.includes('html'))
      throw new Error('it is not there');
    return await response.blob();
  } catch (error) {
    throw new Failure(
      'RUNTIME_UNAVAILABLE',
      `Python could not be downloaded from ${url}: ${messageOf(error)}. Check the connection, then try again.`,
    );
  }
}

async function load() {
  const [guest, ...files] = await Promise.all(
    (['guest', ...ENGINE_FILES] as const).map((key) => download(urls[key])),
  );
  return {
    guest: JSON.parse(await guest!.text()) as GuestCode,
    engine: Object.fromEntries(ENGINE_FILES.map((key, at) => [key, files[at]])) as Start['engine'],
  };
}

/** Pyodide from our own origin, in frames of the document that holds the sandbox's. */
export const openPythonRuntime = (holder: () => Promise<Document>, store: Store) =>
  createPythonRuntime({
    openFrame: async (code) => openFrame(await holder(), code),
    load: lazily(load),
    store,
  });
