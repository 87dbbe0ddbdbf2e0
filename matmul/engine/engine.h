// Carries out requests on a cube core, around the same innermost stage as Blaze's main loop.
//
// A request ends with its flags still set, so the loads of the next one overlap its last multiplications. Every object
// takes L1 from the top down and all of L0, and so must be closed before another one starts.
#pragma once

#include "cube/loads.h"
#include "cube/mmad_stage.h"
#include "matmul/engine/operand_cache.h"
#include "matmul/engine/result_store.h"

namespace AscendC::CubelabMatmul {

using Cube::Order;

/// The flags of one Matmul object. Objects that were registered together are linked, so that one closes the others.
struct Pipes {
    L1Flags l1;
    Cube::MmadStage stage;
    Cube::FreeFlags<HardEvent::FIX_M> l0c;
    Cube::FreeFlags<HardEvent::FIX_MTE2> scales;
    bool open = false;
    bool unitFlag = false;
    Pipes* next = nullptr;

    __aicore__ inline void Close()
    {
        if (open) {
            l1.AcquireAll();
            stage.Finish();
            l0c.AcquireAll();
            scales.AcquireAll();
            if (unitFlag) {
                Order<HardEvent::FIX_M>(LAST_FLAG);
            }
            open = false;
        }
    }

    __aicore__ inline void Open(bool withUnitFlag)
    {
        for (Pipes* other = next; other != nullptr && other != this; other = other->next) {
            other->Close();
        }
        open = true;
        unitFlag = withUnitFlag;
    }
};

template <class Types>
class Engine {
    using Ring = Tiling::Ring;
    using CacheA = OperandCache<Types, true>;
    using CacheB = OperandCache<Types, false>;
    using Sum = typename Types::Sum;
    using Bias = typename Types::Bias::T;

    static constexpr int32_t BIAS_FLAG = LAST_FLAG - 4;

    struct Plan {
        Ring a, b, l0, l0c;
        int64_t bias = 0, scales = 0;

        __aicore__ inline bool Matches(const Plan& other) const
        {
            const auto same = [](const Ring& x, const Ring& y) {
                return x.slotBytes == y.slotBytes && x.slots == y.slots;
            };
            return same(a, other.a) && same(b, other.b) && same(l0, other.l0) && same(l0c, other.l0c) &&
                   bias == other.bias && scales == other.scales;
        }
    };

public:
    __aicore__ inline Pipes& Flags() { return pipes_; }

    /// Calls `stored` after each tile that it stores.
    template <class Stored>
    CUBELAB_MATMUL_INLINE void Run(const Job& job, const Request& request, Stored stored)
    {
        const bool multiplies = request.first < request.end;
        const bool stores = request.target.place != Place::None;
        if (multiplies) {
            constexpr bool UNIT_FLAG = Types::CONFIG.enUnitFlag && Types::Callbacks::DataCopyOutPtr == nullptr;
            Prepare(job, request, UNIT_FLAG && stores && !request.accumulates);
        }
        if (job.hf32) {
            SetHF32Mode(HF32Mode::ENABLE);
            SetHF32TransMode(job.hf32TiesAway ? HF32TransMode::NEAREST_ZERO : HF32TransMode::NEAREST_EVEN);
        }
        Target target = request.target;
        int32_t index = request.first;
        do {
            if (multiplies) {
                tile_ = job.walk.At(index);
                Multiply(job, request);
            }
            if (stores) {
                Store(job, target);
                target.address += target.pitch == 0 ? ResultLayout<Types>::Bytes(tile_) : 0;
                stored();
            }
        } while (multiplies && (index = job.walk.From(index + 1)) < request.end);
        if (job.hf32) {
            SetHF32Mode(HF32Mode::DISABLE);
        }
    }

private:
    CUBELAB_MATMUL_INLINE static Plan PlanFor(const Job& job)
    {
        constexpr int64_t ROW_UNIT = 128;
        const Walk& walk = job.walk;
        Plan plan;
        plan.a = CacheA::Plan(job, Impl::L1_SIZE);
        plan.b = CacheB::Plan(job, plan.a.start);
        plan.bias = plan.b.start - (job.bias.place == Place::Gm ? RoundUp(walk.baseN * sizeof(Bias), ROW_UNIT) : 0);
        plan.scales = plan.bias - (job.quant.place == Place::Gm ? walk.baseN * sizeof(uint64_t) : 0);
        // The end of L1 is the system's on dav-2201, and is taken only by a tiling that needs it.
        constexpr int64_t RESERVED = ON_2201 ? 512 : 0;
        if (plan.scales >= RESERVED) {
            plan.a.start -= RESERVED;
            plan.b.start -= RESERVED;
            plan.bias -= RESERVED;
            plan.scales -= RESERVED;
        }
        const int64_t l0Bytes = Larger(CacheA::L0Bytes(job), CacheB::L0Bytes(job));
        const int64_t l0cBytes = walk.baseM * walk.baseN * sizeof(Sum);
        ascendc_assert(plan.scales >= 0, "Matmul needs %d bytes of L1, which has %d: lower depthA1 or depthB1",
                       static_cast<int>(Impl::L1_SIZE - plan.scales), Impl::L1_SIZE);
        ascendc_assert(l0Bytes <= L0_BYTES && l0cBytes <= L0C_BYTES, "Matmul's base block of %d x %d x %d exceeds L0",
                       walk.baseM, walk.baseN, walk.baseK);
        plan.l0 = {0, L0_BYTES / 2, Smaller(job.l0Slots, L0_BYTES / l0Bytes)};
        plan.l0c = {0, L0C_BYTES / 2, Smaller(job.l0cSlots, L0C_BYTES / l0cBytes)};
        return plan;
    }

