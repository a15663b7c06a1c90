/** 1 marks an item that only the first list has, -1 one that only the second has, and 0 one of both. */
export type Edit = [side: -1 | 0 | 1, item: string];

/** The shortest way from one list to the other, by Myers's algorithm. */
export function shortestEdits(
  a: ArrayLike<string>,
  b: ArrayLike<string>,
  same = (x: string, y: string) => x === y,
) {
  interface Path {
    x: number;
    edit?: Edit;
    before?: Path;
  }
  // The furthest path on each diagonal, where a diagonal is x - y.
  const furthest = new Map<number, Path>();
  for (let cost = 0; ; cost++)
    for (let diagonal = -cost; diagonal <= cost; diagonal += 2) {
      const [left, above] = [furthest.get(diagonal - 1), furthest.get(diagonal + 1)];
      let path: Path = { x: 0 };
      if (above && (!left || left.x < above.x))
        path = { x: above.x, edit: [-1, b[above.x - diagonal - 1]!], before: above };
      else if (left) path = { x: left.x + 1, edit: [1, a[left.x]!], before: left };
      for (let { x } = path; x < a.length && x - diagonal < b.length && same(a[x]!, b[x - diagonal]!); x++)
        path = { x: x + 1, edit: [0, a[x]!.endsWith(',') ? a[x]! : b[x - diagonal]!], before: path };
      furthest.set(diagonal, path);
      if (path.x < a.length || path.x - diagonal < b.length) continue;
      const edits: Edit[] = [];
      for (; path.edit; path = path.before!) edits.push(path.edit);
      return edits.reverse();
    }
}
