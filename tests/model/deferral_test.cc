// Putting work off must change no byte. The reference is the executor by itself, which does everything at once.
#include "model/execute/deferred/deferring_cube.h"
#include "tests/sdk/on_chip.h"

namespace cubelab::test {
namespace {

using Bytes = std::vector<std::byte>;

constexpr Space SPACES[] = {Space::L1,        Space::L0A,       Space::L0B,      Space::L0C,
                            Space::BiasTable, Space::L0AScales, Space::L0BScales};
constexpr int64_t INPUT_BYTES = 256 * KIB;
constexpr int64_t OUTPUT_BYTES = 64 * KIB;

/// Random matmuls, with other instructions thrown in at random.
class ProgramWriter {
public:
    ProgramWriter(int seed, Operand input, Operand output) : random_(seed), input_(input), output_(output) {}

    std::vector<Operation> Write()
    {
        for (int count = 0; count < 3; ++count) {
            AddMatmul();
        }
        return program_;
    }

private:
    /// One operand: `side` rows of A or columns of B.
    struct Stream {
        Space l0;
        int64_t l1;
        int64_t side;
        bool isDepthMajor;
        bool isFractal;
        Operand origin;
        int64_t pitch;
    };

    int64_t Pick(int64_t low, int64_t high) { return Between(random_, low, high); }
    bool OneIn(int count) { return Pick(1, count) == 1; }

    void Add(const Operation& operation)
    {
        program_.push_back(operation);
        if (disturbs_ && OneIn(8)) {
            Disturb();
        }
    }

    void Disturb()
    {
        const Space space = SPACES[Pick(0, 3)];
        const Operand somewhere = {.address = Pick(0, 400) * BLOCK_BYTES, .space = space};
        const int64_t bytes = Pick(1, 40) * BLOCK_BYTES;
        switch (Pick(0, 3)) {
            case 0: program_.push_back(isa::Fill{somewhere, bytes, {2, bytes + Pick(0, 1) * 64}, 0x2131}); break;
            case 1: program_.push_back(isa::Copy{output_ + Pick(0, 9999), somewhere, bytes}); break;
            case 2: program_.push_back(isa::Fill{input_ + Pick(0, 999) * 8, bytes, {8, 4096}, 0x3222}); break;
            default: program_.push_back(isa::Copy{somewhere, input_ + Pick(0, 999) * 32, bytes}); break;
        }
    }

    Stream NewStream(DType type, Space l0, int64_t l1, int64_t side)
    {
        Operand origin = input_ + Pick(0, 999) * 4;
        origin.type = type;
        return {l0, l1, side, Bits(type) >= 8 && OneIn(2), OneIn(4), origin, 320 + Pick(0, 20) * 4};
    }

    /// To L1 and on to L0, where fractals follow each other along the side. `first` and `depth` count elements.
    void AddLoads(const Stream& stream, int64_t first, int64_t depth, int64_t sideFractals)
    {
        const DType type = stream.origin.type;
        const Operand l1 = {.address = stream.l1, .space = Space::L1, .type = type};
        const Operand l0 = {.space = stream.l0, .type = type};
        const int64_t height = 160 * BLOCK_BYTES;
        const int64_t l0Height = sideFractals * FRACTAL_BYTES;
        const int64_t rows = stream.isDepthMajor ? depth : stream.side;
        const int64_t rowBytes = BytesOf(type, stream.isDepthMajor ? stream.side : depth);
        if (stream.isFractal) {
            const int64_t skipped = stream.isDepthMajor ? first * BLOCK_BYTES : first / C0(type) * height;
            isa::Copy copy = {l1, stream.origin + skipped, RoundUp(rows, FRACTAL_ROWS) * BLOCK_BYTES};
            copy.axes[0] = {DivideUp(rowBytes, BLOCK_BYTES), height, height};
            Add(copy);
        } else {
            const int64_t skipped = stream.isDepthMajor ? first * stream.pitch : BytesOf(type, first);
            Add(isa::ToNz{l1, stream.origin + skipped, {}, rows, rowBytes, stream.pitch, BLOCK_BYTES, height});
        }
        if (!stream.isDepthMajor) {
            Add(isa::LoadFractals{
                l0, l1, {DivideUp(depth, C0(type)), height, l0Height}, {sideFractals, FRACTAL_BYTES, FRACTAL_BYTES}});
            return;
        }
        const int64_t wide = Bits(type) == 32 ? 2 : 1;
        const int64_t tall = Bits(type) == 8 ? 2 : 1;
        Add(isa::LoadFractals{l0,
                              l1,
                              {DivideUp(depth, tall * FRACTAL_ROWS), tall * FRACTAL_BYTES, wide * l0Height},
                              {DivideUp(sideFractals, tall), wide * height, tall * FRACTAL_BYTES},
                              true,
                              wide > 1 ? height : FRACTAL_BYTES,
                              wide > 1 ? l0Height : FRACTAL_BYTES});
    }

