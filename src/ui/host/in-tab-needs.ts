function hasMemory64() {
  // An engine without it ignores `address`, and then refuses a size that is a BigInt.
  const descriptor = { address: 'i64', initial: 0n } as unknown as WebAssembly.MemoryDescriptor;
  try {
    return Boolean(new WebAssembly.Memory(descriptor));
  } catch {
    return false;
  }
}

/** Why a model cannot run in this tab, if it cannot. */
export function whyNoModelInTab() {
  const otherwise = 'Or choose another provider, such as Ollama on this computer.';
  if (!hasMemory64())
    return `A model in this tab needs WebAssembly with 64-bit memory, which Safari and older browsers lack. Use a current Chrome, Edge or Firefox. ${otherwise}`;
  if (!navigator.storage?.getDirectory)
    return `A model in this tab needs the browser's private file storage, which only a page on https or localhost has. Open Touchstone at such an address. ${otherwise}`;
}
