__all__ = ["connect"]
__version__: str

def connect(callbacks: object) -> None: ...
