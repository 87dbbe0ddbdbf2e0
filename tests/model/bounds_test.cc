#include "model/isa/stream_reader.h"
#include "tests/sdk/on_chip.h"

namespace cubelab::test {
namespace {

using namespace AscendC;
using testing::Each;

TEST(Bounds, ATileThatDoesNotFitSaysWhatWould)
{
    UseChip("910B3");
    const int line = __LINE__ + 4;
    const std::string report = OnCube([] {
        const LocalTensor<half> a(TPosition::A2, 0, 16 * 128);
        const LocalTensor<half> b(TPosition::B2, 0, 128 * 512);
        Mmad(LocalTensor<float>(TPosition::CO1, 0, 16 * 512), a, b, MmadParams(16, 512, 128, 0, false, true));
    });
    EXPECT_THAT(report, Says("bounds_test.cc:" + std::to_string(line) + ": error: Mmad on cube core 0",
                             "L0B, which holds 64 KiB", "needs 128 KiB", "0.5 times", "[bounds]"));
}

TEST(Bounds, EachBufferEndsWhereTheChipsDoes)
{
    const Gm<uint8_t> data(32);
    const auto copyTo = [&](uint32_t address) {
        return OnVector([&] { DataCopy(LocalTensor<uint8_t>(TPosition::VECIN, address, 32), data.Tensor(), 32); });
    };
    UseChip("910B3");
    EXPECT_EQ(copyTo(192 * 1024 - 32), "");
    EXPECT_THAT(copyTo(192 * 1024), Says("writes bytes [196608, 196640) of UB"));
    UseChip("950PR");
    EXPECT_EQ(copyTo(192 * 1024), "");
}

TEST(Bounds, NothingIsWrittenByACopyThatLeavesItsAllocation)
{
    const Gm<int32_t> data(20);
    const auto copy = [&](int64_t first, uint32_t count) {
        const std::vector<int32_t> ones(40, 1);
        return OnVector([&] { DataCopy(data.Tensor()[first], Place(TPosition::VECOUT, ones), count); });
    };
    EXPECT_THAT(copy(0, 40), Says("writes bytes [0, 160) of a GM allocation of 80 bytes, 80 past its end", "stopped"));
    EXPECT_THAT(copy(-8, 16), Says("32 before its start"));
    EXPECT_THAT(copy(int64_t{1} << 40, 8), Says("past its end"));
    EXPECT_THAT(data.Values(), Each(0));
    // A copy may use the rest of the last block; a scalar access may not.
    EXPECT_EQ(copy(0, 24), "");
    EXPECT_THAT(OnVector([&] { data.Tensor().GetValue(20); }), Says("GetValue", "4 past its end"));
}

TEST(Bounds, ReadingOnToTheEndOfAFractalIsAWarning)
{
    UseChip("950PR");
    const Gm<half> matrix(20 * 16);
    const auto read = [&](int rows) {
        return OnCube([&] {
            DataCopy(LocalTensor<half>(TPosition::A1, 0, 1024), matrix.Tensor(),
                     Nd2NzParams(1, rows, 16, 0, 16, 48, 1, 0));
        });
    };
    EXPECT_EQ(read(20), "");
    EXPECT_THAT(read(32), Says("warning", "384 past its end"));
    EXPECT_THAT(read(21), Says("error", "32 past its end"));
    EXPECT_THAT(read(48), Says("error"));
}

TEST(Bounds, AWideLoadMayEndInTheAllocationsPadding)
{
    const Gm<int32_t> list(9);
    const auto words = list.Tensor().ReinterpretCast<uint64_t>();
    EXPECT_THAT(OnVector([&] { words.GetValue(4); }), testing::Not(Says("[bounds]")));
    EXPECT_THAT(OnVector([&] { words.GetValue(5); }), Says("warning", "12 past its end"));
    EXPECT_THAT(OnVector([&] { words.SetValue(4, 0); }), Says("error", "4 past its end"));
}

TEST(Bounds, OnlyDeviceMemoryIsGm)
{
    std::vector<float> host(8);
    const auto copyFrom = [](const float* pointer) {
        return OnVector([&] {
            GlobalTensor<float> tensor;
            tensor.SetGlobalBuffer(pointer);
            DataCopy(LocalTensor<float>(TPosition::VECIN, 0, 8), tensor, 8);
        });
    };
    EXPECT_THAT(copyFrom(host.data()), Says("in no GM allocation", "not a host pointer"));
    EXPECT_THAT(copyFrom(nullptr), Says("the pointer is null"));
    const auto* freed = reinterpret_cast<float*>(Gm<float>(8).Address());
    EXPECT_THAT(copyFrom(freed), Says("has not been freed"));
    static const float TABLE[8] = {1, 2};
    EXPECT_EQ(copyFrom(TABLE), "");
}

/// Compares the cube core's buffers with what they were, outside the bytes that each instruction says it writes.
class FootprintAudit : public StreamReader {
public:
    void BlockBegan(const CoreId& /*core*/, int64_t /*block*/, const MemoryView& /*memory*/) override { last_.reset(); }
    void BlockEnded(const CoreId& /*core*/) override { AuditLast(); }

