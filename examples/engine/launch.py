"""What is left of a setup.py: build if needed, then start the engine."""

import os
import sys

import gpusetup

try:
    engine = gpusetup.ensure(os.path.dirname(os.path.abspath(__file__)))
except gpusetup.Error as error:
    sys.exit(error.exit_code)  # The cause and the fix are on stderr already.
os.execve(engine.path, [engine.path, *sys.argv[1:]], engine.env)
