from typing import Self, final

__all__ = ["Compressor"]

@final
class Compressor:
    def __new__(cls, name: str, size: int | None) -> Self: ...
    def compress(self, data: bytes, is_last: bool) -> bytes: ...
