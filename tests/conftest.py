import os

# The tests already use every core, on which the idle threads of NumPy's BLAS would spin.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
