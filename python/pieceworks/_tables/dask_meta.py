"""Telling Dask the types of the columns that hold lists and dicts, so that it can write them.

Dask infers a Parquet schema from an empty frame, its `meta`, where such a column is just `object`.
Ours is of a class that remembers the Arrow types, through whatever Dask makes of it.
"""

from typing import Any, ClassVar

from .._extras import require

_arrow, _pandas = require("pyarrow", "dask"), require("pandas", "dask")
_dispatch = require("dask.dataframe.dispatch", "dask")


class Meta(_pandas.DataFrame):  # type: ignore[name-defined, misc]
    _metadata: ClassVar = ["_nested"]
    _nested: tuple[Any, ...] = ()

    @property
    def _constructor(self) -> type:
        return Meta

    def __setitem__(self, key: Any, value: Any) -> None:
        # A column that is replaced may hold anything.
        names = key if isinstance(key, list) else [key]
        self._nested = tuple(field for field in self._nested if field.name not in names)
        super().__setitem__(key, value)


def with_types(frame: Any, fields: Any) -> Any:
    """`frame`, remembering which of the Arrow `fields` are lists and maps."""
    meta = Meta(frame)
    meta._nested = tuple(field for field in fields if _arrow.types.is_nested(field.type))
    return meta if meta._nested else frame


def _nonempty(meta: Meta) -> Any:
    return with_types(_dispatch.meta_nonempty(_pandas.DataFrame(meta)), meta._nested)


def _schema(meta: Meta, **options: Any) -> Any:
    fields = [field for field in meta._nested if field.name in meta]
    fields = [field for field in fields if meta[field.name].dtype == object]
    plain = _pandas.DataFrame(meta).assign(**{field.name: None for field in fields})
    schema = _dispatch.pyarrow_schema_dispatch(plain, **options)
    for field in fields:
        schema = schema.set(schema.get_field_index(field.name), field)
    return schema


_dispatch.meta_nonempty.register(Meta, _nonempty)
_dispatch.pyarrow_schema_dispatch.register(Meta, _schema)
