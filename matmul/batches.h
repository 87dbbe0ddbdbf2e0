// IterateBatch and IterateNBatch: one request for each matrix of a batch.
#pragma once

#include "matmul/iteration.h"

namespace AscendC::CubelabMatmul {

/// Where the matrices of a batch are, in bytes. In BSNGD and SBNGD the rows of several heads are interleaved.
struct BatchLayout {
    int64_t heads;
    int64_t pitch;  // of one head alone
    int64_t lines;

    __aicore__ inline static BatchLayout Of(LayoutMode mode, int64_t batches, int64_t heads, int64_t pitch,
                                            int64_t lines)
    {
        heads = mode == LayoutMode::BSNGD ? heads : mode == LayoutMode::SBNGD ? batches * heads : 1;
        ascendc_assert(heads > 0, "IterateBatch needs a tiling with SetALayout, SetBLayout and SetCLayout");
        return {heads, pitch, lines};
    }

    __aicore__ inline int64_t Pitch() const { return heads * pitch; }
    __aicore__ inline int64_t Offset(int64_t index) const
    {
        return index / heads * lines * Pitch() + index % heads * pitch;
    }
};

template <class Types, Mode MODE>
class Batches : public Iteration<Types, MODE> {
    using Layout = ResultLayout<Types>;
    using C = typename Types::C::T;

    struct Call {
        int64_t batchA, batchB;
        int64_t strideA, strideB;  // in elements; 0 for what the layout gives
        bool accumulates;
        Member member = Member::IterateBatch;
        int64_t loops = 1;
    };

public:
    CUBELAB_MATMUL_INLINE void SetBatchNum(int32_t batchA, int32_t batchB)
    {
        this->Check(Member::SetBatchNum);
        batchA_ = batchA;
        batchB_ = batchB;
    }

    /// The three arguments after `c` are batchA, batchB and enSequentialWrite on a vector core, and enPartialSum,
    /// enAtomic and enSequentialWrite on a cube core.
    template <bool SYNC = true, bool WAITS = false, class Tensor>
    CUBELAB_MATMUL_INLINE void IterateBatch(const Tensor& c, uint32_t first, uint32_t second, bool enSequentialWrite,
                                            uint32_t matrixStrideA = 0, uint32_t matrixStrideB = 0,
                                            uint32_t /*matrixStrideC*/ = 0, bool enPartialSum = false,
                                            uint8_t enAtomic = 0)
    {
        this->history_.signalsOwed += !SYNC && WAITS ? 1 : 0;
        batch_.isSequential = enSequentialWrite;
        batch_.isAsynchronousToUb = !SYNC && Std::is_same_v<Tensor, LocalTensor<C>>;
        if constexpr (MODE == Mode::Remote) {
            Run(c, {first, second, matrixStrideA, matrixStrideB, enPartialSum}, enAtomic, enSequentialWrite);
        } else {
            const int64_t batchA = BatchOf(batchA_, this->tiling_.ALayoutInfoB);
            const int64_t batchB = BatchOf(batchB_, this->tiling_.BLayoutInfoB);
            Run(c, {batchA, batchB, matrixStrideA, matrixStrideB, first != 0}, second, enSequentialWrite);
        }
        if constexpr (SYNC) {
            AwaitBatches();
        }
    }

    /// Multiplies `batchLoop` batches into the workspace.
    template <bool SYNC = true, bool WAITS = false>
    CUBELAB_MATMUL_INLINE void IterateNBatch(uint32_t batchLoop, uint32_t batchA, uint32_t batchB,
                                             bool enSequentialWrite, uint32_t matrixStrideA = 0,
                                             uint32_t matrixStrideB = 0, uint32_t /*matrixStrideC*/ = 0)
    {
        static_assert(Types::CONFIG.isNBatch, "IterateNBatch needs a MatmulConfig with isNBatch");
        ascendc_assert(this->workspace_ != nullptr, "call SetWorkspace before IterateNBatch");
        // Unless it is to be waited for as a whole, the card signals each batch (observed).
        this->history_.signalsOwed += SYNC ? 0 : WAITS ? 1 : batchLoop;
        batch_.isSequential = enSequentialWrite;
        batch_.isAsynchronousToUb = false;
        Run(Cube::GlobalAt<C>(this->workspace_),
            {batchLoop * batchA, batchLoop * batchB, matrixStrideA, matrixStrideB, false, Member::IterateNBatch,
             batchLoop},
            0, enSequentialWrite);
        collected_ = 0;
        if constexpr (SYNC) {
            AwaitBatches();
        }
    }

    CUBELAB_MATMUL_INLINE void WaitIterateBatch()
    {
        this->Check(Member::WaitIterateBatch);
        AwaitBatches();
    }

