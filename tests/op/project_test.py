"""An operator project, from its CMake files to the calls of its own C++ test."""

import os
import shlex
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

PREFIX = Path(os.environ["CUBELAB"]).parents[1]
CMAKE = shlex.quote(os.environ["CMAKE"])
TEST = "g++ -std=c++11 -Wall -Werror project/test/main.cpp -I$ASCEND_HOME_PATH/include -L$ASCEND_HOME_PATH/lib64"


class Project(unittest.TestCase):
    """The steps follow each other, in the order of their names."""

    @classmethod
    def setUpClass(cls):
        directory = tempfile.TemporaryDirectory(prefix="算子 ")
        cls.addClassCleanup(directory.cleanup)
        cls.home = Path(directory.name).resolve()
        shutil.copytree(Path(__file__).parent, cls.home, dirs_exist_ok=True)
        cls.shell(f"{CMAKE} -S project -B build && {CMAKE} --build build --target binary package")
        cls.shell('ASCEND_OPP_PATH="$PWD/opp" build/out/custom_opp_*.run')
        api = "opp/vendors/team/op_api"
        cls.shell(f"{TEST} -I{api}/include -L{api}/lib -lcust_opapi -lnnopbase -lacl_rt")

    @classmethod
    def shell(cls, line, status=0):
        script = f"source {shlex.quote(str(PREFIX))}/set_env.sh && {line}"
        environment = os.environ | {"CUBELAB_CACHE_DIR": str(cls.home / "cache")}
        result = subprocess.run(["bash", "-c", script], cwd=cls.home, env=environment, capture_output=True, text=True)
        assert result.returncode == status, f"{line}: {result.returncode}\n{result.stdout}{result.stderr}"
        return result

    def call(self, line, status=0):
        return self.shell(f"source opp/vendors/team/bin/set_env.bash && {line}", status)

    def test_1_calls_give_their_values_and_refusals_their_causes(self):
        errors = self.call("./a.out right").stderr
        for cause in (
            "aclnnBlendGetWorkspaceSize failed with 561002: the tiling of Blend fails: asked to refuse",
            "the workspace has 8 bytes",
            "has run, and was not made repeatable",
            "x is fp16",
            "x is no live aclTensor",
            "x is null",
        ):
            self.assertIn(cause, errors)
        self.assertNotIn("warning", errors)

    def test_2_parameters_have_the_vendors_names(self):
        header = " ".join((self.home / "opp/vendors/team/op_api/include/aclnn_blend_v1.h").read_text().split())
        self.assertIn(
            "aclnnBlendV1GetWorkspaceSize( const aclTensor* x, const aclScalar* scale, const aclTensorList* terms, "
            "aclTensor* runningTotalRef, const aclTensor* biasOptional, double shift, int64_t offset, "
            "const aclIntArray* stepsOptional, char* modeOptional, bool negates, const aclTensor* yOut, uint64_t*",
            header,
        )

    def test_3_findings_name_the_projects_lines_and_fail_the_program(self):
        errors = self.call("./a.out overrun", 1).stderr
        self.assertRegex(errors, r"warning: .*yOut is not contiguous")
        self.assertRegex(errors, r"project/op_kernel/blend.cpp:\d+: error: ")
        unfinished = self.call("./a.out unfinished", 1)
        self.assertEqual(unfinished.stdout, "561003\n")
        self.assertIn("this branch is not written yet", unfinished.stderr)

    def test_4_another_chip_is_refused(self):
        result = self.call("CUBELAB_CHIP=950PR_9599 ./a.out first")
        self.assertEqual(result.stdout, "561003\n")
        self.assertIn("the package team was built for ascend910b", result.stderr)

    def test_5_an_edit_counts_once_it_is_built(self):
        self.shell("sed -i 's/THOUSAND +/2 * THOUSAND +/' project/op_kernel/blend.cpp")
        self.assertEqual(self.call("./a.out first").stdout, "1322.5\n")
        self.shell(f'{CMAKE} --build build --target package && build/out/*.run --install-path="$PWD/opp"')
        self.assertEqual(self.call("./a.out first").stdout, "2322.5\n")

    def test_6_a_static_package_chooses_its_chip(self):
        self.shell(f"{CMAKE} build -DTYPE=STATIC -DASCEND_COMPUTE_UNIT=ascend950 && {CMAKE} --build build -t install")
        self.shell(f"{TEST} -Ibuild/out/include build/out/lib/libteam.a -lnnopbase -lacl_rt -o static")
        self.assertEqual(self.shell("./static first").stdout, "2222.5\n")

    def test_7_a_missing_kernel_fails_the_build(self):
        (self.home / "project/op_kernel/blend.cpp").unlink()
        self.assertIn("the kernel of Blend is missing", self.shell(f"{CMAKE} --build build -t binary", 2).stderr)

    def test_8_uninstalling(self):
        config = self.home / "opp/vendors/config.ini"
        self.assertEqual(config.read_text(), "load_priority=team\n")
        self.shell("opp/vendors/team/scripts/uninstall.sh")
        self.assertEqual([path.name for path in config.parent.iterdir()], ["config.ini"])
        self.assertEqual(config.read_text(), "load_priority=\n")


if __name__ == "__main__":
    unittest.main()
