"""Where the package defines a name, as syntax. Compiled names have types only in the stubs."""

import ast
import copy
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

import pieceworks

PACKAGE = Path(pieceworks.__file__).parent
# An alias that is longer than this when spelled out keeps its name.
LONGEST_ALIAS = 72


class Definition(NamedTuple):
    file: Path
    node: ast.stmt


def module_file(stem: Path) -> Path:
    choices = [stem.with_suffix(".pyi"), stem.with_suffix(".py")]
    choices += [stem / "__init__.pyi", stem / "__init__.py"]
    return next(path for path in choices if path.exists())


@cache
def statements(file: Path) -> list[ast.stmt]:
    """Those at the top level, and under `if TYPE_CHECKING`."""
    body = ast.parse(file.read_text(encoding="utf-8")).body
    return [each for node in body for each in (node.body if isinstance(node, ast.If) else [node])]


def name_of(node: ast.stmt) -> str | None:
    match node:
        case ast.ClassDef(name=name) | ast.FunctionDef(name=name):
            return name
        case ast.AnnAssign(target=ast.Name(id=name)) | ast.Assign(targets=[ast.Name(id=name)]):
            return name
    return None


def find(file: Path, name: str) -> Definition | None:
    """What `name` means in `file`, following imports within the package."""
    for node in statements(file):
        if name_of(node) == name:
            return Definition(file, node)
        if isinstance(node, ast.ImportFrom) and node.level and node.module:
            for imported in node.names:
                if (imported.asname or imported.name) == name:
                    stem = file.parents[node.level - 1].joinpath(*node.module.split("."))
                    return find(module_file(stem), imported.name)
    return None


def members(cls: Definition) -> Iterator[Definition]:
    """The statements of a class, and then of the bases that have no entry of their own."""
    yield from (Definition(cls.file, node) for node in cls.node.body)
    for base in map(ast.unparse, cls.node.bases):
        if (found := find(cls.file, base)) and isinstance(found.node, ast.ClassDef):
            yield from () if base in pieceworks.__all__ else members(found)


class Types:
    """Writes annotations as a user can read them: without the package's own aliases."""

    def __init__(self) -> None:
        self.long_aliases: dict[str, str] = {}

    def text(self, file: Path, annotation: ast.expr, *, whole: bool = False) -> str:
        types = self

        class Speller(ast.NodeTransformer):
            def visit_Name(self, node: ast.Name) -> ast.expr:
                return ast.Name(types._name(file, node.id, whole))

            def visit_Constant(self, node: ast.Constant) -> ast.expr:
                if not isinstance(node.value, str):
                    return node
                return self.visit(ast.parse(node.value, mode="eval").body)

            def visit_Subscript(self, node: ast.Subscript) -> ast.expr:
                outer = ast.unparse(node.value)
                if outer in ("ClassVar", "Final"):
                    return self.visit(node.slice)
                return node if outer == "Literal" else self.generic_visit(node)

        text = ast.unparse(Speller().visit(copy.deepcopy(annotation)))
        return re.sub(r"(?<=')\] \| Literal\[", ", ", text)

    def _name(self, file: Path, name: str, whole: bool) -> str:
        match find(file, name):
            case (home, ast.AnnAssign(annotation=ast.Name(id="TypeAlias"), value=value)):
                pass
            case (home, ast.Assign(value=ast.Call(keywords=[ast.keyword("bound", value)]))):
                pass
            case _:
                return name.lstrip("_")
        spelled = self.text(home, value, whole=True)
        if whole or len(spelled) <= LONGEST_ALIAS:
            return spelled
        name = name.lstrip("_")
        if self.long_aliases.setdefault(name, spelled) != spelled:
            raise ValueError(f"two aliases on one page are called {name}")
        return name
