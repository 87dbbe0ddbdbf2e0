// Findings that need the driver's help to name their cause.
#include "tests/driver/workspace.h"

namespace cubelab::driver {
namespace {

using testing::ContainsRegex;

class Blame : public Workspace {
protected:
    /// `kernel` defines K(GM_ADDR, int, uint32_t), which gets 1 MiB and the program's two arguments. In case 0 there
    /// are 3 GiB more, which nothing touches.
    static void Build(const std::string& kernel, const Words& options = {})
    {
        Write("a.asc", "#include \"kernel_operator.h\"\nusing namespace AscendC;\n" + kernel + R"(
            #include <cstdlib>
            #include "acl/acl.h"
            int main(int, char** values) {
                void* memory;
                aclInit(nullptr), aclrtSetDevice(0), aclrtMalloc(&memory, 1 << 20, ACL_MEM_MALLOC_HUGE_FIRST);
                aclrtMemset(memory, 1 << 20, 0, 1 << 20);
                if (void* spare; atoi(values[1]) == 0) { aclrtMalloc(&spare, 3ULL << 30, ACL_MEM_MALLOC_HUGE_FIRST); }
                K<<<1, 0, nullptr>>>(memory, atoi(values[1]), atoi(values[2]));
                aclrtSynchronizeDevice();
            })");
        CompileCleanly(Command{{"a.asc"}}.Add(options).words);
    }

    static std::string Report(int which, int value)
    {
        return Execute({"./a.out", std::to_string(which), std::to_string(value)}).err;
    }
};

TEST_F(Blame, AValueThatWrapsOnItsWayToAnAddressOrAField)
{
    Build(R"(struct Rows { uint32_t start; __aicore__ void Set(uint32_t n) { start = n * n; } };
        __aicore__ inline int64_t Pitch(int n) { return n * n * 2; }
        __global__ __vector__ void K(GM_ADDR memory, int which, uint32_t n) {
            GlobalTensor<uint8_t> g; g.SetGlobalBuffer(memory);
            LocalTensor<uint8_t> tile(TPosition::VECCALC, 0, 1 << 17);
            if (which == 0) { Rows rows; rows.Set(n); DataCopy(tile, g[rows.start], 32); }
            if (which == 1) { memory[Pitch(n)] = 1; }
            if (which == 2) { const uint32_t low = uint64_t(n) * n; DataCopy(tile, g[low], 32); }
            if (which == 3) { DataCopyPad(tile, g, DataCopyParams(1, uint16_t(n), 0, 0), DataCopyPadParams()); }
            if (which == 4) { const uint16_t bytes = n; DataCopyParams p; p.blockLen = bytes; DataCopyPad(tile, g, p, DataCopyPadParams()); }
            if (which == 5) { Duplicate(tile.ReinterpretCast<half>(), half(0), 128, uint8_t(n), 1, 8); }
            if (which == 6) {
                const uint32_t hash = n * 1664525U + 1, before = n - 65537;
                DataCopy(tile, g[hash % 64 + (n * n * n & 63) + (before * 32 + 32)], 32);
            }
        })");
    EXPECT_THAT(Report(0, 65536),
                ContainsRegex("^a.asc:3: error: [^\n]*offset 4294967296 in 32 bits, where it wraps to 0"));
    EXPECT_THAT(Report(1, 65536), ContainsRegex("^a.asc:4: warning: [^\n]*offset 8589934592 "));
    EXPECT_THAT(Report(2, 65536), ContainsRegex("^a.asc:10: warning: [^\n]*offset 4294967296 "));
    EXPECT_THAT(Report(3, 65568), ContainsRegex("^a.asc:11: error: [^\n]*narrows 65568 to 16 bits[^\n]*leaves 32"));
    EXPECT_THAT(Report(4, 65568), ContainsRegex("^a.asc:12: warning: [^\n]*65568"));
    EXPECT_THAT(Report(5, 257), ContainsRegex("^a.asc:13: error: [^\n]*narrows 257 to 8 bits"));
    for (int which = 0; which < 6; ++which) {
        EXPECT_EQ(Report(which, 224), "") << which;
    }
    EXPECT_EQ(Report(6, 65536), "");
}

TEST_F(Blame, TheUsersLineThoughOurFunctionIsNotInlined)
{
    for (const char* level : {"-O0", "-O2"}) {
        Build(R"(#define ASCENDC_CUBE_ONLY
            #include "lib/matmul_intf.h"
            using Half = MatmulType<TPosition::GM, CubeFormat::ND, half>;
            constexpr MatmulConfig CONFIG = GetMMConfig<MatmulConfigMode::CONFIG_NORM>(MatmulShapeParams{32, 32, 32, 32, 32, 32});
            constexpr auto TILING = GetMatmulApiTiling<Half, Half, Half, Half>(CONFIG);
            __global__ __cube__ void K(GM_ADDR memory, int which, uint32_t offset) {
                GlobalTensor<half> g; g.SetGlobalBuffer((__gm__ half*)memory);
                TPipe pipe; MatmulImpl<Half, Half, Half, Half, TILING> product;
                product.Init((TCubeTiling*)nullptr, &pipe); product.SetOrgShape(32, 32, 32);
                product.SetTensorA(g); product.SetTensorB(g);
                if (which == 0) { product.IterateAll(g[offset]); }
                if (which == 1) { product.IterateAll(g[offset + 16]); }
                product.End();
            })",
              {level});
        EXPECT_EQ(Report(0, 4096), "");
        for (const int which : {0, 1}) {
            const std::string report = Report(which, (1 << 19) - 512);
            EXPECT_THAT(report, testing::StartsWith("a.asc:" + std::to_string(13 + which) + ": error: ")) << level;
            EXPECT_THAT(report, Not(HasSubstr(".h:")));
        }
    }
}

TEST_F(Blame, ACompileErrorInOurTemplatesStandsOnTheUsersLine)
{
    Write("a.asc", R"(#include "kernel_operator.h"
        __global__ __vector__ void K(AscendC::LocalTensor<float> x) {
            AscendC::DataCopy(x, 1, 2, 3, 4, 5, 6, 7);
        })");
    const std::string overloads = Refusal(Compile({"-c", "a.asc"}));
    EXPECT_THAT(overloads, testing::StartsWith("a.asc:3:13: error: no matching function"));
    EXPECT_LE(Count(overloads, "\n"), 8) << overloads;

    Write("a.asc", "__global__ __mix__(2, 2) void K() {}");
    EXPECT_THAT(Refusal(Compile({"-c", "a.asc"})), ContainsRegex("^a.asc:1:[0-9]+: error: [^\n]*in the ratio"));
}

}  // namespace
}  // namespace cubelab::driver