    void AddScales(const Operand& operand)
    {
        for (int64_t at = 0; at < 1024; at += 8) {
            const auto codes = 0x7c7c7c7c7c7c7c7c + (random_() * 0x10001003ULL & 0x0303030303030303);
            program_.push_back(isa::Fill{isa::ScalesOf(operand) + at, 8, {}, codes});
        }
    }

    void AddMatmul()
    {
        constexpr DType TYPES[] = {DType::Fp16, DType::Bf16,    DType::Fp32,   DType::Int8,
                                   DType::Int4, DType::Fp8E4M3, DType::Fp4E2M1};
        const DType type = TYPES[Pick(0, std::size(TYPES) - 1)];
        disturbs_ = OneIn(2);
        isa::Mmad mmad = {.c = {.address = Pick(0, 8) * KIB, .space = Space::L0C},
                          .a = {.space = Space::L0A, .type = type},
                          .b = {.space = Space::L0B, .type = type},
                          .bias = {.address = Pick(0, 4) * 64, .space = OneIn(2) ? Space::BiasTable : Space::L0C},
                          .m = OneIn(2) ? Pick(1, 4) * 16 : Pick(1, 64),
                          .n = OneIn(2) ? Pick(1, 2) * 32 : Pick(1, 64),
                          .start = static_cast<isa::Mmad::Start>(Pick(0, 2)),
                          .scaled = IsFloat(type) && Bits(type) <= 8 && !OneIn(3),
                          .aRowStride = FRACTAL_BYTES};
        mmad.c.address += mmad.bias.space == Space::L0C ? KIB : 0;
        mmad.c.type = IsFloat(type) ? DType::Fp32 : DType::Int32;
        mmad.aDepthStride = DivideUp(mmad.m, FRACTAL_ROWS) * FRACTAL_BYTES;
        const Stream a = NewStream(type, Space::L0A, 0, mmad.m);
        const Stream b = NewStream(type, Space::L0B, Pick(2, 20) * 5 * KIB, mmad.n);
        for (int64_t first = 0, steps = Pick(1, 5); steps > 0; --steps, first += mmad.k) {
            mmad.k = OneIn(5) ? Pick(1, 32) * 2 : Bits(type) <= 8 ? 64 : Pick(1, 2) * 16;
            first = OneIn(10) ? 0 : first;
            AddLoads(a, first, mmad.k, DivideUp(mmad.m, FRACTAL_ROWS));
            AddLoads(b, first, mmad.k, mmad.ColumnFractals());
            if (mmad.scaled) {
                AddScales(mmad.a);
                AddScales(mmad.b);
            }
            Add(mmad);
            mmad.start = isa::Mmad::Start::Keep;
        }
        if (!OneIn(3)) {
            Operand to = output_ + Pick(0, 9999) * 4;
            to.type = mmad.c.type;
            Add(isa::Fixpipe{.to = to,
                             .from = mmad.c,
                             .rows = mmad.m,
                             .columns = mmad.n,
                             .fromColumnStride = mmad.CColumnStride(),
                             .toRowStride = 256,
                             .toGroupStride = 64});
        }
    }

    std::mt19937 random_;
    Operand input_;
    Operand output_;
    bool disturbs_ = false;
    std::vector<Operation> program_;
};

/// A cube core's buffers and some GM, in one array. No bytes make a NaN, whose bits the hosts may choose.
struct Memory {
    Memory() : bytes(INPUT_BYTES + OUTPUT_BYTES)
    {
        for (Space space : SPACES) {
            bytes.resize(bytes.size() + arch.Capacity(space));
        }
        std::byte* next = bytes.data() + INPUT_BYTES + OUTPUT_BYTES;
        for (Space space : SPACES) {
            view.buffers[static_cast<int>(space)] = std::exchange(next, next + arch.Capacity(space));
        }
        std::mt19937 random(1);
        std::ranges::generate(bytes, [&] { return static_cast<std::byte>(random() & 0xbf); });
    }

