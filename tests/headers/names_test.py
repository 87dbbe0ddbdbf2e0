"""A kernel-facing header takes no name that the vendor's does not, and a program's own names never break one."""

import os
import re
import subprocess
import tempfile
import unittest
from collections import defaultdict
from pathlib import Path

HERE = Path(__file__).parent
ROOT = HERE.parent.parent
DRIVER = Path(os.environ["CUBELAB"]).with_name("cubelab-c++")
ARCHITECTURES = ("2201", "3510")
BASIC, MATMUL, C_API, TENSOR_API = "kernel_operator.h", "lib/matmul_intf.h", "c_api/asc_simd.h", "tensor_api/tensor.h"
SCOPES = ("::", "AscendC::", "AscendC::Std::", "AscendC::Reg::", "AscendC::Te::", "AscendC::Impl::")
NAMESPACES = {"AscendC", "Std", "Reg", "Te", "Impl", "Detail"}
OURS = re.compile(r"(?i:cubelab)|TE_|BLAZE_|_[A-Z_]")
KEYWORDS = [f"__{word}__" for word in ("aicore", "host", "gm", "ubuf", "cbuf", "ca", "cb", "cc", "biasbuf", "fbuf")]


def vendors(headers, arch):
    """By scope, each name's value or None."""
    scopes = defaultdict(dict)
    text = re.sub(r"(?m)^#.*", "", (HERE / "vendor_names.txt").read_text())
    for header, only, entries in re.findall(r"\[(\S+) ?(\d*)\]([^[]*)", text):
        for word in entries.split() if header in headers and only in ("", arch) else []:
            if word == "macros" or word.endswith("::"):
                scope = scopes[word]
            else:
                name, _, value = word.partition("=")
                scope[name] = value or None
    return scopes