    void Executing(const CoreId& /*core*/, const Instruction& instruction, const Footprint& /*footprint*/) override
    {
        AuditLast();
        before_ = Snapshot();
        last_ = instruction;
    }

    void AuditLast()
    {
        if (!last_) {
            return;
        }
        const Instruction instruction = *std::exchange(last_, std::nullopt);
        const Buffers after = Snapshot();
        for (const auto& [kind, region, padding, site] : FootprintOf(instruction.operation)) {
            const auto space = static_cast<size_t>(region.start.space);
            if (kind != AccessKind::Read && !after[space].empty()) {
                region.ForEachRun(
                    [&](int64_t at) { std::memcpy(&before_[space][at], &after[space][at], region.runBytes); });
            }
        }
        EXPECT_TRUE(before_ == after) << instruction.site.api << " wrote outside its footprint";
        ++executed;
    }

    int executed = 0;

private:
    using Buffers = std::array<std::string, SPACE_COUNT>;

    static Buffers Snapshot()
    {
        Buffers buffers;
        for (Space space : {Space::L1, Space::L0A, Space::L0B, Space::L0C}) {
            const Core& core = *Core::Current();
            buffers[static_cast<size_t>(space)].assign(
                reinterpret_cast<const char*>(core.HostAddress({.space = space})),
                core.Launch().chip->arch->Capacity(space));
        }
        return buffers;
    }

    Buffers before_;
    std::optional<Instruction> last_;
};

template <class T>
void IssueAtRandom(std::mt19937& random, const GlobalTensor<T>& gm)
{
    using Sum = std::conditional_t<sizeof(T) == 1, int32_t, float>;
    // Mostly small and plausible, sometimes anything.
    const auto n = [&] { return static_cast<int32_t>(random() % 12 == 0 ? random() >> random() % 32 : random() % 9); };
    const auto flip = [&] { return random() % 2 == 0; };
    const LocalTensor<T> l1(TPosition::A1, n() * 32U, 1);
    const LocalTensor<T> l0(flip() ? TPosition::A2 : TPosition::B2, n() * 512U, 1);
    const LocalTensor<Sum> l0c(TPosition::CO1, n() * 1024U, 1);
    const uint8_t pads[4] = {static_cast<uint8_t>(n()), 0, 1, static_cast<uint8_t>(n())};
    const auto small = [&] { return static_cast<uint8_t>(n() % 4); };
    switch (random() % 9) {
        case 0: return DataCopy(l1, gm[n()], DataCopyParams{n(), n(), n(), n()});
        case 1: return DataCopy(l1, gm[n()], Nd2NzParams{n(), n(), n(), n(), n(), n(), n(), n()});
        case 2: return DataCopy(l1, gm[n()], Dn2NzParams{n(), n(), n(), n(), n(), n(), n(), n()});
        case 3: return LoadData(l0, l1, LoadData2DParams{n(), n(), n(), 0, n(), flip(), flip()});
        case 4: return LoadData(l0, l1, LoadData2DParamsV2{small(), small(), n(), n(), n(), n(), flip(), 0});
        case 5: return LoadDataWithTranspose(l0, l1, LoadData2dTransposeParams{n(), n(), n(), n(), n(), flip()});
        case 6:
            SetLoadDataRepeat({n(), n(), flip(), n()});
            return LoadData(l0, l1,
                            LoadData3DParamsV2<T>{pads, n(), n(), n(), n(), n(), small() * 32, n(), small(), small(),
                                                  small(), small(), small(), small(), flip(), false, T(1)});
        case 7:
            return Mmad(l0c, LocalTensor<T>(TPosition::A2, n() * 512U, 1), LocalTensor<T>(TPosition::B2, n() * 512U, 1),
                        MmadParams{n() % 99 * 5, n() % 99 * 5, n() % 99 * 5, 0, flip(), flip()});
        default:
            return Fixpipe<int8_t, Sum, CFG_NZ>(l1.template ReinterpretCast<int8_t>(), l0c,
                                                FixpipeParamsV220{n() % 99 * 9, n(), n(), n(), flip(),
                                                                  sizeof(T) == 1 ? REQ8 : QF322B8_PRE, 0x3f800000});
    }
}

TEST(Bounds, RandomParametersGiveAFindingOrStayInTheirFootprint)
{
    std::mt19937 random(7);
    const Gm<uint8_t> data(RandomValues<uint8_t>(random, 4096));
    FootprintAudit audit;
    CurrentDevice().AddReader(audit);
    for (const char* chip : {"910B3", "950PR"}) {
        UseChip(chip);
        for (int round = 0; round < 400; ++round) {
            OnCube([&] {
                round % 3 == 0   ? IssueAtRandom(random, data.Tensor().ReinterpretCast<int8_t>())
                : round % 3 == 1 ? IssueAtRandom(random, data.Tensor().ReinterpretCast<half>())
                                 : IssueAtRandom(random, data.Tensor().ReinterpretCast<float>());
            });
        }
    }
    CurrentDevice().RemoveReader(audit);
    EXPECT_GT(audit.executed, 250);
}

}  // namespace
}  // namespace cubelab::test
