export function duration(ms: number) {
  const [whole, seconds] = [Math.round(ms), Math.round(ms / 1000)];
  if (whole < 1000) return `${whole} ms`;
  return seconds < 60 ? `${(ms / 1000).toFixed(1)} s` : `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
}