class Names(unittest.TestCase):
    maxDiff = None

    @classmethod
    def setUpClass(cls):
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        text = cls.preprocess("3510", [BASIC, MATMUL, "blaze/blaze.h"], "-dD")
        parts = re.split(r'(?m)^# \d+ "([^"]*)".*$', text)
        own, system = "", ""
        for file, code in zip(parts[1::2], parts[2::2], strict=True):
            if "macro_guard" not in file:
                is_own = Path(file).resolve().is_relative_to(ROOT) and not file.startswith("<")
                own, system = (own + code, system) if is_own else (own, system + code)
        words = lambda code: set(re.findall(r"\b[A-Za-z]\w*", re.sub(r'"[^"\n]*"', "", code)))  # noqa: E731
        # The keywords are among the system's words, but for a few.
        taken = words(system) | {"friend", "mutable", "this", "break", "continue", "case", "switch", "sizeof", "else"}
        taken |= {"const_cast", "reinterpret_cast"}
        cls.words = sorted(word for word in words(own) - taken if not OURS.match(word))
        cls.macros = set(re.findall(r"(?m)^#define (\w+)", own))

    @classmethod
    def preprocess(cls, arch, headers, *flags):
        source = cls.folder / "includes.asc"
        source.write_text("".join(f'#include "{header}"\n' for header in headers))
        core = [f"-D__NPU_ARCH__={arch}", "-D__DAV_VEC__"]
        command = [DRIVER, f"--npu-arch=dav-{arch}", "-E", *core, *flags, source]
        return subprocess.run(command, check=True, capture_output=True, text=True).stdout

    def errors(self, code):
        command = [os.environ["CLANG"], "-std=c++17", "-fsyntax-only", "-w", "-ferror-limit=0", "-fno-spell-checking"]
        command += ["-fdeclspec", "-fno-caret-diagnostics"]
        command += [*(f"-D{keyword}=" for keyword in KEYWORDS), "-x", "c++", "-"]
        return subprocess.run(command, input=code, check=False, capture_output=True, text=True).stderr

    def taken(self, arch, headers):
        """Whatever has a name clashes with a variable of that name, or with a union."""
        words = sorted(set(self.words) - self.macros - NAMESPACES)
        probes = [(scope, word) for scope in SCOPES for word in words]
        code = self.preprocess(arch, headers, "-P") + '#line 1 "probe"\n'
        for scope, word in probes:
            probe = f"int {word}; union {word} {{}};"
            code += probe + "\n" if scope == "::" else f"namespace {scope[:-2]} {{ {probe} }}\n"
        errors = self.errors(code)
        self.assertNotRegex(errors, r"(?m)^(?!probe).*error:")
        lines = re.findall(r"(?m)^probe:(\d+):\d+: error: (?:redefinition|use of|declaration|target of)", errors)
        return {probes[int(line) - 1] for line in lines}

    def test_every_name_is_the_vendors(self):
        for arch in ARCHITECTURES:
            for headers in ([BASIC], [BASIC, MATMUL, C_API, TENSOR_API]):
                with self.subTest(arch=arch, headers=headers):
                    allowed = vendors(headers, arch)
                    taken = self.taken(arch, headers)
                    self.assertIn(("AscendC::", "DataCopy"), taken)
                    extra = {scope + name for scope, name in taken if name not in allowed[scope]}
                    macros = re.findall(r"(?m)^#define (\w+)", self.preprocess(arch, headers, "-dM"))
                    extra |= {name for name in self.macros & set(macros) if name not in allowed["macros"]}
                    self.assertEqual(sorted(name for name in extra if not OURS.match(name)), [])

    def test_every_value_is_the_vendors(self):
        headers = [BASIC, MATMUL, C_API, TENSOR_API]
        for arch in ARCHITECTURES:
            with self.subTest(arch):
                checks = [
                    f"static_assert(static_cast<long>({scope}{name}) == {value});\n"
                    for scope, names in vendors(headers, arch).items()
                    for name, value in names.items()
                    if value
                ]
                self.assertGreater(len(checks), 400)
                self.assertEqual(self.errors(self.preprocess(arch, headers, "-P") + "".join(checks)), "")

    def compile(self, arch, code):
        source = self.folder / "own.asc"
        source.write_text(code + (HERE / "every_part.asc").read_text())
        command = [DRIVER, f"--npu-arch=dav-{arch}", "-fsyntax-only", source]
        result = subprocess.run(command, check=False, capture_output=True, text=True)
        self.assertEqual((result.returncode, result.stderr), (0, ""), result.stderr)

    def test_a_programs_macros_stay_out_of_the_headers_and_come_back(self):
        # A word that is pasted together, and so stands in no file, is one of the vendor's.
        files = [file for folder in ("model", "sdk", "library", "matmul") for file in (ROOT / folder).rglob("*.h")]
        spelled = set(re.findall(r"\w+", re.sub(r'//.*|".*"', "", "".join(file.read_text() for file in files))))
        names = sorted(spelled.intersection(self.words) - self.macros)
        names = [name for name in names if not name.startswith(("DT_", "FORMAT_"))]
        names = sorted({*names, "NO", "UNARY", "INT32"})  # preprocessing leaves none of the vector table's words
        self.assertLessEqual({"MODE", "RoundUp", "BLOCK_BYTES"}, set(names))
        code = "".join(f"#define {name} @\n" for name in names)
        code += '#include "kernel_operator.h"\n#include "lib/matmul_intf.h"\n#include "blaze/blaze.h"\n'
        code += "".join(f"#ifndef {name}\n#error {name} is lost\n#endif\n#undef {name}\n" for name in names)
        self.compile("3510", code)

    def test_a_programs_globals_stay_out_of_the_headers(self):
        for arch in ARCHITECTURES:
            with self.subTest(arch):
                # The host pass has the names of dav-3510.
                taken = vendors([BASIC, MATMUL, C_API, TENSOR_API], "3510")["::"]
                names = [word for word in self.words if word not in self.macros and word not in taken]
                self.assertLessEqual({"MakeShape", "CeilDiv", "always_false_v", "Count"}, set(names))
                self.compile(arch, "".join(f"namespace {name} {{}}\n" for name in names))


if __name__ == "__main__":
    unittest.main()
