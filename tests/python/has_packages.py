"""Fails unless this Python has all that building and testing the package needs."""

import sys
from importlib.metadata import version

for package in ("numpy", "pandas", "pytest"):
    version(package)
sys.exit(not version("nanobind").startswith("3."))
