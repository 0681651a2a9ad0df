"""Where cJSON is not installed, and its repository cannot be reached."""

import os
import subprocess

from program import ROOT

PROJECT = f"""
cmake_minimum_required(VERSION 3.21)
project(user C)
include({ROOT}/cmake/Cjson.cmake)
add_executable(user user.c)
target_link_libraries(user cjson)
"""


def configure(folder, **variables):
    (folder / "CMakeLists.txt").write_text(PROJECT)
    (folder / "user.c").write_text("#include <cjson/cJSON.h>\nint main(void) { return supplied(); }\n")
    nowhere = {"GIT_CONFIG_COUNT": "1", "GIT_CONFIG_KEY_0": f"url.{folder}/none/.insteadOf"}
    options = (
        "-DSKERRY_DOWNLOAD=ON",
        "-DCMAKE_FIND_USE_CMAKE_SYSTEM_PATH=OFF",
        "-DCMAKE_IGNORE_PREFIX_PATH=/usr;/",
    )
    return subprocess.run(
        ["cmake", "-S", folder, "-B", folder / "build", *options],
        env=os.environ | nowhere | {"GIT_CONFIG_VALUE_0": "https://", "CJSON_SOURCE": ""} | variables,
        capture_output=True,
        text=True,
    )


def test_one_short_error_says_how_to_supply_it_and_that_works(tmp_path):
    refused = configure(tmp_path)
    assert refused.returncode and "CJSON_SOURCE" in refused.stderr and len(refused.stderr) < 500
    assert "has no cJSON.c" in " ".join(configure(tmp_path, CJSON_SOURCE=str(tmp_path)).stderr.split())
    (tmp_path / "cJSON.h").write_text("int supplied(void);\n")
    (tmp_path / "cJSON.c").write_text("int supplied(void) { return 42; }\n")
    assert configure(tmp_path, CJSON_SOURCE=str(tmp_path)).returncode == 0
    subprocess.run(["cmake", "--build", tmp_path / "build"], check=True)
    assert subprocess.run([tmp_path / "build/user"]).returncode == 42
