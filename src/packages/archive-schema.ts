// Apart from archive.ts, which the sandbox loads and must not bring zod into it.
import { z } from 'zod';

export const archiveEnds = z.array(z.number());

/** What a store gives back for an entry that holds an archive. */
export const keptArchive = z.object({ archive: z.object({ blob: z.instanceof(Blob), ends: archiveEnds }) });
