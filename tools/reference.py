"""The reference, as Markdown: a page for each module, from its docstrings and annotations."""

import ast
import enum
import importlib
import inspect
import pkgutil
import re
from collections.abc import Iterator
from types import ModuleType

import pieceworks
from definitions import PACKAGE, Definition, Types, find, members, module_file, name_of

WIDTH = 80
PROTOCOLS = {"__len__": "`len`", "__iter__": "iteration", "__enter__": "`with`"}


def modules() -> list[ModuleType]:
    names = [module.name for module in pkgutil.iter_modules(pieceworks.__path__)]
    public = [f"pieceworks.{name}" for name in sorted(names) if not name.startswith("_")]
    return [pieceworks, *map(importlib.import_module, public)]


def code(text: str) -> str:
    return f"```python\n{text}\n```"


def docstring(value: object) -> str:
    """Its own, since an inherited one may be another library's. A trait's is its `help`."""
    text = inspect.cleandoc(getattr(value, "help", None) or value.__doc__ or "")
    return "\n\n".join(map(listed, text.split("\n\n")))


def listed(paragraph: str) -> str:
    """Lines that each read `name: meaning` are a list."""
    items = [re.fullmatch(r"([a-z_]+(?:, [a-z_]+)*): (.*)", line) for line in paragraph.split("\n")]
    return "\n".join(f"- `{item[1]}`: {item[2]}" for item in items) if all(items) else paragraph


class Page:
    def __init__(self, module: ModuleType) -> None:
        self.module, self.types = module, Types()

    def markdown(self) -> str:
        return "\n\n".join(filter(None, self._blocks())) + "\n"

    def _blocks(self) -> Iterator[str]:
        yield f"# {self.module.__name__}"
        yield docstring(self.module)
        file = module_file(PACKAGE.parent.joinpath(*self.module.__name__.split(".")))
        for name in sorted(self.module.__all__, key=str.lower):
            value, found = getattr(self.module, name), find(file, name)
            yield self._heading(name)
            if inspect.isclass(value):
                yield from self._class(value, found)
            elif inspect.isroutine(value):
                yield code(self._signature(name, found))
                yield docstring(value)
            else:
                yield code(f"{name} = {value!r}")
        if self.types.long_aliases:
            yield "## Types in signatures\n\nThese names only stand for what an argument may be."
            for name, meaning in sorted(self.types.long_aliases.items()):
                yield f"`{name}`: `{meaning}`"

    def _heading(self, *path: str) -> str:
        anchor = ".".join([self.module.__name__, *path])
        label = f'data-toc-label="{path[-1]}"'
        return f"#{'#' * len(path)} `{'.'.join(path)}` {{ #{anchor} {label} }}"

    def _class(self, cls: type, found: Definition) -> Iterator[str]:
        defined: dict[str, Definition] = {}
        for member in members(found):  # a getter comes before its setter, a class before its base
            defined.setdefault(name_of(member.node) or "_", member)
        yield code(self._constructor(cls, defined))
        yield docstring(cls)
        if takes := [word for method, word in PROTOCOLS.items() if method in defined]:
            yield f"It supports {' and '.join(takes)}."

        public = {name: member for name, member in defined.items() if not name.startswith("_")}
        described = {name: value for name in public if (value := self._described(cls, name))}
        if plain := [name for name in public if name not in described]:
            yield "\n".join(self._table(cls, {name: public[name] for name in plain}))
        for name, value in described.items():
            yield self._heading(cls.__name__, name)
            if inspect.isroutine(value) and not hasattr(value, "attrname"):
                yield code(self._signature(name, public[name]))
            elif kind := self._type(public[name]):
                yield code(f"{name}: {kind}")
            yield docstring(value)

    def _table(self, cls: type, rows: dict[str, Definition]) -> Iterator[str]:
        is_enum = issubclass(cls, enum.Enum)
        yield "| Member | Value |" if is_enum else "| Attribute | Type |"
        yield "|---|---|"
        for name, member in rows.items():
            anchor = f"{self.module.__name__}.{cls.__name__}.{name}"
            meaning = repr(cls[name].value) if is_enum else self._type(member)
            yield f"| `{name}` {{ #{anchor} }} | `{meaning}` |"

    @staticmethod
    def _described(cls: type, name: str) -> object:
        """A method, property or trait. Fields and constants have no docstring of their own."""
        value = getattr(cls, name, None)
        is_field = name in getattr(cls, "_fields", ()) or inspect.ismemberdescriptor(value)
        return None if is_field or not (callable(value) or hasattr(value, "__get__")) else value

    def _constructor(self, cls: type, defined: dict[str, Definition]) -> str:
        name = cls.__name__
        if issubclass(cls, enum.Enum | Exception):
            shown = [base for base in cls.__mro__[1:] if not base.__name__.startswith("_")]
            return f"class {name}({shown[0].__name__})"
        maker = defined.get("__new__") or defined.get("__init__")
        if "Made by" in cls.__doc__ or (maker and isinstance(maker.node.body[-1], ast.Raise)):
            return f"class {name}"
        if maker:
            return self._signature(name, maker, returns=False)
        fields = [*getattr(cls, "_fields", ()), *getattr(cls, "__dataclass_fields__", ())]
        if not fields:
            return f"class {name}"
        bare = [p.replace(annotation=p.empty) for p in inspect.signature(cls).parameters.values()]
        parts = ["*"] * (bare[0].kind is inspect.Parameter.KEYWORD_ONLY) + [*map(str, bare)]
        return wrapped(name, parts, "")

    def _type(self, member: Definition) -> str:
        annotation = getattr(member.node, "annotation", getattr(member.node, "returns", None))
        return self.types.text(member.file, annotation) if annotation else ""

    def _signature(self, name: str, function: Definition, *, returns: bool = True) -> str:
        def part(argument: ast.arg, default: ast.expr | None = None, stars: str = "") -> str:
            kind = self.types.text(function.file, argument.annotation)
            return f"{stars}{argument.arg}: {kind}" + (
                f" = {self._default(function, default)}" if default else ""
            )

        given = function.node.args
        ordered = given.posonlyargs + given.args
        defaults = [None] * (len(ordered) - len(given.defaults)) + given.defaults
        pairs = zip(ordered, defaults, strict=True)
        parts = [part(*pair) for pair in pairs if pair[0].arg not in ("self", "cls")]
        if given.vararg or given.kwonlyargs:
            parts.append(part(given.vararg, stars="*") if given.vararg else "*")
        parts += map(part, given.kwonlyargs, given.kw_defaults)
        parts += [part(given.kwarg, stars="**")] if given.kwarg else []
        return wrapped(name, parts, f" -> {self._type(function)}" if returns else "")

    @staticmethod
    def _default(function: Definition, default: ast.expr) -> str:
        """A constant of the package's own is shown by its value."""
        found = find(function.file, default.id) if isinstance(default, ast.Name) else None
        return ast.unparse(getattr(found and found.node, "value", None) or default)


def wrapped(name: str, parts: list[str], tail: str) -> str:
    line = f"{name}({', '.join(parts)}){tail}"
    if len(line) <= WIDTH:
        return line
    return f"{name}(\n" + "".join(f"    {part},\n" for part in parts) + f"){tail}"


def pages() -> dict[str, str]:
    """The page of each public module, by its name."""
    return {module.__name__: Page(module).markdown() for module in modules()}
