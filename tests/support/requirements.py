"""Installs the packages that the tests need and Debian lacks. Their other dependencies are Debian's."""

import shutil
import subprocess
import sys

from program import PYPI

PACKAGES = [
    "cloudpickle==3.1.3",
    "cma==4.6.0",
    "Farama-Notifications==0.0.6",
    "gymnasium==1.4.0",
    "joblib==1.6.0",
    "neat-python==2.0.0",
    "onnxruntime==1.32.0",
    "pettingzoo==1.28.0",
    "phylotrackpy==0.2.4",
    "SuperSuit==3.11.0",
    "tinyscaler==1.2.8",
    "typing_extensions==4.16.0",
]

done = PYPI / "installed.txt"
if not done.exists() or done.read_text().split() != PACKAGES:
    shutil.rmtree(PYPI, ignore_errors=True)
    options = ["--quiet", "--no-deps", "--no-compile", "--target", PYPI]
    subprocess.run([sys.executable, "-m", "pip", "install", *options, *PACKAGES], check=True)
    done.write_text("\n".join(PACKAGES))
