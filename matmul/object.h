// The high-level Matmul object. docs/matmul-api.md is the manual.
#pragma once

#include "matmul/batches.h"
#include "matmul/mixed/server.h"

namespace AscendC {
namespace CubelabMatmul {

template <class Types, Mode MODE>
class Object : public Batches<Types, MODE> {
public:
    using AType = typename Types::A;
    using BType = typename Types::B;
    using CType = typename Types::C;
    using BiasType = typename Types::Bias;
    using CallBack = typename Types::Callbacks;

    static constexpr Mode HOW = MODE;
};

template <const auto& CONFIG>
inline constexpr Mode MODE_FOR =
#ifdef ASCENDC_CUBE_ONLY
    Mode::Direct;
#else
    AsStaticTiling(CONFIG).cfg.enableMixDualMaster ? Mode::DualMaster : Mode::Remote;
#endif

/// Calls `visit(object, tiling, number)` for each pair of REGIST_MATMUL_OBJ's arguments. Kernels also pass a tiling as
/// a void pointer.
template <class Visit, class First, class... Rest>
CUBELAB_MATMUL_INLINE void ForEachObject(Visit visit, uint8_t number, First& object, const void* tiling, Rest&&... rest)
{
    visit(object, static_cast<const TCubeTiling*>(tiling), number);
    if constexpr (sizeof...(Rest) > 0) {
        ForEachObject(visit, number + 1, rest...);
    }
}

/// True on a cube core that has served its vector cores, and so has no part in the rest of the kernel.
template <class First, class... Rest>
CUBELAB_MATMUL_INLINE bool Register(Client& client, GM_ADDR workspace, First& first, const void* firstTiling = nullptr,
                                    Rest&&... rest)
{
    static_assert(
        sizeof...(Rest) % 2 == 0 && sizeof...(Rest) / 2 < MAX_OBJECTS,
        "REGIST_MATMUL_OBJ takes up to eight objects on dav-2201 and four on dav-3510, each followed by its tiling");
    const auto forEach = [&](auto visit)
                             CUBELAB_MATMUL_TRACED { ForEachObject(visit, 0, first, firstTiling, rest...); };
    Pipes& ring = first.GetLink().GetEngine().Flags();
    ring.next = &ring;
    int32_t sharers = 0;
    forEach([&](auto& object, const TCubeTiling* tiling, uint8_t number) CUBELAB_MATMUL_TRACED {
        static_assert(Std::remove_reference_t<decltype(object)>::HOW == First::HOW,
                      "the objects of a kernel must agree on enableMixDualMaster, and be all Matmul or all MatmulImpl");
        object.Init(tiling);
        sharers += object.FORM.sharesL0 ? 1 : 0;
        object.SetSubBlockIdx(AscendC::GetSubBlockIdx());
        object.GetLink().Attach(client, number);
        Pipes& pipes = object.GetLink().GetEngine().Flags();
        pipes.next = ring.next;
        ring.next = &pipes;
    });
    if constexpr (First::HOW == Mode::Remote) {
        if ASCEND_IS_AIV {
            client.Open(workspace);
            cubelab::sdk::NoteMatmulServer();
            // Only the cube core needs to be given a tiling, but here it is the vector core that plans the work.
            GM_ADDR tilings = nullptr;
            forEach([&](auto& object, const TCubeTiling* tiling, uint8_t number) CUBELAB_MATMUL_TRACED {
                if (tiling == nullptr) {
                    tilings = tilings != nullptr ? tilings : client.AskForTilings();
                    const TCubeTiling sent = Parcel<TCubeTiling>(tilings, number).Take();
                    object.Init(&sent);
                }
            });
        }
        if ASCEND_IS_AIC {
            Server(workspace).Serve([&](const Message& message, auto stored) CUBELAB_MATMUL_TRACED {
                forEach([&](auto& object, const TCubeTiling* tiling, uint8_t number) CUBELAB_MATMUL_TRACED {
                    if (message.wantsTilings) {
                        Parcel<TCubeTiling>(reinterpret_cast<GM_ADDR>(message.request.target.address), number)
                            .Put(tiling != nullptr ? *tiling : TCubeTiling{});
                    } else if (number == message.object) {
                        object.GetLink().GetEngine().Run(message.job, message.request, stored);
                    }
                });
            });
            return true;
        }
    }
    Facts::CheckRegistration(First::HOW, 1 + sizeof...(Rest) / 2, sharers);
    return false;
}

}  // namespace CubelabMatmul

#define CUBELAB_MATMUL_PARAMETERS                                                                      \
    class A_TYPE, class B_TYPE, class C_TYPE, class BIAS_TYPE = C_TYPE, const auto& MM_CFG = CFG_NORM, \
                                                    class MM_CB = MatmulCallBackFunc<>,                \
                                                    MATMUL_POLICY_DEFAULT_OF(MatmulPolicy)
#define CUBELAB_MATMUL_TRAITS                                               \
    CubelabMatmul::Traits<A_TYPE, B_TYPE, C_TYPE, BIAS_TYPE, MM_CFG, MM_CB, \
                          MATMUL_POLICY<MM_CFG, void, A_TYPE, B_TYPE, C_TYPE, BIAS_TYPE>>

/// Called on the vector cores, or with ASCENDC_CUBE_ONLY on the cube cores.
template <CUBELAB_MATMUL_PARAMETERS>
using Matmul = CubelabMatmul::Object<CUBELAB_MATMUL_TRAITS, CubelabMatmul::MODE_FOR<MM_CFG>>;

/// Always called on the cube cores.
template <CUBELAB_MATMUL_PARAMETERS>
using MatmulImpl = CubelabMatmul::Object<CUBELAB_MATMUL_TRAITS, CubelabMatmul::Mode::Direct>;

#undef CUBELAB_MATMUL_TRAITS
#undef CUBELAB_MATMUL_PARAMETERS

}  // namespace AscendC

namespace matmul = AscendC;

// The client lives to the end of the caller's scope, and then lets the cube core go.
#ifdef ASCENDC_CUBE_ONLY
#define REGIST_MATMUL_OBJ(pipe, workspace, ...)                                 \
    do {                                                                        \
        ::AscendC::CubelabMatmul::Client matmulClient;                          \
        ::AscendC::CubelabMatmul::Register(matmulClient, nullptr, __VA_ARGS__); \
        static_cast<void>(pipe);                                                \
    } while (false)
#else
#define REGIST_MATMUL_OBJ(pipe, workspace, ...)                                       \
    ::AscendC::CubelabMatmul::Client matmulClient;                                    \
    if (::AscendC::CubelabMatmul::Register(matmulClient, (workspace), __VA_ARGS__)) { \
        return;                                                                       \
    }                                                                                 \
    static_cast<void>(pipe)
#endif
#define REGIST_MATMUL_OBJ_STATIC REGIST_MATMUL_OBJ
