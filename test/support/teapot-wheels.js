const teapot = (version, more) => ({
  name: 'teapot',
  version,
  requires: ['tea-cosy>=1', 'saucer; extra == "set"'],
  extras: ['set'],
  files: {
    'teapot/py.typed': '',
    'teapot/__init__.py': `import cosy


def pour(cups: int, *, strength: str = "mild") -> str:
    """Pours some cups of tea."""
    return f"{cups} {strength} {cosy.WARMTH}"
${more}`,
  },
});

export const cosy = (version) => ({ name: 'tea-cosy', version, files: { 'cosy.py': 'WARMTH = "warm"\n' } });

/** Made-up Python releases. The second teapot has `steep` in place of `stew`, and npm has a kettle too. */
export const WHEELS = [
  teapot('1.0.0', '\n\ndef stew(minutes: int) -> int:\n    return minutes\n'),
  teapot('2.0.0', '\n\ndef steep(minutes: int) -> int:\n    return minutes\n'),
  cosy('1.0.0'),
  { name: 'saucer', version: '1.0.0' },
  { name: 'kettle', version: '0.1.0', files: { 'kettle.py': 'def whistle() -> str:\n    return "phee"\n' } },
];
