// Passes a Matmul object's requests to the cube core that carries them out.
#pragma once

#include "matmul/engine/engine.h"
#include "matmul/form.h"
#include "matmul/mixed/client.h"

namespace AscendC::CubelabMatmul {

template <class Types, Mode MODE>
class Link {
public:
    static constexpr bool REMOTE = MODE == Mode::Remote;

    __aicore__ inline ~Link() { Close(); }

    /// True on the kind of core that does not run this object's calls. There they do nothing.
    __aicore__ inline static bool IsIdle()
    {
        if ASCEND_IS_AIC {
            return REMOTE;
        }
        return MODE == Mode::Direct;
    }

    __aicore__ inline void Attach(Client& client, uint8_t object)
    {
        client.Lend(client_);
        object_ = object;
    }

    __aicore__ inline Engine<Types>& GetEngine() { return engine_; }

    CUBELAB_MATMUL_INLINE Client& Vector()
    {
        ascendc_assert(client_ != nullptr,
                       "Matmul is used outside the scope of its REGIST_MATMUL_OBJ, or without ASCENDC_CUBE_ONLY");
        return *client_;
    }

    /// Returns the number of the request's last reply, for Await.
    CUBELAB_MATMUL_INLINE uint64_t Send(const Job& job, const Request& request, Reply reply = Reply::AtEnd,
                                        uint64_t replies = 1)
    {
        if constexpr (REMOTE) {
            if ASCEND_IS_AIV {
                const Message message = {job, request, object_, reply, Types::JOINT};
                if (TouchesChip(job, request)) {
                    PipeBarrier<PIPE_ALL>();
                }
                leftTile_ = message.LeavesTile();
                return Vector().Post(message, reply == Reply::None ? 0 : replies);
            }
        } else {
            Meet<AIV>();
            if ASCEND_IS_AIC {
                engine_.Run(job, request, [] {});
            }
            Meet<AIC>();
        }
        return 0;
    }

    CUBELAB_MATMUL_INLINE void Await(uint64_t reply)
    {
        if constexpr (REMOTE) {
            if ASCEND_IS_AIV {
                Vector().Await(reply);
            }
        }
    }

    /// Lets other objects, and the other vector core, use the cube.
    __aicore__ inline void End()
    {
        if (REMOTE && leftTile_) {
            Send({}, {}, Reply::None);
        }
        Close();
    }

    /// Returns where the cube can read this tensor. One in UB is first copied to GM, up to `bytes` of it.
    template <class T>
    CUBELAB_MATMUL_INLINE Source Share(const LocalTensor<T>& tensor, Staging& staging, int64_t bytes)
    {
        if (GetPhyType(static_cast<TPosition>(tensor.GetPosition())) == Hardware::L1) {
            return {tensor.GetPhyAddr(), 0, Place::L1};
        }
        if constexpr (REMOTE) {
            if ASCEND_IS_AIV {
                bytes = RoundUp(tensor.GetLength() == 0 ? bytes : Smaller(bytes, tensor.GetLength()), BLOCK_BYTES);
                Vector().AwaitAll();
                PipeBarrier<PIPE_ALL>();
                DataCopy(Cube::GlobalAt<uint8_t>(client_->Reserve(staging, bytes)),
                         tensor.template ReinterpretCast<uint8_t>(), bytes);
                PipeBarrier<PIPE_ALL>();
            }
        } else {
            ascendc_assert(IsIdle(), "Matmul reads UB only when a vector core calls it, without ASCENDC_CUBE_ONLY");
        }
        return {reinterpret_cast<uint64_t>(staging.address), 0, Place::Gm};
    }

private:
    __aicore__ inline void Close()
    {
        if ASCEND_IS_AIC {
            engine_.Flags().Close();
        }
    }

    /// Whether the cube will use on-chip memory that the vector core's pipes may still be working on.
    __aicore__ inline static bool TouchesChip(const Job& job, const Request& request)
    {
        const auto inL1 = [](const Source& source) { return source.place == Place::L1; };
        return inL1(job.a) || inL1(job.b) || inL1(job.scaleA) || inL1(job.scaleB) || inL1(job.bias) ||
               inL1(job.quant) || request.target.place == Place::Ub || request.target.place == Place::L1;
    }

    /// The other kind of core waits for the kind FIRST.
    template <int32_t FIRST>
    __aicore__ inline void Meet()
    {
        if constexpr (MODE == Mode::DualMaster) {
            const uint16_t flag = 2 * object_ + (FIRST == AIC ? 1 : 0);
            if ASCEND_IS_AIC {
                FIRST == AIC ? CrossCoreSetFlag<Cube::WITHIN_BLOCK, PIPE_FIX>(flag) : Wait(flag);
            } else if constexpr (FIRST == AIV) {
                PipeBarrier<PIPE_ALL>();
                CrossCoreSetFlag<Cube::WITHIN_BLOCK, PIPE_MTE3>(flag);
            } else {
                Wait(flag);
            }
        }
    }

    __aicore__ inline static void Wait(uint16_t flag) { CrossCoreWaitFlag<Cube::WITHIN_BLOCK, PIPE_S>(flag); }

    Engine<Types> engine_;
    Client* client_ = nullptr;
    uint8_t object_ = 0;
    bool leftTile_ = false;
};

}  // namespace AscendC::CubelabMatmul
