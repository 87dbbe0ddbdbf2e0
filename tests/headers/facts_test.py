"""What differs between the vendor's architectures and build modes differs here too."""

import os
import subprocess
import tempfile
import unittest
from pathlib import Path

DRIVER = Path(os.environ["CUBELAB"]).with_name("cubelab-c++")
BRANCH = """
#if ORIG_DTYPE_X == DT_BF16
constexpr bool IS_BF16 = true;
#else
constexpr bool IS_BF16 = false;
#endif
"""


class Facts(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def driver(self, code, *flags):
        (self.folder / "k.asc").write_text('#include "kernel_operator.h"\n' + code + "\n")
        return subprocess.run([DRIVER, *flags, "k.asc"], cwd=self.folder, check=False, capture_output=True, text=True)

    def accepts(self, code, *flags):
        result = self.driver(code, "-fsyntax-only", *flags)
        self.assertEqual((result.returncode, result.stderr), (0, ""))

    def refuses(self, code, *flags):
        result = self.driver(code, "-fsyntax-only", *flags)
        self.assertNotEqual(result.returncode, 0)
        return result.stderr

    def test_an_operators_type_codes_are_macros_with_the_hosts_values(self):
        self.accepts(BRANCH + "static_assert(!IS_BF16 && DT_BF16 == 27);", "-DORIG_DTYPE_X=DT_FLOAT16")
        self.accepts(BRANCH + "static_assert(IS_BF16 && FORMAT_FRACTAL_NZ == 29);", "-D", "ORIG_DTYPE_X=DT_BF16")

    def test_a_single_source_program_may_not_test_them_with_if(self):
        errors = self.refuses("#define ORIG_DTYPE_X DT_FLOAT16" + BRANCH)
        self.assertRegex(errors, r"k.asc:3:\d+: error: 'DT_\w+' is an enumerator in a single-source program")
        self.accepts("#if FORMAT_OF_MY_OWN || DT_MINE\n#endif\nstatic_assert(AscendC::DT_BF16 == 26);", "-Werror")

    def test_released_ub_counts_on_the_cores_of_dav_3510(self):
        code = "#ifdef __NPU_ARCH__\nstatic_assert(ASC_UB_SIZE == SIZE);\n#else\nstatic_assert(!ASC_UB_SIZE);\n#endif"
        flags = ["--cce-disable-asc-reserved-ubuf", "--cce-disable-vf-stack-reserved-ubuf"]
        self.accepts(code, "--npu-arch=dav-3510", "-DSIZE=250*1024", flags[0])
        self.accepts(code, "--npu-arch=dav-3510", "-DSIZE=256*1024", *flags)
        self.accepts(code, "--npu-arch=dav-2201", "-DSIZE=192*1024-256", *flags)

    def test_dav_2201_refuses_what_the_vendors_headers_refuse(self):
        lines = [
            "AscendC::MmadParams params; params.disableGemv = true;",
            "hifloat8_t value;",
            "bool toUb = AscendC::CFG_NZ.isToUB;",
            "static_assert(!std::is_same_v<fp8_e4m3fn_t, fp4x2_e2m1_t>);",
            "auto mode = QF322FP8_PRE;",
            "auto mask = AscendC::MicroAPI::CreateMask<float>();",
        ]
        code = "__global__ __vector__ void Kernel() {\n" + "\n".join(lines) + "}"
        self.accepts(code, "--npu-arch=dav-3510")
        errors = self.refuses(code, "--npu-arch=dav-2201")
        for number in range(len(lines)):
            self.assertRegex(errors, rf"k.asc:{number + 3}:\d+: error")
        self.assertIn("but it does for dav-3510", errors)

    def test_a_programs_own_functions_win(self):
        self.accepts("""
            #include "lib/matmul_intf.h"
            using namespace AscendC;
            constexpr int ONE_BLOCK_SIZE = 32;
            namespace AscendC::Std { template <class...> constexpr bool always_false_v = false; }
            template <class T, class U> __aicore__ constexpr auto CeilDiv(T a, U b) { return (a + b - 1) / b; }
            template <class T> __aicore__ int Subs(const LocalTensor<T>&, const LocalTensor<T>&, T, uint32_t);
            __aicore__ inline int asc_init() { return ONE_BLOCK_SIZE; }
            __global__ __vector__ void Kernel() {
                static_assert(CeilDiv(uint64_t{1} << 40, 16U) == uint64_t{1} << 36);
                static_assert(AscendC::CeilDiv(65536 + 32 + 0U, 16) == 2, "the vendor's takes 16 bits");
                static_assert(std::is_same_v<int, decltype(Subs(LocalTensor<float>(), LocalTensor<float>(), 1.0F, 8))>);
            }""", "-w")  # fmt: skip

    def test_the_compilers_own_functions_and_types(self):
        code = """
            #include "acl/acl.h"
            __global__ __vector__ void Kernel(float x, int64_t n) {
                static_assert(std::is_same_v<__bf16, bfloat16_t> && std::is_same_v<__fp16, half>);
                static_assert(std::is_same_v<decltype(sqrt(x)), float>);
                AscendC::printf("%f %d %f %d %d\\n", sqrt(x), AscendC::Std::sqrt(n), abs(-x), std::max(1, 2),
                                AscendC::Std::max(uint8_t{1}, 300));
            }
            int main() { aclInit(nullptr); aclrtSetDevice(0); Kernel<<<1, nullptr, nullptr>>>(6.25F, 26); }"""
        others = "#include <algorithm>\n#include <math.h>\n#include <cstdlib>\nusing namespace std;\n"
        others += "#ifdef __x86_64__\n#include <immintrin.h>\n#endif\n"
        for before in ("", others):
            self.assertEqual(self.driver(before + code).stderr, "")
            result = subprocess.run(self.folder / "a.out", check=True, capture_output=True, text=True)
            self.assertIn("2.500000 5 6.250000 2 300", result.stdout)


if __name__ == "__main__":
    unittest.main()
