"""What nvcc makes of the kernels. The emulator cannot see what ptxas would fuse or spill."""

import re
import subprocess
from pathlib import Path

from program import BUILD, ROOT

NVCC = re.search("^CMAKE_CUDA_COMPILER:.*=(.*)", (BUILD / "CMakeCache.txt").read_text(), re.MULTILINE)[1]


def faults(source, folder, *flags):
    """The kinds of fault in a file's kernels, each with the first line that shows it."""
    command = [
        NVCC,
        *flags,
        "-I.",
        "-Isrc",
        "-std=c++17",
        "-arch=sm_90",
        "-lineinfo",
        "-Xptxas=-v",
        "--cubin",
        source,
    ]
    log = subprocess.run(
        [*command, "--keep", "--keep-dir", folder, "-o", folder / "out"],
        cwd=ROOT,
        capture_output=True,
        text=True,
    )
    assert log.returncode == 0, log.stderr
    ptx = (folder / f"{Path(source).stem}.ptx").read_text()
    files = {
        n: (ROOT / name).read_text().splitlines() for n, name in re.findall(r'\.file\s+(\d+) "(.*?)"', ptx)
    }
    found, kernel, written = {}, "", ""
    for line in ptx.splitlines():
        if ".entry" in line:
            kernel = line
        if place := re.match(r"\s*\.loc\s+(\d+) (\d+)", line):
            written = files[place[1]][int(place[2]) - 1]
        for fault, shown in {
            "approximate": re.search(r"\.(approx|full)\.", line),
            "flushed": ".ftz." in line,
            "may be fused": re.search(r"\b(add|sub|mul)\.f(32|64)", line),
            "fused": re.search(r"\b(fma|mad)\.rn", line) and not re.search(r"fmaf?\b", written),
            "double": ".f64" in line and "take_measures" not in kernel,
            "local memory": ".local" in line,
        }.items():
            if shown:
                found.setdefault(fault, f"{line.strip()} for {written.strip()}")
    frames = re.findall(r"(\d+) bytes stack frame, (\d+) bytes spill stores", log.stderr)
    assert len(frames) >= ptx.count(".entry") > 0
    if any(frame != ("0", "0") for frame in frames):
        found.setdefault("local memory", frames)
    return found


def test_the_kernels_keep_the_bits_and_stay_in_registers(tmp_path):
    assert faults("cuda/play.cu", tmp_path, "--options-file=cuda/nvcc.flags") == {}


def test_births_keep_the_bits(tmp_path):
    """Settings and fitness are doubles, and a child's arrays need not fit in registers."""
    found = faults("cuda/rounds.cu", tmp_path, "--options-file=cuda/nvcc.flags")
    assert set(found) <= {"double", "local memory"}, found


def test_each_fault_is_noticed(tmp_path):
    source = tmp_path / "careless.cu"
    source.write_text(
        "__global__ void careless(float *x, double *y, int n) {\n"
        "    float table[99];\n"
        "    for (int i = 0; i < n; i++) table[i] = x[i] / x[i + 1];\n"
        "    *x = table[n / 2] * x[1] + x[2];\n"
        "    y[0] += y[1];\n"
        "}\n"
    )
    found = faults(source, tmp_path, "--use_fast_math")
    assert set(found) == {"approximate", "flushed", "may be fused", "fused", "double", "local memory"}
