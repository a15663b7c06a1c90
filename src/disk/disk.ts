import { createDiskView } from './view.ts';

/** A view of the disk, with what has been worked out from it. */
export function createDisk(boundary?: string) {
  const view = createDiskView(boundary);
  let memos = new Map<string, unknown>();
  let layout = 0;
  return {
    view,
    /** For facts that hold until files come or go, or a configuration or a package changes. */
    memo<T>(key: string, compute: () => T): T {
      if (layout !== view.counts.layouts) [layout, memos] = [view.counts.layouts, new Map()];
      if (!memos.has(key)) memos.set(key, compute());
      return memos.get(key) as T;
    },
  };
}

export type Disk = ReturnType<typeof createDisk>;
