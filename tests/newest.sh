#!/usr/bin/env bash
# Runs the Python package's tests on the newest NumPy, pandas and Matplotlib, where a warning of a coming change is
# an error. It needs the build that tests/run.sh makes. Arguments go to pytest.
set -euo pipefail
# shellcheck source=jobs/setup.sh
. "$(dirname "$0")/../jobs/setup.sh"
cd "$root"
export SKERRY_BUILD=$build

# The newest NumPy needs a later Python than Debian 12 has. Without micromamba, pip gives the newest that fits.
python=$build/newest/bin/python
if [ ! -x "$python" ] && command -v micromamba >/dev/null; then
    micromamba create --quiet --yes --prefix "$build/newest" --channel conda-forge python=3.13 pip
elif [ ! -x "$python" ]; then
    /usr/bin/python3 -m venv "$build/newest"
fi
export PIP_ROOT_USER_ACTION=ignore PIP_DISABLE_PIP_VERSION_CHECK=1
"$python" -m pip install --quiet --no-compile --upgrade numpy pandas matplotlib h5py networkx scipy tqdm dendropy onnx pytest pytest-xdist
"$python" -B tests/support/requirements.py
# This also compiles what is imported, for the tests' own processes.
PYTHONDONTWRITEBYTECODE='' "$python" -c 'import h5py, matplotlib.pyplot, networkx, numpy, pandas, pytest, scipy.spatial
print(*(f"{module.__name__} {module.__version__}" for module in (numpy, pandas, matplotlib)), sep=", ")'

# These test Octave, Jupyter and MPI, and not what is newer here.
others=(--ignore=tests/analysis/test_matlab.py --ignore=tests/python/test_{notebook,ranks}.py)
warnings=(-Werror::{Deprecation,PendingDeprecation,Future}Warning)
"$python" -B -m pytest -q -p no:cacheprovider --numprocesses "$(nproc)" --dist loadfile "${warnings[@]}" "${others[@]}" \
    "$@" tests/analysis tests/python
