"""Every way that Arrow has to hold a column of text."""

import pyarrow as pa
import pyarrow.compute


class Capsule:
    """Offers nothing but one of Arrow's methods."""

    def __init__(self, data, method="__arrow_c_stream__"):
        setattr(self, method, getattr(data, method))


def text_layouts(values):
    """The same values in each layout, by name."""
    plain = pa.array(values, pa.string())
    kinds = [pa.string(), pa.large_string(), pa.string_view()]
    kinds += [pa.binary(), pa.large_binary(), pa.binary_view()]
    padded = pa.array(["x", None, *values, "y"], pa.string())
    return {str(kind): pa.array(values, kind) for kind in kinds} | {
        "dictionary": plain.dictionary_encode(),
        "dictionary with a null": plain.dictionary_encode(null_encoding="encode"),
        "runs": pa.compute.run_end_encode(padded)[2:-1],
        "slice": padded[2:-1],
        "chunks": pa.chunked_array([plain[:1], plain[1:1], plain[1:]]),
    }
