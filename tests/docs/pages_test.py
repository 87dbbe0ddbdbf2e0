"""The manual says what the headers and the examples do. Nothing is compiled here."""

import re
import textwrap
import unittest

from headers import code, fields, functions, headers
from manual import FENCE, ROOT, blocks, code_words, page, section

VENDORS = set(re.findall(r"\w+", (ROOT / "tests/headers/vendor_names.txt").read_text()))
SOURCE = "".join(code(path) for path in headers("sdk") + headers("matmul"))
SPELLED = set(re.findall(r"\w+", SOURCE))
INTRINSIC_HEADERS = [path for path in headers("sdk/cce") if path.stem not in ("print", "dump_pointer")]
PASTED_SUFFIXES = set(re.findall(r"##(_\w+)", SOURCE))


def is_in_a_header(name):
    """A name that ends in * stands for any with that start."""
    if name.endswith("*"):
        return any(word.startswith(name[:-1]) for word in SPELLED)
    return any(name.removesuffix(suffix) in SPELLED for suffix in {"", *PASTED_SUFFIXES})


class Examples(unittest.TestCase):
    def test_both_languages_have_the_same_steps_code_and_commands(self):
        english, chinese = "tutorial.md", "tutorial.zh-CN.md"
        self.assertEqual(blocks(english), blocks(chinese))
        for name in (english, chinese):
            steps = re.split(r"(?m)^## (\d)\. ", page(name))
            self.assertEqual(steps[1::2], list("1234567"))
            for step in steps[2::2]:
                self.assertIn("```console\n$ ", step)

    def test_code_is_quoted_from_the_program_that_is_linked_above_it(self):
        for name in ("tutorial.md", "blaze-policies.md"):
            quotes = [block for block in blocks(name) if block.language == "cpp"]
            self.assertTrue(quotes)
            for quote in quotes:
                indented = [textwrap.indent(quote.text, " " * depth) for depth in (0, 4, 8)]
                program = quote.example.read_text()
                self.assertTrue(any(text in program for text in indented), f"{quote.example} lacks:\n{quote.text}")

    def test_links_lead_somewhere(self):
        for path in [*ROOT.glob("README*.md"), *ROOT.glob("docs/*.md")]:
            prose = re.sub(r"`[^`]*`", "", FENCE.sub("", path.read_text()))
            for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
                with self.subTest(page=path.name, link=f"{file}#{anchor}"):
                    target = path.parent / file if file else path
                    self.assertTrue(target.exists())
                    if anchor:
                        titles = re.findall(r"(?m)^#+ (.*)", target.read_text().lower())
                        self.assertIn(anchor, [re.sub(r"[^\w -]", "", title).replace(" ", "-") for title in titles])


