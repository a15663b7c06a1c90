// These are kept out of archive.ts because the sandbox loads that file, and must not get zod with it.
import { z } from 'zod';

export const archiveEnds = z.array(z.number());

/** What a store gives back for an entry that holds an archive. */
export const keptArchive = z.object({ archive: z.object({ blob: z.instanceof(Blob), ends: archiveEnds }) });
