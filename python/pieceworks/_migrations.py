"""Private paths that stored pickles name, and where each of those things is now."""

import sys

# Each name is in a public package, under its own name unless a colon gives another.
_MOVED = {
    "pieceworks._pgn": "",
    "pieceworks._pgn.filter": "Filter",
    "pieceworks._pgn.game": "Game",
    "pieceworks._pgn.lists": "Eval",
    "pieceworks._pgn.node": "Node",
    "pieceworks._pgn.shard": "Shard",
    "pieceworks._pgn.table_input": "_restore:_restore_table_source",
    "pieceworks._pgn.table_shard": "TableShard:_TableShard",
    "pieceworks._engine": "",
    "pieceworks._engine.analysis": "Analysis",
    "pieceworks._engine.options": "Option",
    "pieceworks._engine.pool": "_restore:_restore_analyses",
    "pieceworks._engine.rating": "MatchResult",
}


class MovedModules:
    """An import hook. It is asked last, so it costs other imports nothing."""

    @classmethod
    def find_spec(cls, name: str, path: object, target: object = None) -> object:
        if name not in _MOVED:
            return None
        from importlib.machinery import ModuleSpec

        return ModuleSpec(name, cls, is_package=not _MOVED[name])  # type: ignore[arg-type]

    @staticmethod
    def create_module(spec: object) -> None:
        return None

    @staticmethod
    def exec_module(module: object) -> None:
        names = vars(module)
        old, _, new = _MOVED[names["__name__"]].partition(":")
        if old:
            package = "pieceworks." + names["__name__"].split(".")[1].lstrip("_")
            __import__(package)
            names[old] = getattr(sys.modules[package], new or old)


def install() -> None:
    sys.meta_path.append(MovedModules)  # type: ignore[arg-type]
