/** The first version that Poetry's `^` or `~` rules out, given the numbers of the version after that sign. */
export function endOfRange(sign: string, numbers: number[]) {
  const last = numbers.length - 1;
  const raised =
    sign === '~' ? Math.min(1, last) : numbers.findIndex((number, at) => number > 0 || at === last);
  return [...numbers.slice(0, raised), numbers[raised]! + 1].join('.');
}
