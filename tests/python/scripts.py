"""Runs a user's script in a process of its own, with or without mpirun."""

import sys
from textwrap import dedent

from program import PYPI, ROOT, SMALL, skerry

PATH = {"PYTHONPATH": f"{ROOT / 'analysis'}:{PYPI}"}


def write(folder, text):
    path = folder / "script.py"
    path.write_text(f"import skerry\nSMALL = {SMALL!r}\n{dedent(text)}")
    return path


def run(folder, text, env=None, **options):
    return skerry(
        "-B", write(folder, text), program=sys.executable, env=PATH | (env or {}), cwd=folder, **options
    )
