"""cubelab tune: its winner, the project that it writes, and lists of shapes."""

import itertools
import json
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

    def problems(self, text, options=""):
        write("shapes.csv", text.encode())
        return [each["problem"] for each in self.json(f"tune --shapes shapes.csv {FIXED} {options}")["shapes"]]

    def sizes(self, text):
        return [problem["text"].split(",")[0] for problem in self.problems(text)]

    def test_reads_a_few_foreign_letters(self):
        for names, encodings in [
            (["否", "昇腾", "attention输出", "前馈"], ["gbk", "utf-8", "utf-16-be", "utf-32"]),
            (["Schlüssel", "tête", "a – b", "café"], ["cp1252", "utf-8"]),
        ]:
            for name, encoding in itertools.product(names, encodings):
                text = f"name,m,n,k,notes\n{name},16,32,64,the first of the attention layers\n"
                self.assertEqual(self.shapes(text.encode(encoding))[0][0], name, encoding)

    def test_reads_quotes_titles_and_commented_headers(self):
        self.assertEqual(self.shapes(b'name,m,n,k\n"the ""up"", 5",16,32,64\n')[0][0], 'the "up", 5')
        for text in [
            "Shapes, by layer\nm;n;k\n16;32;64\n",
            "# k,n,m\n64,32,16\n",
            "#,k,n,m\n1,64,32,16\n",
            "Shapes,,\n16,32,64\n",
            "```csv\nｍ,ｎ,ｋ\n１６,32,64\n```\n",
            'name,m,n,k\n5" wide,16,32,64\n',
            "# k,n,m\nm,n,k\n#1,1,1\n16,32,64\nm,n,k\n",
        ]:
            self.assertEqual(self.sizes(text), ["16x32x64"], text)
        self.assertIn("are left out: 3\n", self.cubelab(f"tune --shapes shapes.csv {FIXED}").stderr)

    def test_a_file_has_one_decimal_mark(self):
        for text, want in [
            ("m;n;k\n1;2.000;64\n16;1.024;64,0\n", ["1x2000x64", "16x1024x64"]),
            ("m;n;k\n2,000;32,0;1 024\n", ["2x32x1024"]),
            ('m,n,k\n1,"2,000",64\n', ["1x2000x64"]),
            ("m,n,k\n2.000,32.000,64.000\n", ["2x32x64"]),
            ("m,n,k\n2.000,32,1024.000\n", ["2x32x1024"]),
        ]:
            self.assertEqual(self.sizes(text), want, text)

    def test_bias_is_on_or_off_as_the_cell_says(self):
        on, off = ["1", "1.0", "TRUE", "Y", "on", "是"], ["0", "0.0", "False", "N", "off", "否", "None", "-"]
        text = "m,n,k,bias\n" + "".join(f"16,32,64,{word}\n" for word in [*on, *off, ""])
        for options in ["", "--bias"]:
            got = ["bias" in problem["text"] for problem in self.problems(text, options)]
            self.assertEqual(got, [True] * len(on) + [False] * len(off) + [bool(options)])

    def test_a_column_is_understood_or_named(self):
        text = "layer,M,N,K,Data Type,transB,batch_size,layoutA,count,empty\nq,16,32,64,int8,T,8.0,nz,2,\n"
        want = self.json(f"tune 16 32 64 --dtype int8 --layout-b dn --batch 8 --layout-a nz {FIXED}")["problem"]
        self.assertEqual(self.problems(text), [want])
        result = self.cubelab(f"tune --shapes shapes.csv {FIXED} --json")
        self.assertIn("not used: 'count';", result.stderr)
        self.assertEqual(json.loads(result.stdout)["unused_columns"], ["count"])
        self.assertIn("x fp16 nd", self.problems("m,n,k,trans_b\n16,32,64,no\n", "--layout-b dn")[0]["text"])

    def test_a_row_that_cannot_be_tuned_loses_no_other(self):
        write("shapes.csv", b"name,m,n,k\nfirst,16,32,64\nlong,30000,30000,30000\nlast,16,32,32\n")
        report = self.json(f"tune --shapes shapes.csv {FIXED}", 2)
        self.assertEqual([each["name"] for each in report["shapes"]], ["first", "last"])
        self.assertEqual([(each["name"], each["line"]) for each in report["failed"]], [("long", 3)])
        result = self.cubelab(f"tune --shapes shapes.csv {FIXED}", 2)
        self.assertRegex(result.stdout, "(?s)first .*last ")
        self.assertRegex(result.stderr, "line 3, long: .* too many to time")

    def test_refuses_a_bad_row_before_any_search(self):
        for data, cause in [
            (b"", "no shape"),
            (b"m,n\n1,2\n", "no column 'k'"),
            (b"m,n,k\n1,2,3\n4,5.5,6\n", "line 3: n is '5.5'"),
            (b"m,n,k\n1,2,-3\n", "line 2"),
            (b"m,n,k\n1,4,096,3\n", "4 cells"),
            (b"m,n,k,dtype\n1,2,3,fp99\n", "fp99"),
            (b"#REF!,2,3\n4,5,6\n", "line 1: m is '#REF!'"),
            (b"m;n;k\n1;32.000;64\n", "may be 32 or 32000"),
            (b"m;n;k\n16.0;4.096;64\n", "both '16.0' and '4.096'"),
            (b"m,n,k,bias\n1,2,3,maybe\n", "neither yes nor no"),
            (b"m,n,k,transB,layout_b\n1,2,3,true,nd\n", "contradicts"),
            (b"m,n,k,layoutB,layout_b\n1,2,3,nd,dn\n", "two columns"),
            (b'm,n,k\n"1,2,3\n', "never closed"),
            (b"PK\3\4\0\0\x81", "not text"),
        ]:
            write("bad.csv", data)
            self.refused("tune --shapes bad.csv", "bad.csv", cause)


if __name__ == "__main__":
    unittest.main()
