"""Which source file imports which, in Rust and in Python, with re-exports followed."""

import ast
import graphlib
import re
from collections import defaultdict
from pathlib import PurePosixPath

_NOT_CODE = re.compile(
    r"""//[^\n]*|/\*.*?\*/|\br(#*)".*?"\1|"(?:\\.|[^"\\])*"|'(?:\\.[^']*|[^'\\])'""", re.DOTALL
)
_ITEM = r"\b(struct|enum|trait|type|fn|const|static)"
_USE = re.compile(r"(\bpub(?:\([^)]*\))?\s+)?\buse\s+([^;<]+);")


def _closing(code, start):
    """The end of the braces that open at `start`."""
    depth = 0
    for brace in re.finditer(r"[{}]", code[start:]):
        depth += 1 if brace[0] == "{" else -1
        if depth == 0:
            return start + brace.end()
    raise ValueError("unbalanced braces")


def _leaves(tree):
    """The name and the path of each thing that the text of a `use` brings in."""
    open_paths, path = [[]], []
    for word in re.findall(r"\bas\s+\w+|\w+|[{},*]", tree + ","):
        if word == "{":
            open_paths.append(open_paths[-1] + path)
        elif word in ",}" and path:
            alias = path.pop().split()[1] if re.match(r"as\s", path[-1]) else None
            whole = open_paths[-1] + ([] if path == ["self"] else path)
            yield alias or whole[-1], whole
        if word == "}":
            open_paths.pop()
        path = [] if word in "{}," else [*path, word]


def _rust_paths(code, module):
    """Each path in the code: the name that it binds, whether publicly, its module, and itself."""
    while inner := re.search(r"(#\[cfg\(test\)\]\s*)?(?:pub\S*\s+)?\bmod\s+(\w+)\s*\{", code):
        end = _closing(code, inner.end() - 1)
        if not inner[1]:
            for _, _, *found in _rust_paths(code[inner.end() : end - 1], (*module, inner[2])):
                yield None, False, *found
        code = code[: inner.start()] + code[end:]
    for public, tree in _USE.findall(code):
        for name, path in _leaves(tree):
            yield name, bool(public), module, path
    for path in re.findall(r"\b\w+(?:::\w+)+", re.sub(r"pub\(in [^)]*", "", _USE.sub("", code))):
        yield None, False, module, path.split("::")


def rust_imports(sources):
    """From the text of each file of a crate, by its path. Tests and re-exports are left out."""
    files, code = {}, {}
    for name, text in sources.items():
        parts = PurePosixPath(name).with_suffix("").parts
        if "tests" not in parts:
            module = parts[:-1] if parts[-1] in ("mod", "lib") else parts
            files[module], code[module] = name, _NOT_CODE.sub(" ", text)
    paths = {module: list(_rust_paths(text, module)) for module, text in code.items()}

    def home(module, path, outside=True, followed=()):
        """The module of the file that defines `path`, or None if another crate does."""
        if not path:
            return module if module in files else home(module[:-1], path)
        first, *rest = path
        moves = {"crate": (), "self": module, "super": module[:-1]}
        if first in moves or (*module, first) in files:
            return home(moves.get(first, (*module, first)), rest, False, followed)
        for name, _, _, source in paths.get(module, []):
            if name not in (first, "*") or (module, *source) in followed:
                continue
            onward = (*followed, (module, *source))
            if name == first:
                return home(module, source + rest, True, onward)
            whole = home(module, source[:-1], True, onward)
            if whole is not None and re.search(rf"{_ITEM} {re.escape(first)}\b", code[whole]):
                return whole
        return None if outside else home(module, [])

    graph = {}
    for module, found in paths.items():
        is_index = files[module].endswith(("mod.rs", "lib.rs"))
        homes = {home(*place) for _, public, *place in found if not (public and is_index)}
        graph[files[module]] = {files[other] for other in homes - {None, module}}
    return graph


def python_imports(sources, package):
    """From the text of each file in the package. Imports in functions and for types count too."""
    files, imports = {}, {}
    for name, text in sources.items():
        parts = PurePosixPath(name).with_suffix("").parts
        module = parts[:-1] if parts[-1] == "__init__" else parts
        files[module], imports[module] = name, []
        for node in ast.walk(ast.parse(text)):
            for alias in node.names if isinstance(node, ast.Import | ast.ImportFrom) else []:
                path = (*(getattr(node, "module", None) or "").split("."), *alias.name.split("."))
                path, level = tuple(filter(None, path)), getattr(node, "level", 0)
                if level or path[0] == package:
                    path = parts[:-level] + path if level else path[1:]
                    imports[module].append((alias.asname or alias.name, path))

    def home(path):
        """None for what is compiled."""
        if path in files:
            return path
        module, name = path[:-1], path[-1]
        if module not in files:
            return None
        passed_on = dict(imports[module]) if files[module].endswith("__init__.py") else {}
        return home(passed_on[name]) if passed_on.get(name, path) != path else module

    return {
        files[module]: {files[other] for other in {home(p) for _, p in found} - {None, module}}
        for module, found in imports.items()
    }


def cycles(graph):
    """One cycle for each folder that has any among its own files and subfolders."""
    folders = defaultdict(lambda: defaultdict(set))
    for user, used_files in graph.items():
        for used in used_files:
            a, b = user.split("/"), used.split("/")
            fork = next(n for n in range(len(a)) if a[n] != b[n])
            folders["/".join(a[:fork])][a[fork]].add(b[fork])
    found = {}
    for folder, among in folders.items():
        try:
            graphlib.TopologicalSorter(among).prepare()
        except graphlib.CycleError as error:
            found[folder] = " -> ".join(reversed(error.args[1]))
    return found
