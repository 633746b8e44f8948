"""What the libraries that take our tables need of them."""

from __future__ import annotations

from typing import Any

from .._core.frame import Batches
from .._errors import PieceworksError
from .._extras import require

# The integers and flags that every game or move has. Keys are not listed, since `shift` would turn
# a plain column of them into floats.
_NEVER_NULL = {"game", "ply", "move_number", "material", "legal_move_count"}
_NEVER_NULL |= {"is_check", "is_checkmate"}
_NULLABLE_TYPES = {"int32": "Int32", "uint64": "UInt64", "bool": "boolean"}


def to_pandas(batches: Batches) -> Any:
    """A DataFrame whose types depend on the columns alone, not on which values are null."""
    arrow, pandas = require("pyarrow", "pandas"), require("pandas", "pandas")
    table = arrow.table(batches)
    whole = set() if table.schema.metadata[b"pieceworks.table"] == b"positions" else _NEVER_NULL
    frame = table.to_pandas(date_as_object=False, maps_as_pydicts="strict")
    for field in table.schema:
        if field.name not in whole and (kind := _NULLABLE_TYPES.get(str(field.type))):
            types = {field.type: pandas.api.types.pandas_dtype(kind)}
            frame[field.name] = table[field.name].to_pandas(types_mapper=types.get)
    return frame


class _Capsules:
    """Arrow's capsules, as the object that pyarrow takes them from."""

    def __init__(self, capsule: object) -> None:
        self._capsule = capsule

    def __arrow_c_schema__(self) -> object:
        return self._capsule

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self._capsule


def cast_stream(stream: object, requested_schema: object) -> object:
    """The stream with the types requested. A value that does not fit its type is an error."""
    arrow = require("pyarrow", "arrow")
    schema = arrow.schema(_Capsules(requested_schema))
    reader = arrow.RecordBatchReader.from_stream(_Capsules(stream))
    if schema.names != reader.schema.names:
        raise PieceworksError(
            f"the requested schema has the columns {schema.names}, but the table has "
            f"{reader.schema.names}: choose them with columns="
        )
    try:
        reader.schema.empty_table().cast(schema)
    except arrow.ArrowException as error:
        raise PieceworksError(f"the table cannot have the requested schema: {error}") from None
    tables = (arrow.Table.from_batches([batch]).cast(schema) for batch in reader)
    batches = (batch for table in tables for batch in table.to_batches())
    return arrow.RecordBatchReader.from_batches(schema, batches).__arrow_c_stream__()
