"""cubelab tune: its winner, the project that it writes, and lists of shapes."""

import os
import subprocess
import unittest
from pathlib import Path

from numpy_case import NumpyCase, write

# These leave a search little to do.
FIXED = (
    "--l1 32x32x64 --l0 32x32x64 --swizzle 1,0 --split-k 1 --buffers 2,2,1 --pad-a none --pad-b none --policy pingpong"
)


def flags(config):
    return " ".join(f"--{name.replace('_', '-')} {value}" for name, value in config.items())


class Tune(NumpyCase):
    def test_beats_the_guide_and_can_be_repeated(self):
        problem = "160 6144 2048 --layout-b nz"
        by_hand = self.json(f"predict {problem} --l1 128x256x256 --swizzle 4,1 --policy preload,shuffle-k,unit-flag")
        tuned = self.json(f"tune {problem}")
        self.assertLessEqual(tuned["predicted_us"], min(by_hand["predicted_us"], tuned["default"]["predicted_us"]))
        times = [candidate["predicted_us"] for candidate in tuned["candidates"]]
        self.assertEqual((times[0], times), (tuned["predicted_us"], sorted(times)))
        run = self.json(f"gemm {problem} {flags(tuned['config'])}")
        self.assertEqual((run["verified"], run["findings"], run["predicted_us"]), (True, [], tuned["predicted_us"]))

    def test_splits_a_long_k_and_says_so(self):
        text = self.cubelab("tune 128 128 200000 --l1 128x128x256").stdout
        self.assertRegex(text, r"Split-K|Stream-K")
        self.assertIn("the model's best", text)
        self.assertRegex(text, r"median error is \d+%")

    def test_keeps_what_is_fixed(self):
        for candidate in self.json("tune 200 300 400 --cores 7 --policy preload --split-k 1 --swizzle 2,1")[
            "candidates"
        ]:
            config = candidate["config"]
            self.assertEqual(
                [config[key] for key in ("cores", "policy", "split_k", "swizzle")], [7, "preload", 1, "2,1"]
            )

    def test_emits_a_project_that_builds_and_verifies(self):
        self.cubelab("tune 70 90 300 --dtype int8 --dequant token --bias --epilogue gelu --layout-b nz --emit project")
        for path in Path("project").rglob("*.*"):
            self.assertNotIn("cubelab", path.read_text().lower(), path)
        # The library comes first on the include path, so it must hide no header of the toolkit but its Tensor API.
        prefix = Path(os.environ["CUBELAB"]).parent.parent
        for path in Path("project/library").rglob("*.h"):
            for toolkit in ("include", "include/matmul/include"):
                self.assertFalse((prefix / toolkit / path.relative_to("project/library")).exists(), path)
        self.assertIn("__schedmode__(1)", Path("project/matmul_kernel.h").read_text())
        subprocess.run(
            ["cmake", "-S", "project", "-B", "build", "-GNinja", f"-DCMAKE_PREFIX_PATH={prefix}"], check=True
        )
        subprocess.run(["cmake", "--build", "build"], check=True)
        self.assertEqual(subprocess.check_output(["build/matmul"], text=True), "verified 6300 of 6300 elements\n")
        self.refused("tune 8 8 8 --emit project", "nothing is overwritten")


class Shapes(NumpyCase):
    def shapes(self, data):
        write("shapes.csv", data)
        return [
            (each["name"], each["problem"]["text"]) for each in self.json(f"tune --shapes shapes.csv {FIXED}")["shapes"]
        ]

    def test_reads_what_spreadsheets_save(self):
        clean = "name,m,n,k,layout_b\n注意力 q,16,1024,64,\nup,48,32,64,nd\n"
        want = [
            ("注意力 q", "16x1024x64, fp16 nd x fp16 nd -> fp16 nd"),
            ("up", "48x32x64, fp16 nd x fp16 nd -> fp16 nd"),
        ]
        for data in [
            clean.encode(),
            f"Shapes of the model,,,,\n\n{clean}Total,64,1056,128,\n".encode(),
            clean.replace("\n", "\r\n").encode("utf-8-sig"),
            clean.replace(",", "\t").encode("utf-16"),
            clean.replace(",", ";").replace("\n", "\r").encode("gbk"),
            'sep=,\nName, M ,N,K,Layout B,notes\n"注意力 q",16.0,"1,024",6.4E+01,,"a,\nb"\n,,,,\nup,48,32,64,ND'.encode(),
        ]:
            self.assertEqual(self.shapes(data), want, data)
        self.assertEqual(self.shapes(b"48,32,64\n"), [("", want[1][1])])

    def test_refuses_a_bad_row_before_any_search(self):
        for data, cause in [
            (b"", "no shape"),
            (b"m,n\n1,2\n", "no column 'k'"),
            (b"m,n,k\n1,2,3\n4,5.5,6\n", "line 3: n is '5.5'"),
            (b"m,n,k\n1,2,-3\n", "line 2"),
            (b"m,n,k\n1,4,096,3\n", "4 cells"),
            (b"m,n,k,dtype\n1,2,3,fp99\n", "fp99"),
            (b'm,n,k\n"1,2,3\n', "never closed"),
            (b"PK\3\4\0\0\x81", "not text"),
        ]:
            write("bad.csv", data)
            self.refused("tune --shapes bad.csv", "bad.csv", cause)


if __name__ == "__main__":
    unittest.main()