    /// The next batch of an asynchronous IterateNBatch, where it lies in the workspace.
    template <bool SYNC = true>
    __aicore__ inline GlobalTensor<C> GetBatchTensorC(uint32_t batchA, uint32_t batchB,
                                                      bool /*enSequentialWrite*/ = false)
    {
        AwaitBatches();
        this->history_.signalsOwed = Larger(this->history_.signalsOwed - 1, 0);
        const int64_t offset = LayoutOfC(false).Offset(collected_);
        collected_ += Larger(batchA, batchB);
        return Cube::GlobalAt<C>(this->workspace_ + offset);
    }

    template <bool SYNC = true>
    __aicore__ inline void GetBatchTensorC(const LocalTensor<C>& c, uint32_t batchA, uint32_t batchB,
                                           bool /*enSequentialWrite*/ = false)
    {
        ascendc_assert(Larger(batchA, batchB) % LayoutOfC(false).heads == 0,
                       "GetBatchTensorC copies to UB only batches that have all the heads of C");
        const auto batch = reinterpret_cast<uint64_t>(GetBatchTensorC(batchA, batchB).GetPhyAddr());
        const BatchLayout dense = LayoutOfC(true);
        this->CopyToUb(c, batch, 1, Larger(batchA, batchB) * dense.lines * dense.pitch, 0);
    }

    template <bool SYNC = true, class... Arguments>
    __aicore__ inline auto GetBatchC(const Arguments&... arguments)
    {
        return GetBatchTensorC<SYNC>(arguments...);
    }

private:
    __aicore__ inline void AwaitBatches() { this->link_.Await(this->lastReply_); }

    /// `job` is that of the first matrices.
    CUBELAB_MATMUL_INLINE void CheckBatch(const Call& call, const Job& job)
    {
        constexpr LayoutMode LAYOUT = Types::A::layout;
        constexpr BatchMode FIT = Types::CONFIG.batchMode;
        batch_.countA = call.batchA / call.loops;
        batch_.countB = call.batchB / call.loops;
        batch_.isInterleaved = LAYOUT == LayoutMode::BSNGD || LAYOUT == LayoutMode::SBNGD;
        batch_.isNormal = LAYOUT == LayoutMode::NORMAL;
        batch_.staysInL1 = FIT == BatchMode::BATCH_LESS_THAN_L1;
        batch_.lacksBiasAxis = FIT == BatchMode::SINGLE_LARGE_THAN_L1 && !Types::CONFIG.isBiasBatch;
        batch_.isQuantised = job.quant.place != Place::None;
        this->Checked(call.member, job);
        Facts::CheckBatch(call.member, this->FORM, this->tiling_, this->ProductOf(job), batch_);
    }

    __aicore__ inline int64_t BatchOf(int64_t given, int64_t ofNormal) const
    {
        return given > 0 ? given : Types::A::layout == LayoutMode::NORMAL ? ofNormal : this->tiling_.BatchNum;
    }

    __aicore__ inline BatchLayout LayoutOfC(bool dense) const
    {
        const TCubeTiling& t = this->tiling_;
        const LayoutMode mode = dense ? LayoutMode::NORMAL : Types::C::layout;
        const bool interleaved = mode == LayoutMode::BSNGD || mode == LayoutMode::SBNGD;
        const int64_t m = interleaved ? t.CLayoutInfoS1 : this->m_;
        const int64_t n = interleaved ? t.CLayoutInfoS2 : this->n_;
        return BatchLayout::Of(mode, t.CLayoutInfoB, t.CLayoutInfoN * t.CLayoutInfoG, Layout::Pitch(m, n),
                               Layout::Lines(m, n));
    }

    template <class Type>
    __aicore__ inline BatchLayout LayoutOf(const Source& source, int64_t side, int64_t batches, int64_t heads,
                                           int64_t lines, int64_t width) const
    {
        constexpr bool INTERLEAVED = Type::layout == LayoutMode::BSNGD || Type::layout == LayoutMode::SBNGD;
        static_assert(!INTERLEAVED || Type::format == CubeFormat::ND, "BSNGD and SBNGD are ND");
        if constexpr (INTERLEAVED) {
            return BatchLayout::Of(Type::layout, batches, heads, BytesOf<typename Type::T>(width), lines);
        }
        const int64_t outer = source.depthIsInner ? side : this->k_;
        const int64_t inner = BytesOf<typename Type::T>(source.depthIsInner ? this->k_ : side);
        return Type::format == CubeFormat::NZ
                   ? BatchLayout{1, RoundUp(outer, FRACTAL_ROWS) * BLOCK_BYTES, DivideUp(inner, BLOCK_BYTES)}
                   : BatchLayout{1, inner, outer};
    }

    /// How many successive products are summed into one C. It is more than one if C lacks the G axis of its operands.
    __aicore__ inline int64_t Reduction(int64_t batch) const
    {
        const TCubeTiling& t = this->tiling_;
        const bool reduces = Types::A::layout != LayoutMode::NORMAL && t.CLayoutInfoG == 1;
        return reduces ? Smaller(Larger(Larger(t.ALayoutInfoG, t.BLayoutInfoG), 1), batch) : 1;
    }

