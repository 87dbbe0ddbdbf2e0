// Iterate, GetTensorC and IterateAll.
#pragma once

#include "matmul/settings.h"

namespace AscendC::CubelabMatmul {

template <class Types, Mode MODE>
class Iteration : public Settings<Types, MODE> {
    using Base = Settings<Types, MODE>;
    using Layout = ResultLayout<Types>;
    using C = typename Types::C::T;

    static constexpr bool REMOTE = MODE == Mode::Remote;

public:
    /// Multiplies the next tile. Without SYNC it starts all the rest, which GetTensorC then hands over one by one.
    template <bool SYNC = true>
    CUBELAB_MATMUL_INLINE bool Iterate(bool enPartialSum = false)
    {
        static_assert(MODE != Mode::DualMaster, "with enableMixDualMaster, Matmul has only IterateAll");
        if constexpr (REMOTE && !SYNC) {
            return StartAll(enPartialSum);
        } else {
            return MultiplyNext(enPartialSum, Request::OWN_L0C);
        }
    }

    /// Multiplies the next tile into the kernel's own tensor in L0C. Unless C is in CO1, that is not used (observed).
    template <bool SYNC = true, class T>
    CUBELAB_MATMUL_INLINE bool Iterate(bool enPartialSum, const LocalTensor<T>& sums)
    {
        static_assert(MODE == Mode::Direct && Std::is_same_v<T, typename Types::Sum>,
                      "Iterate into L0C needs ASCENDC_CUBE_ONLY, and a tensor of float or int32_t");
        return MultiplyNext(enPartialSum, Types::C::pos == TPosition::CO1 ? sums.GetPhyAddr() : Request::OWN_L0C);
    }

    template <bool SYNC = true>
    CUBELAB_MATMUL_INLINE void GetTensorC(const GlobalTensor<C>& c, uint8_t enAtomic = 0,
                                          bool enSequentialWrite = false)
    {
        link_.Await(link_.Send(job_, Collect(GmTarget(c, enAtomic, enSequentialWrite))));
    }

    /// With PADS it takes `height` rows of `width` elements, and fills the last block of each with zeros. The gaps are
    /// DataCopyPad's.
    template <bool SYNC = true, bool PADS = false>
    CUBELAB_MATMUL_INLINE void GetTensorC(const LocalTensor<C>& c, uint8_t enAtomic = 0, bool enSequentialWrite = false,
                                          uint32_t height = 0, uint32_t width = 0, uint32_t srcGap = 0,
                                          uint32_t dstGap = 0)
    {
        constexpr bool IS_PADDED = Layout::FORMAT == CubeFormat::ND_ALIGN;
        if (REMOTE && streams_) {
            const GlobalTensor<C> tile = GetTensorC<false>();
            if constexpr (PADS) {
                const int64_t bytes = width * Layout::SIZE;
                const int64_t padding = RoundUp(bytes, BLOCK_BYTES) - bytes;
                DataCopyPad(c, tile, DataCopyExtParams(height, bytes, srcGap + (IS_PADDED ? padding : 0), dstGap, 0),
                            DataCopyPadExtParams<C>(true, 0, padding / Layout::SIZE, 0));
            } else {
                CopyToUb(c, reinterpret_cast<uint64_t>(tile.GetPhyAddr()), 1, Layout::Bytes(tile_), 0);
            }
            if constexpr (SYNC) {
                WaitGetTensorC();
            }
        } else {
            ascendc_assert(!PADS || IS_PADDED || link_.IsIdle(),
                           "Matmul supports doPad only for a C in ND_ALIGN, or after SetWorkspace and Iterate<false>");
            const bool dense = enSequentialWrite || postponed_;
            const Request request = Collect({0, dense ? 0 : OnePartPitch(), Place::None, enAtomic});
            ToLocal(job_, request, c, tile_);
        }
    }

