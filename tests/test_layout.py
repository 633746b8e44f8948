"""Within a crate or a package, imports point one way, and no file grows too long."""

import pytest
from import_graph import cycles, python_imports, rust_imports
from support import ROOT

# The lowest first: each may use only those before it.
CHESS = ["types", "rules", "position", "variant", "movegen", "setup", "notation", "explain", "game"]
CHESS += ["fairy"]
LONGEST = 510


def sources(folder, pattern):
    paths = sorted((ROOT / folder).rglob(pattern))
    return {p.relative_to(ROOT / folder).as_posix(): p.read_text(encoding="utf-8") for p in paths}


def crate(name):
    return rust_imports(sources(f"src/{name}", "*.rs"))


def test_no_import_cycles():
    graphs = {path.parent.name: crate(path.parent.name) for path in ROOT.glob("src/*/Cargo.toml")}
    graphs["python"] = python_imports(sources("python/pieceworks", "*.py"), "pieceworks")
    found = {
        f"{name}/{folder}": cycle
        for name, graph in graphs.items()
        for folder, cycle in cycles(graph).items()
    }
    assert found == {}


def test_the_arrows_of_chess():
    arrows = {
        (user.split("/")[0], used.split("/")[0])
        for user, used_files in crate("chess").items()
        for used in used_files
    }
    assert {name for arrow in arrows for name in arrow} == set(CHESS)
    assert [(a, b) for a, b in arrows if CHESS.index(a) < CHESS.index(b)] == []


@pytest.mark.parametrize("folder", ["src", "python", "tests", "benches", "fuzz/src"])
def test_no_file_is_too_long(folder):
    texts = sources(folder, "*.rs") | sources(folder, "*.py")
    lengths = {name: text.count("\n") for name, text in texts.items() if "target/" not in name}
    assert lengths and {name: n for name, n in lengths.items() if n > LONGEST} == {}


INDEX = "mod a; mod b; pub use a::A; pub use b::{B, Other as Alias};"


@pytest.mark.parametrize(
    ("a", "cyclic"),
    [
        ("use super::b::B;", True),
        ("use super::{B as Renamed, Missing};", True),
        ("use crate::x::{self, Alias};", True),
        ("fn f() { crate::x::B::new() }", True),
        ("use crate::x; fn f() { x::B::new() }", True),
        ("mod inner { use super::super::B; }", True),
        ("mod inner { use super::B; }", False),
        ('// use super::B;\nconst C: [&str; 1] = ["use super::B;"];', False),
        ("#[cfg(test)]\nmod tests { use crate::x::B; }", False),
        ("use std::b::B;", False),
    ],
)
def test_a_cycle_between_rust_files_is_found(a, cyclic):
    files = {"lib.rs": "mod x;", "x/mod.rs": INDEX, "x/a.rs": a, "x/b.rs": "use super::A;"}
    assert set(cycles(rust_imports(files))) == ({"x"} if cyclic else set())


def test_a_cycle_between_folders_is_found_where_files_have_none():
    files = {"lib.rs": "", "x/mod.rs": "", "x/low.rs": "", "x/high.rs": "use crate::y::middle::M;"}
    files |= {"y/mod.rs": "", "y/middle.rs": "use crate::x::low::L;"}
    assert cycles(rust_imports(files))[""] in ("x -> y -> x", "y -> x -> y")


@pytest.mark.parametrize(
    ("a", "cyclic"),
    [
        ("from .b import B", True),
        ("from . import b", True),
        ("def f():\n    from . import Renamed", True),
        ("import package.b", True),
        ("from . import Compiled\nimport b", False),
    ],
)
def test_a_cycle_between_python_files_is_found(a, cyclic):
    index = "from .a import A\nfrom .b import B as Renamed\nfrom ._core.chess import Compiled"
    files = {"__init__.py": index, "a.py": a, "b.py": "from . import A"}
    assert bool(cycles(python_imports(files, "package"))) == cyclic
