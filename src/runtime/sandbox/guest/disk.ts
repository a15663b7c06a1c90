import { mountArchives, overlay, type FileView } from '../../../packages/file-view.ts';
import { WORKSPACE_FOLDER, type Job } from '../job.ts';
import { native } from './native.ts';

export const disk = {
  cwd: WORKSPACE_FOLDER,
  /** The workspace and its packages, as the run began. */
  initial: undefined as unknown as FileView,
  /** Beside a package's ES module, what the page has kept of its transform. */
  transforms: undefined as unknown as FileView,
  /** What `fs` holds, once a program has loaded it. */
  written: undefined as FileView | undefined,
};

/** What the module loader sees. */
export const files: FileView = {
  kind: (path) => disk.written?.kind(path) ?? disk.initial.kind(path),
  read: (path) => disk.written?.read(path) ?? disk.initial.read(path),
  list: (path) => disk.initial.list(path),
};

export function mountDisk(job: Job) {
  const absolute = (path: string) => `${WORKSPACE_FOLDER}/${path}`;
  const mount = (part: 'archive' | 'transforms') =>
    mountArchives(
      job.packages.flatMap(({ path, [part]: archive }) =>
        archive ? [{ path: absolute(path), archive }] : [],
      ),
      (blob, start, end) =>
        new Uint8Array(new native.FileReaderSync().readAsArrayBuffer(blob.slice(start, end))),
    );
  disk.transforms = mount('transforms');
  disk.initial = overlay(
    mount('archive'),
    new Map(Object.entries(job.files).map(([path, text]) => [absolute(path), text])),
  );
}