    template <bool SYNC = true>
    CUBELAB_MATMUL_INLINE void GetTensorC(const GlobalTensor<C>& gm, const LocalTensor<C>& local, uint8_t enAtomic = 0,
                                          bool enSequentialWrite = false)
    {
        static_assert(REMOTE, "GetTensorC writes to both GM and UB only when a vector core calls it");
        const Request request = Collect(GmTarget(gm, enAtomic, enSequentialWrite));
        link_.Send(job_, request);
        Request again = request;
        again.target = {0, enSequentialWrite || postponed_ ? 0 : OnePartPitch()};
        ToLocal(job_, again, local, tile_);
    }

    /// The next tile of an asynchronous Iterate, where it lies in the workspace.
    template <bool SYNC = true>
    CUBELAB_MATMUL_INLINE GlobalTensor<C> GetTensorC(uint8_t /*enAtomic*/ = 0, bool /*enSequentialWrite*/ = false)
    {
        if (link_.IsIdle()) {
            return {};
        }
        ascendc_assert(streams_, "GetTensorC returns a tensor only after SetWorkspace and Iterate<false>");
        Advance();
        link_.Await(++streamReply_);
        const GlobalTensor<C> tile = Cube::GlobalAt<C>(streamTile_);
        streamTile_ += Layout::Bytes(tile_);
        return tile;
    }

    __aicore__ inline void AsyncGetTensorC(const LocalTensor<C>& c) { GetTensorC<false>(c); }

    __aicore__ inline void WaitGetTensorC()
    {
        if ASCEND_IS_AIV {
            Order<HardEvent::MTE2_V>(LAST_FLAG);
        }
    }

    /// With `fakeMsg` nothing is computed; it only pairs up with the other vector core's call.
    template <bool SYNC = true>
    CUBELAB_MATMUL_INLINE void IterateAll(const GlobalTensor<C>& c, uint8_t enAtomic = 0,
                                          bool enSequentialWrite = false, bool waitIterateAll = false,
                                          bool fakeMsg = false)
    {
        this->history_.signalsOwed += !SYNC && waitIterateAll ? 1 : 0;
        if (fakeMsg) {
            this->history_.Settle();
            lastReply_ = link_.Send({}, {});
        } else {
            const Job given = this->Checked(Member::IterateAll, this->MakeJob());
            const Job job = enSequentialWrite ? given : InAnyOrder(given);
            lastReply_ = link_.Send(job, AllOf(job, GmTarget(c, enAtomic, enSequentialWrite)));
        }
        if constexpr (SYNC) {
            link_.Await(lastReply_);
        }
    }

    template <bool SYNC = true>
    CUBELAB_MATMUL_INLINE void IterateAll(const LocalTensor<C>& c, uint8_t enAtomic = 0)
    {
        const Job job = InAnyOrder(this->Checked(Member::IterateAll, this->MakeJob()));
        ToLocal(job, AllOf(job, {0, OnePartPitch(), Place::None, enAtomic}), c, {0, 0, this->m_, this->n_});
    }

    CUBELAB_MATMUL_INLINE void WaitIterateAll()
    {
        this->Check(Member::WaitIterateAll);
        // Each wait takes one signal, so later products may still be running.
        link_.Await(lastReply_ - Smaller(this->history_.signalsOwed, lastReply_));
    }

    template <class T>
    CUBELAB_MATMUL_INLINE void SetWorkspace(const GlobalTensor<T>& workspace)
    {
        SetWorkspace(workspace.GetPhyAddr(), 0);
    }

    template <class T>
    CUBELAB_MATMUL_INLINE void SetWorkspace(__gm__ const T* workspace, int /*size*/)
    {
        this->Check(Member::SetWorkspace);
        workspace_ = reinterpret_cast<GM_ADDR>(const_cast<__gm__ T*>(workspace));
    }

    __aicore__ inline void End()
    {
        link_.End();
        nextTile_ = 0;
        hasTile_ = postponed_ = streams_ = false;
        this->history_.Settle();
    }

protected:
    using Base::link_;
    using Base::nextTile_;

