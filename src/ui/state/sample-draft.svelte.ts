/** Samples that have been pasted or dropped, and not saved. */
export class SampleDraft {
  text = $state('');
  /** For a HAR, a part of the address. */
  match = $state('');
  source = $state('pasted');

  get isAddress() {
    return /^https?:\/\/\S+$/i.test(this.text.trim());
  }

  get hasSamples() {
    return this.text.trim() !== '' && !this.isAddress;
  }

  /** A glance, which decides only whether the field for `match` is shown. */
  get looksLikeHar() {
    return /"log"\s*:/.test(this.text) && /"entries"\s*:/.test(this.text);
  }

  get input() {
    return { samples: this.text, match: this.match.trim() || undefined };
  }

  clear() {
    [this.text, this.match, this.source] = ['', '', 'pasted'];
  }
}
