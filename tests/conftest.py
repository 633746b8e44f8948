import gc
import os

# The tests already use every core, on which the idle threads of NumPy's BLAS would spin.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


def pytest_collection_finish():
    """What has been imported by now stays, so no collection of garbage needs to go through it."""
    gc.freeze()