    /// For calls whose result does not depend on the order of tiles: finishes each packet in L1 before the next.
    __aicore__ inline static Job InAnyOrder(Job job)
    {
        job.walk.band = job.walk.alongN ? job.cacheA.sideBlocks : job.cacheB.sideBlocks;
        return job;
    }

    __aicore__ inline static Request AllOf(const Job& job, const Target& target)
    {
        Request request = {job.walk.End() > 0 ? target : Target{}, 0, job.walk.End()};
        request.fresh = true;
        return request;
    }

    __aicore__ inline Target GmTarget(const GlobalTensor<C>& c, uint8_t atomic, bool sequential) const
    {
        const auto pitch = static_cast<uint32_t>(sequential ? 0 : Layout::Pitch(this->tiling_.M, this->widthC_));
        return {reinterpret_cast<uint64_t>(c.GetPhyAddr()), pitch, Place::Gm, atomic};
    }

    /// SetOrgShape may round the panels of an NZ C up to whole fractals.
    __aicore__ inline uint32_t OnePartPitch() const
    {
        const int64_t most = RoundUp(this->m_, Layout::FRACTAL ? FRACTAL_ROWS : 1);
        return Layout::Pitch(Smaller(Larger(this->tiling_.M, this->m_), most), this->n_);
    }

    /// Sends a request that writes `part` of a tensor on the chip, and waits for it.
    CUBELAB_MATMUL_INLINE void ToLocal(const Job& job, Request request, const LocalTensor<C>& c, const Tile& part)
    {
        Target& target = request.target;
        ascendc_assert(target.atomic == 0, "Matmul's atomics work only on GM");
        const bool toL1 = GetPhyType(static_cast<TPosition>(c.GetPosition())) == Hardware::L1;
        if (job.walk.End() == 0) {
            return;
        }
        if (toL1 || !REMOTE || !ON_2201) {
            const Split split = Types::JOINT && MODE != Mode::Direct && !toL1 ? Types::Policy::SPLIT : Split::None;
            ascendc_assert(split == Split::None || target.pitch == 0 || job.walk.End() == 1,
                           "Matmul shares only single tiles between two UBs: pass enSequentialWrite");
            target = {OffsetOf(c), target.pitch, toL1 ? Place::L1 : Place::Ub, 0, this->subBlock_, split};
            link_.Await(link_.Send(job, request));
            return;
        }
        // dav-2201 has no path from L0C to UB, so the cube writes an image of the tensor to GM.
        ascendc_assert(!Types::JOINT, "with ibShare on both A and B, dav-2201 writes C only to GM");
        const bool whole = target.pitch == 0 || (part.m == this->m_ && part.n == this->n_);
        const int64_t bytes =
            target.pitch == 0 ? Layout::Bytes(part) : Layout::Lines(this->m_, this->n_) * target.pitch;
        const int64_t offset = whole ? 0 : Layout::Offset(part.row, part.column, target.pitch);
        ascendc_assert(whole || target.pitch % BLOCK_BYTES == 0,
                       "the rows of C in UB are not whole blocks: use ND_ALIGN");
        target.address = reinterpret_cast<uint64_t>(link_.Vector().ReserveForResult(bytes));
        target.place = Place::Gm;
        const uint64_t reply = link_.Send(job, request);
        PipeBarrier<PIPE_ALL>();
        link_.Await(reply);
        CopyToUb(c[offset / Layout::SIZE], target.address + offset, whole ? 1 : Layout::Lines(part.m, part.n),
                 whole ? bytes : Layout::Pitch(part.m, part.n), target.pitch);
        PipeBarrier<PIPE_ALL>();
    }

    /// Copies lines from GM to UB, where they keep their pitch.
    CUBELAB_MATMUL_INLINE static void CopyToUb(const LocalTensor<C>& to, uint64_t from, int64_t lines, int64_t bytes,
                                               int64_t pitch)
    {
        if constexpr (REMOTE) {
            if ASCEND_IS_AIV {
                const int64_t gap = lines > 1 ? pitch - bytes : 0;
                DataCopyPad(
                    to.template ReinterpretCast<uint8_t>(), Cube::GlobalAt<uint8_t>(reinterpret_cast<GM_ADDR>(from)),
                    DataCopyExtParams(lines, bytes, gap, gap / BLOCK_BYTES, 0), DataCopyPadExtParams<uint8_t>());
            }
        }
    }

