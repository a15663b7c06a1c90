import { readText } from '../packages/file-view.ts';
import { impliedPackages } from '../symbols/setting/frameworks.ts';
import type { Disk } from './disk.ts';
import { filesOfHome } from './home-files.ts';
import type { Home } from './repository.ts';

const QUOTED_NAME = /(?<=['"`])(@[\w.~-]+\/)?[\w.~-]+(?=['"`/])/g;

/** Every name that a text may mean a package by. A few too many cost only their download. */
export const namesIn = (text: string) => [...(text.match(QUOTED_NAME) ?? []), ...impliedPackages(text)];

/** Those names, in each file of a home whose path fits `wanted`. */
export const namesInHome = (disk: Disk, home: Home, wanted: RegExp) =>
  disk.memo(`names:${home.folder}:${wanted.source}`, () => {
    const files = filesOfHome(disk, home).filter((file) => wanted.test(file));
    return new Set(files.flatMap((file) => namesIn(readText(disk.view, file) ?? '')));
  });
