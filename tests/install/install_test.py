"""cmake --install, and other projects' ways to the library."""

import os
import subprocess
import unittest
from pathlib import Path

from numpy_case import NumpyCase, write

CHECKOUT = Path(__file__).resolve().parents[2]
CONSUMER = CHECKOUT / "tests/install/consumer"
CMAKE = os.environ["CMAKE"]


def output(*command: str | Path) -> str:
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def build_consumer(option: str) -> None:
    output(CMAKE, "-S", CONSUMER, "-B", "consumer", "-G", "Ninja", "-DCMAKE_CXX_COMPILER=g++", option)
    output(CMAKE, "--build", "consumer")


class Installed(NumpyCase):
    def setUp(self) -> None:
        super().setUp()
        output(CMAKE, "--install", Path(os.environ["CUBELAB"]).parents[1], "--prefix", os.path.abspath("first"))
        self.prefix = Path("first").rename("moved").resolve()

    def test_runs_with_nothing_from_the_checkout(self) -> None:
        self.assertIn("verified", output("moved/bin/cubelab", "gemm", "30", "40", "50"))
        write("answer.asc", (CONSUMER / "kernel/answer.asc").read_bytes())
        self.assertEqual(output("moved/bin/cubelab", "run", "answer.asc"), "42\n")

        output("moved/bin/cubelab-c++", "answer.asc", "-MD", "-MF", "answer.d")
        used = Path("answer.d").read_text() + output("ldd", "a.out", "moved/bin/cubelab", "moved/bin/cubelab-c++")
        used += output("ldd", "moved/bin/cubelab-opbuild", "moved/lib64/libnnopbase.so")
        self.assertIn("moved/include/kernel_operator.h", used)
        self.assertNotIn(str(CHECKOUT), used)
        self.assertEqual([path for path in self.prefix.rglob("*") if self.prefix not in path.resolve().parents], [])

    def test_find_package(self) -> None:
        build_consumer(f"-DCMAKE_PREFIX_PATH={self.prefix}")
        self.assertEqual(output("consumer/tiles"), "20 tiles, 20 cores\n")
        self.assertEqual(output("consumer/kernel/answer"), "42\n")


class Source(NumpyCase):
    def test_fetch_content(self) -> None:
        build_consumer(f"-DCUBELAB_SOURCE={CHECKOUT}")
        self.assertEqual(output("consumer/tiles"), "20 tiles, 1 cores\n")


class Clang(NumpyCase):
    def fake_clang(self, version: str) -> dict[str, str]:
        write("clang++", f"#!/bin/sh\necho {version}\n".encode())
        os.chmod("clang++", 0o755)
        return os.environ | {"CUBELAB_CLANG": os.path.abspath("clang++")}

    def test_a_run_says_what_to_install(self) -> None:
        advice = "apt-get install clang-19 lld-19 llvm-19"
        self.refused("gemm 8 8 8", "'absent++'", advice, env=os.environ | {"CUBELAB_CLANG": "absent++"})
        self.refused("gemm 8 8 8", "is version 14", advice, env=self.fake_clang("14.0.6"))
        self.refused("gemm 8 8 8", "no ld.lld", advice, env=self.fake_clang("19.1.7") | {"PATH": ""})

    def test_a_build_says_what_to_install(self) -> None:
        command = [CMAKE, "-S", CHECKOUT, "-B", "build"]
        result = subprocess.run(command, capture_output=True, text=True, check=False, env=self.fake_clang("14.0.6"))
        self.assertRegex(" ".join(result.stderr.split()), "clang 17 or newer.* 14.0.6.*apt-get install clang-19")


if __name__ == "__main__":
    unittest.main()
