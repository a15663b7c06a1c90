declare module 'virtual:standard-library' {
  const urls: { types: string };
  export default urls;
}

declare module 'virtual:guest' {
  const urls: Record<'core' | import('../src/runtime/sandbox/job.ts').Pack, string>;
  export default urls;
}
