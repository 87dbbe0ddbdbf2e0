#include "c_api/asc_simd.h"
#include "tests/rules/twins.h"

namespace cubelab::test {
namespace {

using namespace rules;

class CubeRules : public TwinKernels {
protected:
    template <class T>
    static LocalTensor<T> As(const LocalTensor<half>& tensor)
    {
        return tensor.ReinterpretCast<T>();
    }

    /// Leaves 32 x 32 sums in L0C, under the unit flag if there is one.
    void Multiply(uint8_t unitFlag = 0) const
    {
        LoadFactors(in, 2);
        Mmad(c0, a0, b0, Sizes(32, 32, 16, true, unitFlag));
        HandOver<M_FIX>();
    }

    /// Copies the values to L1 at that address, which is below 16 KiB.
    template <class T>
    LocalTensor<T> Put(const std::vector<T>& values, uint32_t address) const
    {
        std::memcpy(&staged_[address], values.data(), values.size() * sizeof(T));
        const LocalTensor<T> tensor = At<T>(TPosition::A1, address, values.size());
        DataCopy(tensor, staged_.Tensor<T>()[address / sizeof(T)], values.size());
        PipeBarrier<PIPE_ALL>();
        return tensor;
    }

    static LoadData3DParamsV2<half> Image()
    {
        LoadData3DParamsV2<half> params;
        params.l1H = 1;
        params.l1W = params.mExtension = params.kExtension = 16;
        params.channelSize = 32;
        return params;
    }

private:
    Gm<uint8_t> staged_{16 * KIB};
};

TEST_F(CubeRules, AddressesAndFields)
{
    Twins(CUBE, Says("error", "L0A 0x100", "512 bytes"), [&](bool bug) { Load(a0[bug ? 128 : 256], a1, 1); });
    Twins(CUBE, Says("error", "L0C 0x200", "1024 bytes"), [&](bool bug) {
        LoadFactors(in, 1);
        Mmad(c0[bug ? 128 : 256], a0, b0, Sizes(16, 16, 16));
    });
    Twins(CUBE, Says("error", "repeatTimes = 257", "8 bits"), [&](bool bug) { Load(a0, a1, bug ? 257 : 1); });
}

TEST_F(CubeRules, EachChipHasItsLoads)
{
    const auto transposeBytes = [&] {
        LoadData3DParamsV2<int8_t> params;
        params.l1H = 1;
        params.l1W = params.mExtension = params.kExtension = params.channelSize = 32;
        LoadData(As<int8_t>(b0), As<int8_t>(a1), params);
    };
    const auto fromGm = [&] { LoadData(a0, in, LoadData2DParams(0, 1, 1, 0, 0, false, 0)); };
    EXPECT_THAT(OnCube(transposeBytes), Says("error", "a transposing 3D load of this type"));
    EXPECT_EQ(OnCube(fromGm), "");
    UseChip("950PR");
    EXPECT_EQ(OnCube(transposeBytes), "");
    EXPECT_THAT(OnCube(fromGm), Says("error", "a path from GM to L0A"));
}

TEST_F(CubeRules, Loads)
{
    const auto one = [](bool transposes) { return LoadData2DParams(0, 1, 1, 0, 0, transposes, 0); };
    Twins(CUBE, Breaks(FRACTALS_DO_NOT_OVERLAP), [&](bool bug) {
        LoadDataWithTranspose(As<int8_t>(b0), As<int8_t>(a1), LoadData2dTransposeParams(0, 2, 1, bug ? 0 : 1, 0));
    });
    Twins(CUBE, Breaks(ONLY_HALVES_TRANSPOSE), [&](bool bug) { LoadData(As<float>(a0), As<float>(a1), one(bug)); });
    Twins(CUBE, Breaks(GM_DOES_NOT_TRANSPOSE), [&](bool bug) { LoadData(a1, in, one(bug)); });
    Twins(CUBE, Breaks(NIBBLES_COME_FROM_L1), [&](bool bug) {
        bug ? LoadData(As<int4b_t>(a1), ones.Tensor<int4b_t>(), one(false))
            : LoadData(As<int8_t>(a1), ones.Tensor<int8_t>(), one(false));
    });
    Twins(CUBE, Breaks(NIBBLES_TRANSPOSE_TO_L0B), [&](bool bug) {
        LoadDataWithTranspose(As<int4b_t>(bug ? a0 : b0), As<int4b_t>(a1), LoadData2dTransposeParams(0, 1, 1, 0, 0));
    });
    UseChip("950PR");
    Twins(CUBE, Breaks(TRANSPOSES_WHOLE_SQUARES, "mStep = 3"), [&](bool bug) {
        LoadData(As<int8_t>(b0), As<int8_t>(a1), LoadData2DParamsV2(0, 0, bug ? 3 : 4, 1, 4, 2, true, 0));
    });
    Twins(CUBE, Breaks(STEPS_FROM_GM, "kStep = 256"),
          [&](bool bug) { LoadData(a1, in, LoadData2DParamsV2(0, 0, 1, bug ? 256 : 255, 1, 1, false, 0)); });
}

TEST_F(CubeRules, ImageRegisters)
{
    static constexpr IsResetLoad3dConfig KEEP = {false, false};
    static constexpr uint8_t PADS[4] = {};
    Twins(CUBE, Breaks(FEATURE_MAP_IS_SET, "left"), [&](bool bug) {
        SetFmatrix(1, 16, PADS, bug ? FmatrixMode::FMATRIX_RIGHT : FmatrixMode::FMATRIX_LEFT);
        LoadData<half, KEEP>(a0, a1, Image());
    });
    Twins(CUBE, Breaks(FEATURE_MAP_IS_SET, "right"), [&](bool bug) {
        auto params = Image();
        params.fMatrixCtrl = bug;
        LoadData(b0, a1, params);
    });
    Twins(CUBE, Breaks(IMAGE_FIRST_COLUMN, "kStartPt = 8"), [&](bool bug) {
        auto params = Image();
        params.kStartPt = bug ? 8 : 16;
        LoadData(a0, a1, params);
    });
    Twins(CUBE, Breaks(BOUNDARY_IS_LARGE_ENOUGH), [&](bool bug) { SetLoadDataBoundary(bug ? 992 : 1024); });
    Twins(CUBE, Breaks(IMAGE_STARTS_BEFORE_BOUNDARY, "0x20000"), [&](bool bug) {
        SetLoadDataBoundary(4096);
        LoadData(a0, a1, Image());
        SetLoadDataBoundary(bug ? 4096 : 0);
        LoadData(b0, b1, Image());
    });
    const auto nibbles = [&] {
        LoadData3DParamsV2<int4b_t> params;
        params.l1H = 1;
        params.l1W = params.mExtension = params.kExtension = params.channelSize = 64;
        LoadData(As<int4b_t>(a0), As<int4b_t>(a1), params);
    };
    EXPECT_EQ(OnCube(nibbles), "");
    UseChip("950PR");
    EXPECT_THAT(OnCube(nibbles), Breaks(IMAGE_OF_NIBBLES));
}

TEST_F(CubeRules, Pictures)
{
    using enum AippInputFormat;
    const GlobalTensor<uint8_t> pixels = ones.Tensor<uint8_t>();
    const LoadImageToLocalParams right = {4, 4, 0, 0, 8, 0, 0, 2, 2};
    const auto breaks = [&](const Rule& rule, const LoadImageToLocalParams& wrong, uint32_t paddingMode = 1) {
        Twins(CUBE, Breaks(rule), [&](bool bug) {
            AippParams<int8_t> params;
            params.paddingParams.paddingMode = paddingMode;
            SetAippFunctions(pixels, pixels[4096], YUV420SP_U8, params);
            LoadImageToLocal(As<int8_t>(a1), bug ? wrong : right);
        });
    };
    breaks(PICTURE_SIZES, {4, 1, 0, 0, 8, 0, 0, 0, 0});
    breaks(PICTURE_STARTS_EVEN, {4, 4, 1, 0, 8, 0, 0, 0, 0});
    breaks(PICTURE_HAS_WHOLE_CHROMA, {4, 4, 0, 1, 8, 0, 0, 0, 0});
    breaks(PICTURE_BORDER, {4, 4, 0, 0, 8, 0, 0, 33, 0});
    breaks(PICTURE_BORDER_REPEATS, {4, 4, 0, 0, 8, 0, 0, 6, 0}, 2);
    breaks(PICTURE_BORDER_IS_SIDEWAYS, {4, 4, 0, 0, 8, 1, 0, 0, 0}, 0);
    Twins(CUBE, Breaks(PICTURE_IS_ALIGNED),
          [&](bool bug) { SetAippFunctions(pixels[bug ? 2 : 4], XRGB8888_U8, AippParams<int8_t>()); });
    Twins(CUBE, Breaks(PICTURE_IS_SET), [&](bool bug) {
        bug ? void() : SetAippFunctions(pixels, RGB888_U8, AippParams<int8_t>());
        LoadImageToLocal(As<int8_t>(a1), right);
    });
    Twins(CUBE, Says("error", "[bounds]"), [&](bool bug) {
        SetAippFunctions(pixels, RGB888_U8, AippParams<int8_t>());
        LoadImageToLocal(As<int8_t>(a1), {256, bug ? 65 : 63, 0, 0, 256, 0, 0, 0, 0});
    });
}

TEST_F(CubeRules, Products)
{
    const auto alignsK = [&](bool bug) {
        LoadFactors(in, 4);
        MmadParams params = Sizes(32, 16, bug ? 8 : 16);
        params.kDirectionAlign = true;
        Mmad(c0, As<float>(a0), As<float>(b0), params);
    };
    EXPECT_EQ(OnCube([&] { alignsK(true); }), "");
    UseChip("950PR");
    Twins(CUBE, Breaks(K_ALIGN_IS_FOR_2201), alignsK);
}

TEST_F(CubeRules, TheSpareHalfByteOfAnOddDepth)
{
    // With k = 67 the last byte is the second of the second fractal along K.
    const auto run = [&](int k, uint8_t lastOfA, uint8_t lastOfB) {
        return OnCube([&] {
            std::vector<uint8_t> a(2048), b(2048);
            a[3 * 512 + 4 * 32 + 1] = lastOfA;
            b[2 * 512 + 9 * 32 + 1] = lastOfB;
            Load(As<uint8_t>(a0), Put(a, 0), 4);
            Load(As<uint8_t>(b0), Put(b, 2048), 4);
            HandOver<MTE1_M>();
            Mmad(c0.ReinterpretCast<int32_t>(), As<int4b_t>(a0), As<int4b_t>(b0), Sizes(32, 32, k));
        });
    };
    EXPECT_THAT(run(67, 0x21, 0xf1), SaysOnly("limit", "warning", "row 20 of A and column 9 of B"));
    EXPECT_EQ(run(67, 0x21, 0x07), "");
    EXPECT_EQ(run(67, 0x07, 0xf1), "");
    EXPECT_EQ(run(68, 0x21, 0xf1), "");
}

TEST_F(CubeRules, Sparse)
{
    struct Choices {
        int fromStride = 1;
        int m = 16;
        bool alignsK = false;
        uint8_t lastIndices = 0x88;
    };
    const auto breaks = [&](const Rule& rule, const Choices& wrong) {
        Twins(CUBE, Breaks(rule), [&](bool bug) {
            const Choices chosen = bug ? wrong : Choices();
            std::vector<uint8_t> index(256, 0x44);
            index.back() = chosen.lastIndices;
            const LocalTensor<int8_t> values = Put(std::vector<int8_t>(2048, 1), 0);
            Load(As<int8_t>(a0), values, 4);
            LoadDataWithSparse(As<int8_t>(b0), values, Put(index, 4096),
                               LoadData2DParams(0, 2, chosen.fromStride, 0, 0, false, 0));
            HandOver<MTE1_M>();
            MmadParams params = Sizes(chosen.m, 16, 128);
            params.kDirectionAlign = chosen.alignsK;
            MmadWithSparse(c0.ReinterpretCast<int32_t>(), As<int8_t>(a0), As<int8_t>(b0), params);
        });
    };
    breaks(SPARSE_LOAD_IS_CONTIGUOUS, {.fromStride = 2});
    breaks(SPARSE_HAS_ROWS, {.m = 1});
    breaks(SPARSE_HAS_NO_K_ALIGN, {.alignsK = true});
    breaks(SPARSE_INDEX_RANGE, {.lastIndices = 0xc4});
}

TEST_F(CubeRules, Scaled)
{
    UseChip("950PR");
    const auto run = [&](int k, int scalesOfA) {
        const std::string report = OnCube([&] {
            LoadFactors(in, 2);
            auto* scales = reinterpret_cast<__cbuf__ fp8_e8m0_t*>(get_imm(0));
            asc_copy_l12l0a_mx(scalesOfA, scales, 0, 0, 1, 1, 1, 1);
            asc_copy_l12l0b_mx(0, scales, 0, 0, 1, 1, 1, 1);
            HandOver<MTE1_M>();
            MmadMx(c0, As<fp8_e4m3fn_t>(a0), As<fp8_e4m3fn_t>(b0), Sizes(16, 16, k));
            HandOver<M_FIX>();
            Store(out, c0, 16, 16);
        });
        return report + CopyBack(256);
    };
    EXPECT_THAT(run(64, 64), Says("error", "[uninitialized]"));
    EXPECT_THAT(run(32, 0), Breaks(MX_DEPTH_IS_WHOLE_BLOCKS, "k = 32"));
    EXPECT_EQ(run(64, 0), "");
}

TEST_F(CubeRules, UnitFlags)
{
    const auto flags = [&](uint8_t ofMmad, uint8_t ofFixpipe) {
        Multiply(ofMmad);
        Store(out, c0, 32, 32, 0, ofFixpipe);
    };
    Twins(CUBE, Breaks(UNIT_FLAG_HAS_A_MEANING, "Mmad"), [&](bool bug) { flags(bug ? 1 : 0, 0); });
    Twins(CUBE, Breaks(UNIT_FLAG_HAS_A_MEANING, "Fixpipe"), [&](bool bug) { flags(0, bug ? 1 : 0); });
    Twins(CUBE, Says("error", "still marked"), [&](bool bug) { flags(3, bug ? 0 : 3); });
    Twins(CUBE, Says("error", "[deadlock]"), [&](bool bug) { flags(bug ? 2 : 3, 3); });
    Twins(CUBE, Breaks(SPLIT_HAS_NO_UNIT_FLAG), [&](bool bug) {
        FixpipeParamsV220 params(32, 32, 32, 32, false);
        params.isChannelSplit = true;
        params.unitFlag = bug ? 3 : 0;
        Multiply(params.unitFlag);
        Fixpipe<float, float, CFG_NZ>(out, c0, params);
    });
}

TEST_F(CubeRules, Stores)
{
    const auto twins = [&](const Finds& finds, const std::function<void(bool)>& store,
                           std::source_location here = std::source_location::current()) {
        const auto kernel = [&](bool bug) {
            Multiply();
            store(bug);
        };
        Twins(CUBE, finds, kernel, here);
    };
    const auto matrices = [](int count, int fromStride, int toStride) {
        return FixpipeParamsV220(16, 16, 32, 16, false, NoQuant, 0, count, fromStride, toStride, 0);
    };
    const auto nz = [&](int offset, int toStride) {
        Fixpipe<float, float, CFG_NZ>(out[offset], c0, FixpipeParamsV220(32, 32, 32, toStride, false));
    };
    twins(Says("error", "L0C 0x20", "64 bytes"), [&](bool bug) { Store(out, c0[bug ? 8 : 0], 16, 16); });
    twins(Says("error", "[bounds]", "L0C"), [&](bool bug) { Fixpipe(out, c0, matrices(2, bug ? 513 : 1, 256)); });
    twins(Says("error", "set quantPre = QuantMode_t::F322F16"), [&](bool bug) {
        Fixpipe(result.Tensor<half>(), c0, FixpipeParamsV220(32, 32, 32, 32, false, bug ? NoQuant : F322F16));
    });
    twins(Says("error", "DataCopyEnhancedParams"), [&](bool bug) {
        bug ? DataCopy(out, c0, DataCopyParams(), DataCopyEnhancedParams()) : Store(out, c0, 32, 32);
    });
    twins(Breaks(RESULT_OVERLAPS_ITSELF, "dstStride = 32 where 32 x 32 values need 64"),
          [&](bool bug) { nz(0, bug ? 32 : 64); });
    twins(Breaks(RESULT_OVERLAPS_ITSELF, "dstNdStride = 128"),
          [&](bool bug) { Fixpipe(out, c0, matrices(2, 1, bug ? 128 : 256)); });
    twins(Breaks(NZ_IN_GM_IS_ALIGNED, "16 bytes into"), [&](bool bug) { nz(bug ? 4 : 8, 64); });
    twins(Breaks(RESULT_HAS_A_MATRIX), [&](bool bug) { Fixpipe(out, c0, matrices(bug ? 0 : 1, 0, 0)); });
    twins(Breaks(OLD_ND_HAS_COLUMNS), [&](bool bug) {
        FixpipeParams<float> params(2, 64, 0, 32);
        params.nz2ndParams.nz2ndEn = true;
        params.nz2ndParams.originalNSize = bug ? 0 : 32;
        Fixpipe(out, c0, params);
    });
    const DataCopyCO12DstParams toNd(32, 32, 32, 32, NoQuant, 0, false, true);
    twins(Breaks(ND_MATRICES_ARE_SET), [&](bool bug) {
        bug ? void() : SetFixpipeNz2ndFlag(1, 1, 1);
        DataCopy(out, c0, toNd);
    });
}

TEST_F(CubeRules, FixpipeLeavesItsMatricesForALaterCopy)
{
    EXPECT_EQ(OnCube([&] {
                  Multiply();
                  SetFixpipeNz2ndFlag(1, 1, 1);
                  Fixpipe(out, c0, FixpipeParamsV220(16, 16, 32, 16, false, NoQuant, 0, 2, 1, 256, 0));
                  DataCopy(out[1024], c0, DataCopyCO12DstParams(16, 16, 16, 32, NoQuant, 0, false, true));
              }),
              "");
    EXPECT_EQ(result[1024 + 511], 16);
}

TEST_F(CubeRules, Scales)
{
    const GlobalTensor<int8_t> bytes = result.Tensor<int8_t>();
    const uint64_t one = std::bit_cast<uint32_t>(1.0F);
    const auto params = [](QuantMode_t mode, uint64_t scale = 0) {
        FixpipeParamsV220 params(32, 32, 32, 32, false, mode);
        params.deqScalar = scale;
        return params;
    };
    const auto table = [&](uint64_t last) {
        std::vector<uint64_t> scales(36, one);
        scales[31] = last;
        const LocalTensor<uint64_t> tensor = Put(scales, 8192);
        Multiply();
        return tensor;
    };
    Twins(CUBE, Breaks(SCALE_IS_A_NORMAL_NUMBER, "its result"), [&](bool bug) {
        Multiply();
        Fixpipe(bytes, c0, params(QF322B8_PRE, bug ? 1 : one));
    });
    Twins(CUBE, Breaks(SCALE_IS_A_NORMAL_NUMBER, "column 31 by inf"),
          [&](bool bug) { Fixpipe(bytes, c0, table(bug ? 0x7f800000 : 0), params(VQF322B8_PRE)); });
    Twins(CUBE, Says("error", "[alignment]"),
          [&](bool bug) { Fixpipe(bytes, c0, table(one)[bug ? 1 : 4], params(VQF322B8_PRE)); });
    Twins(CUBE, Breaks(SCALE_TABLE_IS_GIVEN), [&](bool bug) {
        const LocalTensor<uint64_t> scales = table(one);
        bug ? Fixpipe(bytes, c0, params(VQF322B8_PRE)) : Fixpipe(bytes, c0, scales, params(VQF322B8_PRE));
    });
    Twins(CUBE, Breaks(SCALE_IS_SET), [&](bool bug) {
        Multiply();
        bug ? void() : SetFixpipePreQuantFlag(one);
        DataCopy(bytes, c0, DataCopyCO12DstParams(32, 32, 32, 32, QF322B8_PRE, 0, false, false));
    });
}

TEST_F(CubeRules, BothUbs)
{
    UseChip("950PR");
    static constexpr FixpipeConfig TO_UB = {CO2Layout::ROW_MAJOR, true};
    const auto store = [&](int rows, bool rectifies) {
        Multiply();
        FixpipeParamsArch3510<> params(32, rows, 32, 32);
        params.dualDstCtl = 1;
        params.reluEn = rectifies;
        Fixpipe<float, float, TO_UB>(ub, c0, params);
    };
    Twins(MIXED, Breaks(DUAL_SPLITS_EVENLY, "31 x 32"), [&](bool bug) { store(bug ? 31 : 32, false); });
    Twins(MIXED, Breaks(DUAL_DOES_NOT_CONVERT), [&](bool bug) { store(32, bug); });
}

TEST_F(CubeRules, OfTheCApi)
{
    UseChip("950PR");
    const auto store = [&](bool setsMatrices, bool toDn) {
        Multiply();
        setsMatrices ? asc_set_l0c2gm_nz2nd(1, 0, 0) : void();
        asc_set_l0c2gm_channel_para(uint64_t{1} << 48);
        asc_copy_l0c2gm(&result[0], reinterpret_cast<__cc__ float*>(get_imm(0)), 32, 32, 32, 32, 0, 0, 0, 0, 0, false,
                        true, 0, 0, false, 0, false, false, false, toDn);
    };
    Twins(CUBE, Breaks(RESULT_HAS_ONE_LAYOUT), [&](bool bug) { store(true, bug); });
    Twins(CUBE, Breaks(ND_MATRICES_ARE_SET, "asc_copy_l0c2gm"), [&](bool bug) { store(!bug, false); });
}

}  // namespace
}  // namespace cubelab::test
