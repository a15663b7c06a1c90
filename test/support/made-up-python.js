// Small distributions that each have one of the habits that make Python hard to check.

const kettle = (version, more) => ({
  name: 'kettle',
  version,
  files: {
    'kettle/__init__.py': `
import warnings
from kettle.pots import Pot, Teapot, Shelf, Registry

def boil(litres, temperature=100):
    """Heat water.

    :param temperature: How hot it gets, in degrees.
    """
    return litres * temperature

def brew(leaves, **kwargs):
    return Teapot(**kwargs).fill(leaves)

def pour(cup, slowly=False, **kwargs):
    if kwargs:
        warnings.warn("Some keywords were of no use.")
    return cup

def label(text, pattern=None, **extra):
    if extra.pop("regex", None) is not None:
        raise TypeError("\`regex\` is removed. use \`pattern\` instead")
    return {"text": text, **extra}

def _checked(options):
    options["cups"] = int(options.get("cups", 1))
    return options

def order(drink, **options):
    options = _checked(options)
    return [drink] * options["cups"]

def menu(**kwargs):
    return [kwargs[name] for name in ("title", "sortby", "border", "header") if name in kwargs]

def steep(minutes):
    warnings.warn("steep is deprecated. Use \`boil\` instead.", DeprecationWarning, stacklevel=2)
    return minutes

def stir(spoon=None):
    if spoon:
        warnings.warn("The 'spoon' argument is deprecated.", DeprecationWarning, stacklevel=2)

def strain():
    raise RuntimeError("strain has been removed. Use \`pour\` instead.")

def with_handle(cls):
    for name in ("lift", "lower"):
        setattr(cls, name, lambda self, name=name: name)
    return cls

def anything(name):
    return globals()[name]()
${more}`,
    'kettle/pots.py': `
try:
    from collections.abc import Sized
except ImportError:
    from collections import Sized

class Pot:
    def __init__(self, size=1, colour=None):
        self.size = size
        self.colour = colour

    @property
    def lid(self) -> str:
        return "on"

    def fill(self, leaves):
        return self

    def empty_out(self):
        return 0

class Teapot(Pot):
    def __init__(self, spout="short", **kwargs):
        super().__init__(**kwargs)
        self.spout = spout

    def whistle(self):
        return "toot"

class Shelf(Sized):
    def __init__(self, **items):
        self._items = items

    def __len__(self):
        return len(self._items)

    def __getattr__(self, name):
        if name in self._items:
            return self._items[name]
        raise AttributeError(name)

    def items(self):
        return self._items.items()

class Registry:
    def __getattr__(self, name):
        return getattr("text", name)
`,
  },
});

export const RELEASES = [
  kettle('1.0.0', '\ndef simmer(litres, temperature=100):\n    """Use a low flame for a long time."""\n'),
  kettle('2.0.0', '\ndef stew(litres, temperature=100):\n    """Use a low flame for a long time."""\n'),
  {
    name: 'py-ledger',
    version: '1.0.0',
    files: {
      'ledger/py.typed': '',
      'ledger/__init__.py': `
from typing import Literal

class Entry:
    amount: int = 0

class Book:
    def post(self, amount: int, side: Literal["debit", "credit"] = "debit") -> Entry:
        return Entry()

    async def settle(self) -> Entry:
        return Entry()
`,
      'ledger/reports.py': 'def balance_sheet():\n    return []\n',
    },
  },
  {
    name: 'gears',
    version: '1.0.0',
    tag: 'cp314-cp314-manylinux_2_28_x86_64',
    files: {
      'gears/__init__.py': 'from gears._core import mesh\n',
      'gears/_core.pyi': 'def mesh(teeth: int, *, backlash: float = ...) -> float: ...\n',
      'gears/_core.cpython-314-x86_64-linux-gnu.so': 'machine code',
    },
  },
];

export const INSTALLED = ['kettle==2.0.0', 'py-ledger==1.0.0', 'gears==1.0.0'];

