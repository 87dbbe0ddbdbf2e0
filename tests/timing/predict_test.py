"""cubelab predict, and the prediction that gemm and run give."""

import os
import unittest

from numpy_case import NumpyCase, read

EXAMPLE = os.path.join(os.path.dirname(__file__), "../../examples/basic_matmul.asc")
GUIDE = "--policy preload,shuffle-k,unit-flag"


class Predict(NumpyCase):
    def time(self, line):
        return self.json(f"predict {line}")["predicted_us"]

    def test_summary(self):
        text = self.cubelab("predict 1024 576 6144 --l1 128x256x256 --l0 128x256x64").stdout
        self.assertIn("24 tiles on 20 cores: 4 of them take 2, the others 1", text)
        self.assertIn("L1 384 of 512, L0A 32 of 64, L0B 64 of 64, L0C 128 of 128 KiB", text)
        self.assertIn("a model, not a measurement", text)

    def test_roofline_is_the_documented_peak(self):
        report = self.json("predict 4096 4096 4096 --l1 128x256x256 --cores 1")
        self.assertAlmostEqual(report["roofline"]["cube_us"], 4096**3 / 4096 / 20 / 1800, places=3)
        self.assertGreater(report["predicted_us"], report["roofline"]["us"])
        self.assertAlmostEqual(report["cores"][0]["busy_us"]["M"] / report["roofline"]["cube_us"], 20, delta=0.5)
        self.assertEqual(report["tiles_per_core"], [512])
        self.assertEqual(self.json("predict 16 8192 8192")["bound"], "HBM bandwidth")

    def test_roofline_is_the_problems_whatever_the_tile(self):
        for problem in ["1 4096 4096 --dtype bf16 --layout-b dn --chip 950PR", "100 1000 3000 --l2 warm"]:
            configs = ["", "--l1 16x32x32", "--l1 16x256x16", "--l1 32x48x48 --split-k 3 --pad-b rows"]
            rooflines = [self.json(f"predict {problem} {config}")["roofline"] for config in configs]
            for roofline in rooflines[1:]:
                for part, time in roofline.items():
                    self.assertAlmostEqual(time, rooflines[0][part], places=6, msg=part)
        report = self.json("predict 1 4096 4096 --dtype bf16 --layout-b dn --chip 950PR --l1 16x32x32")
        self.assertEqual(report["necessary_bytes"], 2 * (4096 * 4096 + 2 * 4096))

    def test_every_output_gives_the_error_on_unseen_timings(self):
        error = "17% for matmuls, 20% for whole programs, and far worse for vector code"
        for command in ["predict", "gemm", "tune"]:
            self.assertIn(error, self.cubelab(f"{command} 16 16 16").stdout)
            stated = self.json(f"{command} 16 16 16")["model_error"]
            self.assertEqual((stated["median"], stated["median_for_programs"]), (0.17, 0.2))
            self.assertIn(error, stated["text"])
        self.assertIn(error, self.cubelab(f"run {EXAMPLE} --profile page -- 64 64 64").stderr)
        self.assertIn(error.encode(), read("page/report.html"))

    def test_a_real_run_on_any_threads_gives_the_same_time(self):
        for line in ["300 520 700", "64 64 3000 --split-k 5 --pad-a rows"]:
            for threads in "13":
                os.environ["CUBELAB_THREADS"] = threads
                self.addCleanup(os.environ.pop, "CUBELAB_THREADS", None)
                self.assertEqual(self.json(f"gemm {line}")["predicted_us"], self.time(line))

    def test_a_warm_l2_is_faster(self):
        self.assertLess(self.time("16 4096 4096 --l2 warm"), 0.8 * self.time("16 4096 4096"))

    def test_balancing_the_load_pays_only_with_aligned_rows(self):
        """The CATLASS guide measured 181.4 against 139.6 us with B in NZ, and 238.8 against 252.4 in ND."""
        for layout, measured in [("nz", [181.4, 139.6]), ("nd", [238.8, 252.4])]:
            line = f"20 6144 16384 --layout-b {layout} {GUIDE} --swizzle 3,0"
            times = [self.time(f"{line} --l1 {tile}") for tile in ["128x256x256", "32x320x128"]]
            self.assertEqual(times[0] < times[1], measured[0] < measured[1])
            for time, want in zip(times, measured, strict=True):
                self.assertAlmostEqual(time / want, 1, delta=0.15)

    def test_run_prints_it_unless_told_not_to(self):
        self.assertRegex(
            self.cubelab(f"run {EXAMPLE} -- 64 64 64").stderr, r"predicted to take \d+\.\d us on the 910B3"
        )
        self.assertEqual(self.cubelab(f"run {EXAMPLE} --no-time -- 64 64 64").stderr, "")

    def test_refusals(self):
        self.refused("predict", "M N K")
        self.refused("predict 8 8 8 --l2 tepid", "neither cold nor warm")
        self.refused("predict 1000000 1000000 1000000", "of memory")
        self.refused("predict 65536 65536 65536 --l1 16x16x16", "too many to time")


if __name__ == "__main__":
    unittest.main()