class Names(unittest.TestCase):
    maxDiff = None

    def assert_listed(self, declared, landmarks, *pages):
        """The landmarks show that the headers were found and understood."""
        self.assertLessEqual(landmarks, declared)
        listed = set().union(*(code_words(page(name)) for name in pages))
        self.assertEqual(sorted(declared - listed), [], f"add these to docs/{pages[0]}")

    def test_the_kernel_api_is_all_listed(self):
        vector = {"vector", "reg", "high_level"}
        paths = set(headers("sdk")) - set(INTRINSIC_HEADERS)
        found = functions(path for path in paths if vector.isdisjoint(path.relative_to(ROOT).parts))
        classes = ("GlobalTensor", "LocalTensor", "LocalMemAllocator", "TPipe", "TQueBind", "TBuf", "Mutex")
        members = set().union(*(found[name] for name in classes)) - {"Operand", "Pool"}  # these serve the sdk itself
        landmarks = {"DataCopy", "Mmad", "EnQue", "Lock"}
        pages = ("kernel-api.md", "vector-api.md", "register-api.md", "high-level-rows.md", "intrinsics.md")
        self.assert_listed(found[""] & VENDORS | members, landmarks, *pages)

    def test_the_intrinsics_are_all_listed(self):
        names = (ROOT / "tests/headers/vendor_names.txt").read_text().split("the rest of the C API.")[1].split("#")[0]
        spelled = set(re.findall(r"\w+", "".join(code(path) for path in INTRINSIC_HEADERS if path.stem != "refused")))
        words = spelled.intersection(re.findall(r"(?<= )[a-z]\w*(?=\s)", names))
        calls = {word for word in words if not word.endswith(("_t", "_config", "Mode"))}
        self.assertLessEqual({"mad", "vadd", "asc_sync_vec", "vconv_f322f16"}, calls)
        text = page("intrinsics.md").split("## Not supported")[0]
        listed = {name + suffix for name in code_words(text) for suffix in ("", "_sync")}
        starts = tuple(re.findall(r"`(\w+)\*`", text))
        self.assertEqual(sorted(name for name in calls - listed if not name.startswith(starts)), [])

    def test_the_host_api_is_all_listed(self):
        found = functions(headers("sdk"))
        declared = {name for name in found[""] if name.startswith("acl")}
        declared |= (found["PlatformAscendC"] | found["PlatformAscendCManager"]) - {"PlatformAscendC"}
        self.assert_listed(declared, {"aclInit", "aclGetRecentErrMsg", "GetCoreNumAic", "GetInstance"}, "host-api.md")

    def test_the_matmul_api_is_all_listed(self):
        found = functions(headers("matmul"))
        classes = {"Settings", "Iteration", "Batches", "MatmulApiTilingBase", "MultiCoreMatmulTiling"}
        members = set().union(*(found[name] for name in classes | {"BatchMatmulTiling"})) - classes - {"GetLink"}
        free = {name for name in found[""] if name in VENDORS or name.startswith("Matmul")}
        self.assert_listed(members | free, {"SetTensorA", "IterateBatch", "SetDim", "GetMDLConfig"}, "matmul-api.md")

    def test_every_listed_name_is_in_a_header(self):
        others = {"ascendc_library", "bounds", "race", "ORIG_DTYPE_*"}  # of CMake, findings, and an operator's build
        others |= {"EFAULT", "SIGSEGV", "_exit", "quick_exit"}  # of the C library
        for name in ("kernel-api.md", "intrinsics.md", "host-api.md", "matmul-api.md"):
            text = FENCE.sub("", page(name)).split("## Not supported")[0]
            spans = re.findall(r"`([^`]+)`", text)
            words = {word for span in spans if re.fullmatch(r"[\w:]+\*?", span) for word in span.split("::")}
            self.assertEqual(sorted(word for word in words - others if not is_in_a_header(word)), [], name)
            for header in (span for span in spans if span.endswith(".h")):
                self.assertTrue(any((ROOT / root / "include" / header).exists() for root in ("sdk", "matmul")), header)

    def test_what_is_called_undeclared_is(self):
        names = code_words(re.search(r"(?m)^\| Not declared \|.*", page("kernel-api.md"))[0])
        self.assertTrue(names)
        self.assertEqual(names & SPELLED, set())


class Fields(unittest.TestCase):
    def test_tables_have_the_fields_of_their_structs_in_order(self):
        basic, mx = "library/blaze/ops_tensor/matmul.h", "library/blaze/ops_tensor/quant_matmul.h"
        kernel = "ForSchedule<BlockMmad, KernelMmadWithScaleMx>"
        tables = {
            "The basic kernel's Params": (basic, "struct FourParams"),
            "Its mmadParams": (basic, "struct BasicMmadParams"),
            "Its schParams": (basic, "struct BlockSchedulerMatmulBasic", "struct Params"),
            "The MX kernel's Params": (mx, kernel, "struct Params"),
            "Its addresses, mmadParams": (mx, "struct QuantMmadParams"),
            "Its l1Params": (mx, kernel, "struct L1Params"),
            "Its last round, schParams": (mx, "struct TailSplitParams"),
            "Its qbmmParams": (mx, kernel, "struct QBMMTiling"),
            "Patch": ("library/blaze/epilogue/patch.h", "struct Patch"),
        }
        for heading, struct in tables.items():
            with self.subTest(heading):
                text = section("blaze.md" if heading == "Patch" else "blaze-policies.md", heading)
                listed = re.findall(r"`(\w+)`", " ".join(re.findall(r"(?m)^\| (`[^|]*)", text)))
                self.assertEqual(listed, fields(*struct))


if __name__ == "__main__":
    unittest.main()