    Operand Input() const { return {reinterpret_cast<int64_t>(bytes.data())}; }

    const Architecture& arch = *FindArchitecture(3510);
    Bytes bytes;
    MemoryView view;
};

TEST(Deferral, RandomProgramsLeaveTheSameBytes)
{
    Memory memory;
    const Bytes start = memory.bytes;
    Bytes expected = start;
    const auto copy = [](Bytes& to, const Bytes& from) { std::memcpy(to.data(), from.data(), from.size()); };
    for (int seed = 0; seed < 600; ++seed) {
        const auto program = ProgramWriter(seed, memory.Input(), memory.Input() + INPUT_BYTES).Write();
        copy(memory.bytes, start);
        for (const Operation& operation : program) {
            Execute(operation, memory.view);
        }
        copy(expected, memory.bytes);

        copy(memory.bytes, start);
        Loans loans;
        DeferringCube cube(memory.arch, memory.view, memory.bytes, loans);
        for (const Operation& operation : program) {
            cube.Execute(operation, FootprintOf(operation), memory.view);
            loans.BeginLaunch();  // or the first write to GM would end all deferring
        }
        for (int64_t sample = 0; sample < 300; ++sample) {
            const Operand at = {.address = sample * 37, .space = SPACES[sample % 3]};
            ASSERT_EQ(cube.ByteAt(at), expected[memory.view.At(at) - memory.bytes.data()]) << "seed " << seed;
        }
        cube.CatchUp();
        ASSERT_EQ(std::memcmp(memory.bytes.data(), expected.data(), expected.size()), 0) << "seed " << seed;
    }
}

TEST(Deferral, ACopyToL1MovesNothingUntilItIsNeeded)
{
    Memory memory;
    const Bytes start = memory.bytes;
    Loans loans;
    DeferringCube cube(memory.arch, memory.view, memory.bytes, loans);
    Operand from = memory.Input();
    from.type = DType::Fp16;
    const isa::ToNz copy = {{.space = Space::L1}, from, {}, 16, 64, 100, BLOCK_BYTES, FRACTAL_BYTES};
    cube.Execute(copy, FootprintOf(copy), memory.view);
    EXPECT_TRUE(memory.bytes == start);
    loans.Recall({from, 1});
    EXPECT_EQ(std::memcmp(memory.view.At(copy.to + BLOCK_BYTES), &start[100], BLOCK_BYTES), 0);
}

/// A fractal that is copied to L1, changed in GM, and then looked at.
class ChangedSource : public testing::Test {
protected:
    void SetUp() override { UseChip("dav-2201"); }

    void Load() const
    {
        AscendC::DataCopy(InL1(), source_->Tensor(), AscendC::Nd2NzParams(1, 16, 16, 0, 16, 16, 1, 0));
    }
    static AscendC::LocalTensor<half> InL1() { return {AscendC::TPosition::A1, 0, 256}; }

    std::mt19937 random_{1};
    std::vector<half> values_ = RandomValues<half>(random_, 256, 999);
    std::optional<Gm<half>> source_{values_};
};

TEST_F(ChangedSource, ByFreeingIt)
{
    OnCube([&] { Load(); });
    source_.reset();
    OnCube([&] { EXPECT_EQ(Peek(InL1())[7], half(203.25)); });
}

TEST_F(ChangedSource, ByTheSameCore)
{
    OnCube([&] {
        Load();
        AscendC::PipeBarrier<PIPE_ALL>();
        source_->Tensor().SetValue(7, 1000);
        EXPECT_EQ(std::memcmp(Peek(InL1()).data(), values_.data(), FRACTAL_BYTES), 0);
    });
}

TEST_F(ChangedSource, ByAnotherCore)
{
    Launch(MIXED, 1, [&] {
        const bool isCube = CurrentCoreKind() == CoreKind::Cube;
        if (isCube) {
            Load();
            AscendC::CrossCoreSetFlag<2, PIPE_MTE2>(0);
            AscendC::CrossCoreWaitFlag(1);
            EXPECT_EQ(std::memcmp(Peek(InL1()).data(), values_.data(), FRACTAL_BYTES), 0);
        } else {
            AscendC::CrossCoreWaitFlag(0);
            source_->Tensor().SetValue(7, 1000);
            AscendC::CrossCoreSetFlag<2, PIPE_MTE3>(1);
        }
    });
}

}  // namespace
}  // namespace cubelab::test
