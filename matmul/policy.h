// Matmul's policies.
//
// The vendor's Matmul is made of modules, and a policy of an operator's own replaces some. This Matmul has none, so it
// refuses such a policy. It declares the modules' names all the same, so that the operator's other kernels compile.
#pragma once

#include "matmul/matmul_type.h"
#include "sdk/high_level/matmul_facts.h"

namespace AscendC {

enum class PolicyType { MATMUL_DEFAULT, MATMUL_NBUFFER_33, MATMUL_UPPER_TRIANGULAR, MATMUL_LOWER_TRIANGULAR };
enum class McgShfMode { SINGLE_DST_MODE, DUAL_DST_SPLIT_M, DUAL_DST_SPLIT_N, RESERVED };
enum class InputTypeTag : uint8_t { A, B, C, scaleA, scaleB };

#define CUBELAB_MATMUL_INPUT(Name, tag)                        \
    template <class Input, class Loaded = typename Input::T>   \
    struct Name : Input {                                      \
        using TRANS_T = Loaded;                                \
        static constexpr InputTypeTag TAG = InputTypeTag::tag; \
    }
CUBELAB_MATMUL_INPUT(MatmulInputAType, A);
CUBELAB_MATMUL_INPUT(MatmulInputBType, B);
CUBELAB_MATMUL_INPUT(MatmulInputCType, C);
CUBELAB_MATMUL_INPUT(MatmulInputScaleAType, scaleA);
CUBELAB_MATMUL_INPUT(MatmulInputScaleBType, scaleB);
#undef CUBELAB_MATMUL_INPUT

namespace CubelabMatmul {

namespace Facts = cubelab::sdk::matmul;

/// The tiles of C that are computed, by their indices.
enum class Triangle : uint8_t { Whole, Upper, Lower };

/// How a tile is shared between the UBs of two vector cores. The values are Fixpipe's.
enum class Split : uint8_t { None, Rows, Columns };

// clang-format off
#define CUBELAB_MATMUL_MODULES(MODULE)                                                                                 \
    MODULE(Context) MODULE(Scheduler) MODULE(BatchScheduler) MODULE(BiasScheduler) MODULE(CopyCubeOut)                 \
    MODULE(CubeOutBuffer) MODULE(CopyCubeInA) MODULE(CopyCubeInB) MODULE(CubeInBufferA) MODULE(CubeInBufferB)          \
    MODULE(CopyCubeInScaleA) MODULE(CopyCubeInScaleB) MODULE(CubeInBufferScaleA) MODULE(CubeInBufferScaleB)
// clang-format on

struct BuiltInModule;

using Facts::PolicyName;

template <PolicyName WHICH = PolicyName::Plain, Triangle PART = Triangle::Whole>
struct BuiltInPolicy {
#define CUBELAB_MATMUL_MODULE(Name) using Name = BuiltInModule;
    CUBELAB_MATMUL_MODULES(CUBELAB_MATMUL_MODULE)
#undef CUBELAB_MATMUL_MODULE
    static constexpr Triangle TRIANGLE = PART;
    static constexpr PolicyName NAME = WHICH;
    static constexpr Split SPLIT = WHICH == PolicyName::SplitN ? Split::Columns : Split::Rows;
};

/// Also true of a policy that derives from a built-in one and replaces none of its modules.
template <class Policy, class = void>
inline constexpr bool IS_BUILT_IN = false;
#define CUBELAB_MATMUL_MODULE(Name) Std::is_same_v<typename Policy::Name, BuiltInModule>&&
template <class Policy>
inline constexpr bool IS_BUILT_IN<Policy, Std::enable_if_t<CUBELAB_MATMUL_MODULES(CUBELAB_MATMUL_MODULE) true>> = true;
#undef CUBELAB_MATMUL_MODULE
#undef CUBELAB_MATMUL_MODULES

}  // namespace CubelabMatmul

namespace Impl::Detail {

#define CUBELAB_MATMUL_POLICY_OF(Name, ...)    \
    template <const auto& CFG, class... Types> \
    struct Name : CubelabMatmul::BuiltInPolicy<__VA_ARGS__> {}
CUBELAB_MATMUL_POLICY_OF(MatmulPolicy, CubelabMatmul::PolicyName::Plain);
CUBELAB_MATMUL_POLICY_OF(MatmulWithScalePolicy, CubelabMatmul::PolicyName::Plain);
CUBELAB_MATMUL_POLICY_OF(NBuffer33MatmulPolicy, CubelabMatmul::PolicyName::NBuffer33);
CUBELAB_MATMUL_POLICY_OF(TrianUpperMatmulPolicy, CubelabMatmul::PolicyName::Triangle, CubelabMatmul::Triangle::Upper);
CUBELAB_MATMUL_POLICY_OF(TrianLowerMatmulPolicy, CubelabMatmul::PolicyName::Triangle, CubelabMatmul::Triangle::Lower);
CUBELAB_MATMUL_POLICY_OF(SplitMMatmulPolicy, CubelabMatmul::PolicyName::SplitM);
CUBELAB_MATMUL_POLICY_OF(SplitNMatmulPolicy, CubelabMatmul::PolicyName::SplitN);
#undef CUBELAB_MATMUL_POLICY_OF

enum class FixpipeParamsType : int8_t { V220, V300, V310, V311, V510, NONE };

template <const auto& CFG = CFG_NORM>
struct MatmulFeatureTrait {
    static constexpr bool IsNeedUB() { return false; }
    static constexpr bool IsSupportL0CToUB() { return CUBELAB_3510; }
    static constexpr bool IsSupportUBToL1Singleshape() { return CUBELAB_3510; }
    static constexpr FixpipeParamsType GetFixpipeParamsType()
    {
        return CUBELAB_3510 ? FixpipeParamsType::V310 : FixpipeParamsType::V220;
    }
};

template <class Owner, class Input, const auto& CFG, class = void>
class CopyCubeIn;
template <class Owner, const auto& CFG, class Input, class = void>
class CopyCubeInParams;
template <class Owner, class Input, const auto& CFG, PolicyType = PolicyType::MATMUL_DEFAULT, class = void>
class CubeInBuffer;
template <class Owner, class A, class B, class C, const auto& CFG, McgShfMode = McgShfMode::SINGLE_DST_MODE,
          class = void>
class CopyCubeOut;
template <class Owner, const auto& CFG, class Input, class = void>
class MatmulTensorInfo;
template <class A, class C, const auto& CFG, FixpipeParamsType>
struct FixpipeParamsUtil;

}  // namespace Impl::Detail
}  // namespace AscendC

#define MATMUL_POLICY_TEMPLATE_OF(NAME)          \
    template <const auto& = MM_CFG, typename...> \
    class NAME
#define MATMUL_POLICY_DEFAULT_OF(DEFAULT) MATMUL_POLICY_TEMPLATE_OF(MATMUL_POLICY) = AscendC::Impl::Detail::DEFAULT

// A module is a template whose parameter IMPL is its Matmul. These reach that Matmul's other modules and its state.
#define MATMUL_MODULE(NAME) cubelabModule##NAME()
#define MATMUL_USE_MODULE(NAME) \
    typename IMPL::NAME* MATMUL_MODULE(NAME) const { return nullptr; }
#define MATMUL_USE_MODULE_ON(NAME, ...) \
    typename IMPL::template NAME<__VA_ARGS__>* MATMUL_MODULE(NAME) const { return nullptr; }
#define MATMUL_PARAM_VAR static_cast<IMPL*>(this)->var
#define MATMUL_CONST_PARAM_VAR static_cast<const IMPL*>(this)->var