    CUBELAB_MATMUL_INLINE void Prepare(const Job& job, const Request& request, bool unitFlag)
    {
        const Plan plan = PlanFor(job);
        if (!plan.Matches(plan_) || unitFlag != pipes_.unitFlag) {
            pipes_.Close();
        }
        if (request.fresh || !pipes_.open) {
            a_.Forget();
            b_.Forget();
        }
        plan_ = plan;
        pipes_.Open(unitFlag);
    }

    CUBELAB_MATMUL_INLINE void Multiply(const Job& job, const Request& request)
    {
        const Walk& walk = job.walk;
        if (!request.accumulates) {
            sumSlot_ = sumSlot_ + 1 < plan_.l0c.slots ? sumSlot_ + 1 : 0;
        }
        pipes_.l0c.Acquire(LAST_FLAG - sumSlot_);
        const int64_t sums = request.l0c == Request::OWN_L0C ? plan_.l0c.At(sumSlot_) : request.l0c;
        const int64_t n = ResultLayout<Types>::Columns(tile_.n);
        const int64_t rotation = Rotation(job);
        for (int64_t done = 0; done < tile_.blocks; ++done) {
            const int64_t start = (tile_.firstBlock + (done + rotation) % tile_.blocks) * walk.baseK;
            const int64_t depth = Smaller(walk.baseK, walk.k - start);
            const Area blockA = {tile_.row, start, tile_.m, depth};
            const Area blockB = {tile_.column, start, tile_.n, depth};
            const bool begins = done == 0 && !request.accumulates;
            const bool withBias = begins && tile_.firstBlock == 0 && job.bias.place != Place::None;

            const bool loadsA = a_.Fetch(job, plan_.a, blockA, pipes_.l1);
            const bool loadsB = b_.Fetch(job, plan_.b, blockB, pipes_.l1);
            const int64_t bias = withBias ? FetchRow<Bias>(job.bias, plan_.bias, pipes_.l1, BIAS_FLAG) : 0;
            if (loadsA || loadsB || withBias) {
                Order<HardEvent::MTE2_MTE1>(LAST_FLAG);
            }

            const int64_t l0 = plan_.l0.At(pipes_.stage.Begin(plan_.l0.slots));
            if constexpr (Types::TAKES_BIAS) {
                if (withBias) {
                    pipes_.stage.LoadBias<Sum, Bias>(bias, n);
                    pipes_.l1.Release(BIAS_FLAG);
                }
            }
            [[maybe_unused]] const auto a = a_.ToCube(job, blockA, l0);
            const uint8_t unitFlag = !pipes_.unitFlag           ? 0
                                     : done + 1 == tile_.blocks ? Cube::UNIT_FLAG_FLIP
                                                                : Cube::UNIT_FLAG_KEEP;
            const int64_t k = Types::MICRO ? RoundUp(depth, Tiling::MX_DEPTH) : depth;
            if constexpr (Types::SPARSE) {
                b_.SparseToCube(blockB, l0);
                MultiplySparse(MmadParams(Larger(tile_.m, 2), n, k, unitFlag, withBias, begins && !withBias), sums, l0);
            } else {
                pipes_.stage.Multiply<Sum, Types::MICRO, false>(Te::MmadParams(tile_.m, n, k, unitFlag, begins), sums,
                                                                a, b_.ToCube(job, blockB, l0));
            }
        }
        a_.Release(pipes_.l1);
        b_.Release(pipes_.l1);
    }

