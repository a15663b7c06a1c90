// What the product's browser code takes for granted, and Node 20 lacks.
import { Blob as NodeBlob } from 'node:buffer';

Promise.withResolvers ??= () => {
  const parts = {};
  parts.promise = new Promise((resolve, reject) => Object.assign(parts, { resolve, reject }));
  return parts;
};

/** Workers read a Blob synchronously. Node cannot, so a Blob made of bytes keeps them at hand. */
globalThis.Blob = class extends NodeBlob {
  constructor(parts, options) {
    super(parts, options);
    this.bytesAtHand = Buffer.concat(parts?.map((part) => part.bytesAtHand ?? Buffer.from(part)) ?? []);
  }
};
