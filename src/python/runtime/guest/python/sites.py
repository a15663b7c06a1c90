"""Finds the instructions that carry out a file's attribute accesses, calls and imports."""

import ast
import dis
import warnings
from dataclasses import dataclass
from functools import cache

from . import workspace

_NODES = {
    **dict.fromkeys(["LOAD_ATTR", "LOAD_SUPER_ATTR", "STORE_ATTR", "DELETE_ATTR"], ast.Attribute),
    **dict.fromkeys(["CALL", "CALL_KW", "CALL_FUNCTION_EX"], ast.Call),
    **dict.fromkeys(["IMPORT_NAME", "IMPORT_FROM"], ast.Import),
}


@dataclass(slots=True)
class Site:
    node: ast.AST
    offset: int
    tries: int = 0
    failures: int = 0


@cache
def tree_of(filename):
    # The program's own compilation prints the same warnings.
    with warnings.catch_warnings(action="ignore"):
        return compile(workspace.sources[filename], filename, "exec", ast.PyCF_ONLY_AST, dont_inherit=True)


@cache
def _nodes_in(filename):
    """By the kind and the position of an instruction. Classes and decorators make calls too, which nobody wrote."""
    nodes = {}
    for node in ast.walk(tree_of(filename)):
        kind = ast.Import if isinstance(node, ast.ImportFrom) else type(node)
        if kind not in (ast.Attribute, ast.Call, ast.Import):
            continue
        nodes[kind, node.lineno, node.end_lineno, node.col_offset, node.end_col_offset] = node
        # In a chain that spans lines, the compiler starts each step at its name.
        step = node.func if kind is ast.Call else node
        if isinstance(step, ast.Attribute):
            start = step.end_col_offset - len(step.attr)
            nodes[kind, step.end_lineno, node.end_lineno, start, node.end_col_offset] = node
    return nodes


def sites_in(code):
    try:
        nodes = _nodes_in(code.co_filename)
    except SyntaxError:
        # The program has compiled other text under this file's name.
        return []
    sites = []
    for instruction in dis.get_instructions(code):
        node = instruction.opname in _NODES and nodes.get(
            (_NODES[instruction.opname], *instruction.positions)
        )
        if not node:
            continue
        # A statement that imports several names is through once the last of them is.
        if sites and sites[-1].node is node and _NODES[instruction.opname] is ast.Import:
            sites.pop()
        sites.append(Site(node, instruction.offset))
    return sites