    CUBELAB_MATMUL_INLINE void MultiplySparse(const MmadParams& params, int64_t sums, int64_t l0)
    {
        pipes_.stage.AwaitOperands();
        MmadWithSparse(Cube::LocalAt<Te::Location::L0C, Sum>(sums), Cube::LocalAt<Te::Location::L0A, int8_t>(l0),
                       Cube::LocalAt<Te::Location::L0B, int8_t>(l0), params);
        pipes_.stage.FreeOperands(params.m, params.n);
    }

    /// With enableKdimReorderLoad each core starts at another packet, so that cores read different addresses.
    __aicore__ inline int64_t Rotation(const Job& job) const
    {
        if constexpr (Types::CONFIG.enableKdimReorderLoad) {
            const int64_t packet = Larger(job.cacheA.depthBlocks, job.cacheB.depthBlocks);
            return GetBlockIdx() % DivideUp(tile_.blocks, packet) * packet;
        }
        return 0;
    }

    /// Where the tile's part of a bias or of a quantisation vector is in L1, after copying it there if need be.
    template <class T, class FreeFlags>
    CUBELAB_MATMUL_INLINE int64_t FetchRow(const Source& row, int64_t slot, FreeFlags& flags, int32_t flag) const
    {
        if (row.place != Place::Gm) {
            return row.address + tile_.column * sizeof(T);
        }
        flags.Acquire(flag);
        ClearForPadding<Types>(tile_.n, slot, RoundUp(tile_.n, FRACTAL_ROWS) * sizeof(T));
        Cube::LoadRow<T>(slot, reinterpret_cast<GM_ADDR>(row.address), tile_.column, tile_.n);
        return slot;
    }

    CUBELAB_MATMUL_INLINE void Store(const Job& job, const Target& target)
    {
        pipes_.open = true;
        const bool hasScales = job.quant.place == Place::Gm || job.quant.place == Place::L1;
        ascendc_assert(job.quant.place != Place::Gm || plan_.scales != plan_.bias,
                       "call SetQuantVector before Iterate");
        const int64_t scales = hasScales ? FetchRow<uint64_t>(job.quant, plan_.scales, pipes_.scales, LAST_FLAG) : 0;
        if (hasScales) {
            Order<HardEvent::MTE2_FIX>(LAST_FLAG);
        }
        if (!pipes_.unitFlag) {
            Order<HardEvent::M_FIX>(LAST_FLAG);
        }
        ResultStore<Types>::Store(job, tile_, plan_.l0c.At(sumSlot_), target, scales,
                                  pipes_.unitFlag ? Cube::UNIT_FLAG_FLIP : 0);
        if (!pipes_.unitFlag) {
            pipes_.l0c.Release(LAST_FLAG - sumSlot_);
        }
        if (hasScales) {
            pipes_.scales.Release(LAST_FLAG);
        }
        if (target.place == Place::L1) {
            Order<HardEvent::FIX_MTE1>(LAST_FLAG);
        }
    }

    Pipes pipes_;
    Plan plan_;
    CacheA a_;
    CacheB b_;
    Tile tile_;
    int32_t sumSlot_ = 1;
};

}  // namespace AscendC::CubelabMatmul
