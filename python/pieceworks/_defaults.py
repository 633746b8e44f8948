"""Defaults that the command's help shows, which must not wait for the packages that use them."""

# The seconds for which an engine may be late, unless another timeout is given.
TIMEOUT = 30.0