    CUBELAB_MATMUL_INLINE void Run(const GlobalTensor<C>& c, const Call& call, uint8_t atomic, bool sequential)
    {
        Send(call, this->GmTarget(c, atomic, false), LayoutOfC(sequential));
    }

    CUBELAB_MATMUL_INLINE void Run(const LocalTensor<C>& c, const Call& call, uint8_t atomic, bool sequential)
    {
        static_assert(MODE == Mode::Remote, "IterateBatch writes to UB only when a vector core calls it");
        ascendc_assert(atomic == 0, "Matmul's atomics work only on GM");
        const BatchLayout layout = LayoutOfC(sequential);
        const int64_t batch = Larger(call.batchA, call.batchB);
        const int64_t bytes = RoundUp(batch / Reduction(batch), layout.heads) * layout.lines * layout.pitch;
        const auto image = reinterpret_cast<uint64_t>(this->link_.Vector().ReserveForResult(bytes));
        Send(call, {image, 0, Place::Gm}, layout);
        PipeBarrier<PIPE_ALL>();
        AwaitBatches();
        this->CopyToUb(c, image, 1, bytes, 0);
        PipeBarrier<PIPE_ALL>();
    }

    CUBELAB_MATMUL_INLINE void Send(const Call& call, const Target& first, const BatchLayout& c)
    {
        using A = typename Types::A;
        using B = typename Types::B;
        static_assert(A::layout != LayoutMode::NONE && B::layout != LayoutMode::NONE,
                      "IterateBatch needs a LayoutMode in the MatmulType of A and B");
        static_assert((A::layout == LayoutMode::NORMAL) == (B::layout == LayoutMode::NORMAL),
                      "LayoutMode::NORMAL is for both A and B of a batch, or for neither");
        static_assert(!Types::MICRO && MODE != Mode::DualMaster, "IterateBatch supports neither MX nor two masters");
        if (this->link_.IsIdle()) {
            return;
        }
        const TCubeTiling& t = this->tiling_;
        const int64_t batch = Larger(call.batchA, call.batchB);
        ascendc_assert(call.batchA > 0 && call.batchB > 0 && batch % call.batchA == 0 && batch % call.batchB == 0,
                       "of batchA and batchB, %d and %d, one must be a multiple of the other",
                       static_cast<int>(call.batchA), static_cast<int>(call.batchB));
        ascendc_assert(!call.accumulates, "IterateBatch does not support enPartialSum");
        const Job start = this->InAnyOrder(this->MakeJob());
        const BatchLayout a = LayoutOf<A>(start.a, this->m_, t.ALayoutInfoB, t.ALayoutInfoN * t.ALayoutInfoG,
                                          t.ALayoutInfoS, t.ALayoutInfoD);
        const BatchLayout b = LayoutOf<B>(start.b, this->n_, t.BLayoutInfoB, t.BLayoutInfoN * t.BLayoutInfoG,
                                          t.BLayoutInfoS, t.BLayoutInfoD);
        const int64_t group = Reduction(batch);
        const auto jobOf = [&](int64_t index) {
            const int64_t indexA = index / (batch / call.batchA);
            const int64_t indexB = index / (batch / call.batchB);
            Job job = start;
            job.a.address += call.strideA != 0 ? BytesOf<typename A::T>(indexA * call.strideA) : a.Offset(indexA);
            job.b.address += call.strideB != 0 ? BytesOf<typename B::T>(indexB * call.strideB) : b.Offset(indexB);
            job.a.pitch = a.Pitch();
            job.b.pitch = b.Pitch();
            job.bias.address +=
                Types::CONFIG.isBiasBatch ? BytesOf<typename Types::Bias::T>(index / group * this->n_) : 0;
            return job;
        };
        CheckBatch(call, jobOf(0));
        for (int64_t index = 0; index < batch; index += group) {
            Target target = first;
            target.address += c.Offset(index / group);
            target.pitch = c.Pitch();
            if (group == 1) {
                this->link_.Send(jobOf(index), this->AllOf(start, target), Reply::None);
            }
            for (int32_t tile = 0; group > 1 && tile < start.walk.End(); ++tile) {
                for (int64_t part = 0; part < group; ++part) {
                    const Request request = {
                        part + 1 < group ? Target{} : target, tile, tile + 1, Request::OWN_L0C, part > 0, true};
                    this->link_.Send(jobOf(index + part), request, Reply::None);
                }
            }
        }
        this->lastReply_ = this->link_.Send({}, {});
    }

    int32_t batchA_ = 0, batchB_ = 0;
    int64_t collected_ = 0;
    Facts::Batch batch_;  // of the last call
};

}  // namespace AscendC::CubelabMatmul