    GM_ADDR workspace_ = nullptr;
    uint64_t lastReply_ = 0;

private:
    __aicore__ inline static uint64_t OffsetOf(const LocalTensor<C>& tensor) { return tensor.address_.bufferAddr; }

    CUBELAB_MATMUL_INLINE void Advance()
    {
        index_ = job_.walk.From(nextTile_);
        ascendc_assert(index_ < job_.walk.End(), "GetTensorC is called more often than Matmul has tiles");
        tile_ = job_.walk.At(index_);
        nextTile_ = index_ + 1;
    }

    CUBELAB_MATMUL_INLINE bool MultiplyNext(bool accumulates, int32_t l0c)
    {
        const bool fresh = nextTile_ == 0;
        const Job job = this->MakeJob();
        this->history_.Settle();
        if (job.walk.From(nextTile_) >= job.walk.End()) {
            if constexpr (REMOTE) {
                link_.End();
            }
            return false;
        }
        ascendc_assert(!accumulates || (job.walk.m <= job.walk.baseM && job.walk.n <= job.walk.baseN),
                       "enPartialSum needs a single shape of one base block of C");
        job_ = fresh ? this->Checked(Member::Iterate, job) : job;
        Advance();
        hasTile_ = true;
        postponed_ = streams_ = false;
        link_.Await(link_.Send(job_, {{}, index_, nextTile_, l0c, accumulates, fresh}));
        return true;
    }

    /// Without a workspace to hold them, the tiles are multiplied as they are asked for.
    CUBELAB_MATMUL_INLINE bool StartAll(bool accumulates)
    {
        ascendc_assert(!accumulates, "an asynchronous Iterate does not support enPartialSum");
        job_ = this->Checked(Member::Iterate, this->MakeJob());
        uint64_t tiles = 0;
        for (int32_t index = job_.walk.From(0); index < job_.walk.End(); index = job_.walk.From(index + 1)) {
            ++tiles;
        }
        nextTile_ = 0;
        postponed_ = !link_.IsIdle();
        streams_ = postponed_ && workspace_ != nullptr && Types::C::pos != TPosition::GM && !Types::JOINT;
        if (streams_) {
            // The workspace may hold tiles that are still being read.
            PipeBarrier<PIPE_ALL>();
            const Target target = {reinterpret_cast<uint64_t>(workspace_), 0, Place::Gm};
            streamReply_ = link_.Send(job_, AllOf(job_, target), Reply::EachTile, tiles) - tiles;
            streamTile_ = workspace_;
        }
        return tiles > 0;
    }

    /// The request that stores the next tile for GetTensorC.
    CUBELAB_MATMUL_INLINE Request Collect(const Target& target)
    {
        this->Check(Member::GetTensorC);
        ascendc_assert(Types::CONFIG.scheduleType == ScheduleType::INNER_PRODUCT || target.pitch != 0,
                       "Matmul does not support enSequentialWrite with ScheduleType::OUTER_PRODUCT");
        if (!postponed_) {
            ascendc_assert(hasTile_ || link_.IsIdle(), "call Iterate before GetTensorC");
            return {target};
        }
        const bool fresh = nextTile_ == 0;
        Advance();
        if (streams_) {
            ++streamReply_;
            streamTile_ += Layout::Bytes(tile_);
        }
        return {target, index_, nextTile_, Request::OWN_L0C, false, fresh};
    }

    Job job_;  // of the last Iterate
    Tile tile_;
    int32_t index_ = 0;
    bool hasTile_ = false;
    bool postponed_ = false;  // the last Iterate was asynchronous
    bool streams_ = false;    // and its tiles are on their way to the workspace
    uint64_t streamReply_ = 0;
    GM_ADDR streamTile_ = nullptr;
};

}  // namespace AscendC::CubelabMatmul
