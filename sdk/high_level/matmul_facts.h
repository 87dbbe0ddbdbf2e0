// What a Matmul object and its tiling class tell the runtime, which holds them to the vendor's rules. The facts are
// plain values, so that the checks are compiled once and not with every kernel.
#pragma once

#include "kernel_tiling/kernel_tiling.h"
#include "sdk/types/front.h"
#include "sdk/types/position.h"

namespace cubelab::sdk::matmul {

/// Which cores run an object's calls.
enum class Mode : uint8_t {
    Direct,      // the cube core runs the kernel's calls, and on a vector core they do nothing
    Remote,      // the vector cores run them, and the cube core serves
    DualMaster,  // all cores run them, and synchronise before and after each
};

enum class Template : uint8_t { Norm, Mdl, SpecialMdl, IbShare, BasicBlock };
enum class PolicyName : uint8_t { Plain, NBuffer33, Triangle, SplitM, SplitN };
enum class Storage : uint8_t { Rows, Fractals, Line };  // a line is a vector or a scalar

/// A or B, as its MatmulType describes it.
struct MatrixForm {
    int32_t bits = 16;
    Storage storage = Storage::Rows;
    Space space = Space::GM;
    bool isTrans = false;
    bool isScaleTrans = false;
    bool hasFractalScales = false;
    bool isShared = false;
    bool hasCallback = false;
};

/// What an object's template arguments decide.
struct Form {
    Mode mode = Mode::Direct;
    Template kind = Template::Norm;
    PolicyName policy = PolicyName::Plain;
    MatrixForm a, b;
    Space spaceOfC = Space::GM;
    bool isMicro = false;
    bool isConstant = false;  // the tiling
    int32_t basicM = 0, basicN = 0;
    uint32_t preload = 0;
    uint8_t iterateMode = UINT8_MAX;
    bool checksIntrinsics = false;
    bool isOuterProduct = false;
    bool isPartial = false;
    bool reordersK = false;
    bool sharesL0 = false;
    bool splitsChannelsInVain = false;
    bool takesOrgShape = true, takesTail = true, takesQuant = true, takesData = true, takesGetTensorC = true;
};

/// The calls that have rules. Those that iterate come first, in the order of IterateMode's bits.
enum class Member : uint8_t {
    Iterate,
    IterateAll,
    IterateBatch,
    IterateNBatch,
    GetTensorC,
    SetOrgShape,
    SetTail,
    SetQuantScalar,
    SetQuantVector,
    SetHF32,
    SetBatchNum,
    SetSelfDefineData,
    SetUserDefInfo,
    SetWorkspace,
    SetLocalWorkspace,
    WaitIterateAll,
    WaitIterateBatch,
};

/// What the kernel has done with an object so far.
struct History {
    bool hasNewTensor = false;  // since the last product
    bool hasNewShape = false;
    bool isTilingChecked = false;
    int32_t signalsOwed = 0;  // for asynchronous products that may be waited for

    /// The settings have reached the cube core, or no longer count.
    constexpr void Settle() { hasNewTensor = hasNewShape = false; }
};

/// A or B in one product.
struct MatrixUse {
    bool isTransposed = false;
    bool isScaleTransposed = false;
    bool depthIsInner = false;
    int64_t pitch = 0;  // in bytes, from row to row; 0 for a constant
};

/// One core's product.
struct Product {
    int64_t m = 0, n = 0, k = 0;
    MatrixUse a, b;
};

struct Batch {
    int64_t countA = 1, countB = 1;
    bool isInterleaved = false;  // BSNGD or SBNGD
    bool isNormal = false;
    bool staysInL1 = false;      // BATCH_LESS_THAN_L1
    bool lacksBiasAxis = false;  // with SINGLE_LARGE_THAN_L1
    bool isSequential = false;
    bool isQuantised = false;
    bool isAsynchronousToUb = false;
};

/// `changes` is false for a call that sets what is set already.
CUBELAB_LOWERING void CheckCall(Member member, const Form& form, History& history, bool changes = true);
CUBELAB_LOWERING void CheckProduct(Member member, const Form& form, const AscendC::tiling::TCubeTiling& tiling,
                                   const Product& product, History& history);
CUBELAB_LOWERING void CheckBatch(Member member, const Form& form, const AscendC::tiling::TCubeTiling& tiling,
                                 const Product& product, const Batch& batch);
/// For REGIST_MATMUL_OBJ, after its own use of cross-core flags.
CUBELAB_LOWERING void CheckRegistration(Mode mode, int32_t objects, int32_t objectsThatShareL0);

}  // namespace cubelab::sdk::matmul