/** Code that CPython refuses, or that goes against what its package declares, warns of or reads, with the kind, the symbol and the first fix of its finding. */
export const WRONG = [
  ['kettle.boill(1)', 'unknown-member', 'boill', 'boil'],
  ['kettle.Pot().empty()', 'unknown-member', 'empty', 'empty_out'],
  ['kettle.Pot().whistle()', 'unknown-member', 'whistle'],
  ['kettle.Shelf(a=1).iteritems()', 'unknown-member', 'iteritems', 'items'],
  ['kettle.errors.Teapot', 'unknown-member', 'errors', 'Teapot'],
  ['"a".toUpperCase()', 'unknown-member', 'toUpperCase'],
  ['import os\nos.path.exist("a")', 'unknown-member', 'exist', 'exists'],
  ['from ledger import balance_sheet', 'unknown-export', 'balance_sheet', 'ledger.reports.balance_sheet'],
  ['from collections import Mapping', 'unknown-export', 'Mapping', 'collections.abc.Mapping'],
  ['from ledger.report import balance_sheet', 'unknown-subpath', 'ledger.report', 'ledger.reports'],
  ['import py_ledger', 'unknown-subpath', 'py_ledger', 'ledger'],
  ['import imp', 'unknown-subpath', 'imp'],
  ['kettle.boil(1, temp=80)', 'unknown-option', 'temp', 'temperature'],
  ['kettle.brew("oolong", color="red")', 'unknown-option', 'color', 'colour'],
  ['kettle.label("a", regex="b")', 'unknown-option', 'regex', 'pattern'],
  ['kettle.order("tea", cup_count=2)', 'unknown-option', 'cup_count', 'cups'],
  ['kettle.menu(sort_by="price")', 'unknown-option', 'sort_by', 'sortby'],
  ['kettle.pour(1, slow=True)', 'unknown-option', 'slow', 'slowly'],
  ['import gears\ngears.mesh(3, back_lash=0.1)', 'unknown-option', 'back_lash', 'backlash'],
  ['kettle.Pot().lid()', 'not-a-method', 'lid', 'lid'],
  ['kettle.strain()', 'only-throws', 'strain', 'pour'],
  ['kettle.boil()', 'wrong-arguments', 'boil (kettle==2.0.0)'],
  ['ledger.Book().post(1, "kredit")', 'wrong-arguments', 'Book.post (py-ledger==1.0.0)', 'credit'],
  ['ledger.Book().post(1)["amount"]', 'type-error', 'post'],
  ['ledger.Book().settle().amount', 'unknown-member', 'amount'],
  ['import time\nasync def nap():\n    await time.sleep(0)\nnap().send(None)', 'type-error', 'sleep'],
  ['class Bag:\n    def __init__(self):\n        self.all = []\nBag().all.push(1)', 'unknown-member', 'push'],
  ['conversion = 1\nif conversion:\n    kettle.boill(1)', 'unknown-member', 'boill', 'boil'],
  [
    'def f(**kw):\n    kw.pop("size (px", 0)\n    if kw:\n        raise TypeError()\nf(zz=1)',
    'unknown-option',
    'zz',
  ],
  ['from kettle import Pot\nTeapot()', 'unknown-name', 'Teapot', 'Teapot'],
  ['try:\n    kettle.boill(1)\nexcept Exception:\n    raise', 'unknown-member', 'boill', 'boil'],
];

/** Code that CPython runs, and that a type checker would flag or could. */
export const RIGHT = [
  'kettle.brew("oolong", colour="red", spout="long")',
  'kettle.label("a", author="b")',
  'kettle.order("tea", cups=2), kettle.menu(sortby="price")',
  'kettle.Shelf(mug=1).mug',
  'kettle.Registry().upper()',
  'def use(pot: kettle.Pot):\n    return pot.whistle()\nuse(kettle.Teapot())',
  '@kettle.with_handle\nclass Mug: pass\nMug().lift()',
  'kettle.Pot.rinse = lambda self: 1\nkettle.Pot().rinse()',
  'try:\n    from kettle import whisk\nexcept ImportError:\n    whisk = None',
  'if hasattr(kettle, "whisk"):\n    kettle.whisk()',
  'import ledger.reports\nledger.reports.balance_sheet()',
  'from http.cookiejar import parse_ns_headers',
  'import os\nos.sys.argv',
  'class Mixin:\n    def twice(self):\n        return self.size * 2\nclass Big(Mixin, kettle.Pot): pass\nBig().twice()',
  'from collections import namedtuple\nP = namedtuple("P", "x y")\nP.__new__.__defaults__ = (0,)\nP(1)',
  'x = 1  # type: the kind of thing',
  'class Mine(kettle.Pot):\n    def on(self, name, **extra):\n        print(name)\nMine().on("a", shade="red")',
  'import logging\ndef show(record: logging.LogRecord):\n    return record.job\nshow(logging.makeLogRecord({"job": 1}))',
  'def f(**kw):\n    if kw.get("mode") != "fast":\n        raise ValueError()\nf(mode="fast")',
  'p = kettle.Pot()\np.left, p.right = 1, 2\np.left',
  'stats = {"total": 0}\nk = str(1)\nstats[k] = []\nstats[k].append(1)',
  'import unittest\nunittest.TestCase().assertRaises(TypeError, lambda: kettle.boil())',
  `def clean(df):\n${'    df = df.dropna()\n'.repeat(40)}`,
  'def f(rows: str):\n    rows = [dict(a=row) for row in rows]\n    return [row.get("a") for row in rows]\nf("x")',
  'match 1:\n    case _:\n        pass',
];

export const withImports = (code) => `import kettle, ledger\n${code}\n`;
