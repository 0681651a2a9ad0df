"""C folders and Python modules use only what the tables in docs/architecture.md allow."""

import ast
import graphlib
import importlib.util
import re
import subprocess
import sys

from program import ROOT

PAGE = (ROOT / "docs" / "architecture.md").read_text()
ROWS = re.findall(r"^\| `([\w/]+)/` \|.*\|(.*)\|$", PAGE, re.M)
ALLOWED = {folder: set(re.findall(r"[\w.]+", uses)) for folder, uses in ROWS}
LIBRARIES = {"mpi.h", "hdf5.h", "cuda_runtime.h", "microhttpd.h"}
PYTHON_ROWS = re.findall(
    r"^\| ([a-z]+) \|.*\|(.*)\|(.*)\|$", PAGE.split("## The Python package")[1].split("\n## ")[0], re.M
)


def test_the_table_has_every_folder_and_each_uses_only_those_above_it():
    assert set(ALLOWED) == {"cuda", "mpi", "io", *(f"src/{path.name}" for path in (ROOT / "src").iterdir())}
    above = set(LIBRARIES)
    for folder, uses in ALLOWED.items():
        assert uses <= above, folder
        above.add(folder.removeprefix("src/"))


def test_each_folder_includes_what_the_table_says():
    for folder, uses in ALLOWED.items():
        files = [path for path in (ROOT / folder).rglob("*") if path.suffix in (".c", ".h", ".cu", ".cuh")]
        text = "".join(path.read_text() for path in files)
        found = set(re.findall(r'#include "([^/"]+)/', text)) - {folder.removeprefix("src/")}
        assert found | LIBRARIES & set(re.findall(r"#include <(.*)>", text)) == uses, folder


def python_imports():
    """The package's modules that each of its modules imports, also within functions or only for types."""
    files = {
        ".".join(path.relative_to(ROOT / "analysis").with_suffix("").parts): path
        for path in (ROOT / "analysis/skerry").rglob("*.py")
    }

    def module(name):
        return next((each for each in (name, f"{name}.__init__") if each in files), None)

    imports = {name: set() for name in files}
    for name, path in files.items():
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.Import):
                imports[name] |= {module(alias.name) for alias in node.names}
            elif isinstance(node, ast.ImportFrom):
                source = importlib.util.resolve_name(
                    "." * node.level + (node.module or ""), name.rpartition(".")[0]
                )
                imports[name] |= {module(f"{source}.{alias.name}") or module(source) for alias in node.names}
        imports[name].discard(None)
        # An import from another folder first runs that folder's __init__.py.
        folders = {used.rpartition(".")[0] for used in imports[name]}
        imports[name] |= {module(folder) for folder in folders if not name.startswith(f"{folder}.")}
    return imports


def test_each_python_layer_imports_what_the_table_says_and_only_from_rows_above_it():
    layers = {name: layer for layer, names, _ in PYTHON_ROWS for name in re.findall(r"\w+", names)}
    imports, above = python_imports(), set()
    assert set(layers) == {name.split(".")[1] for name in imports}
    layer_of = {name: layers[name.split(".")[1]] for name in imports}
    for layer, _, uses in PYTHON_ROWS:
        found = {layer_of[used] for name in imports if layer_of[name] == layer for used in imports[name]}
        assert found - {layer} == set(re.findall(r"\w+", uses)) <= above, layer
        above.add(layer)


def test_no_python_modules_import_each_other_in_a_circle():
    imports = python_imports()
    assert len(list(graphlib.TopologicalSorter(imports).static_order())) == len(imports)


def test_importing_the_package_loads_neither_matplotlib_nor_pettingzoo():
    script = "import sys, skerry; print(*sys.modules)"
    loaded = subprocess.check_output(
        [sys.executable, "-B", "-c", script], cwd=ROOT / "analysis", text=True
    ).split()
    assert "skerry.simulation" in loaded and not {"matplotlib", "pettingzoo"} & set(loaded)
