// C[M, N] = A[M, K] * B[K, N], all row-major, on dav-2201 and dav-3510.
//
// Each cube core takes tiles of C in turn. A tile's operands travel GM -> L1 -> L0A and L0B, and each of those has
// two buffers, so that one pipe fills a buffer while the next pipe reads the other:
//
//     MTE2: GM to L1    MTE1: L1 to L0A and L0B    M: Mmad into L0C    FIX: L0C to GM
//
// Between two pipes, one flag says "this buffer is ready" and another "this buffer is free again".
#pragma once

#include "kernel_operator.h"

/// In is half, bfloat16_t, float or int8_t. Out is In, or the accumulator's type: float or int32_t.
template <class In, class Out>
class BasicMatmul {
public:
    static constexpr uint32_t TILE_M = 128;
    static constexpr uint32_t TILE_N = 256;

    __aicore__ BasicMatmul(GM_ADDR a, GM_ADDR b, GM_ADDR c, uint32_t m, uint32_t n, uint32_t k) : m_(m), n_(n), k_(k)
    {
        AscendC::InitSocState();
        a_.SetGlobalBuffer(reinterpret_cast<__gm__ In*>(a), uint64_t{m} * k);
        b_.SetGlobalBuffer(reinterpret_cast<__gm__ In*>(b), uint64_t{k} * n);
        c_.SetGlobalBuffer(reinterpret_cast<__gm__ Out*>(c), uint64_t{m} * n);
        AscendC::LocalMemAllocator<AscendC::Hardware::L1> l1;
        AscendC::LocalMemAllocator<AscendC::Hardware::L0A> l0a;
        AscendC::LocalMemAllocator<AscendC::Hardware::L0B> l0b;
        AscendC::LocalMemAllocator<AscendC::Hardware::L0C> l0c;
        for (int buffer = 0; buffer < 2; ++buffer) {
            a1_[buffer] = l1.Alloc<In, TILE_M * L1_K>();
            b1_[buffer] = l1.Alloc<In, L1_K * TILE_N>();
            a0_[buffer] = l0a.Alloc<In, TILE_M * L0_K>();
            b0_[buffer] = l0b.Alloc<In, L0_K * TILE_N>();
        }
        c0_ = l0c.Alloc<Sum, TILE_M * TILE_N>();
    }

    __aicore__ void Run()
    {
        // Every buffer starts out free.
        for (int buffer = 0; buffer < 2; ++buffer) {
            AscendC::SetFlag<Event::MTE1_MTE2>(buffer);
            AscendC::SetFlag<Event::M_MTE1>(buffer);
        }
        AscendC::SetFlag<Event::FIX_M>(EVENT_ID0);

        const uint64_t tilesDown = Divide(m_, TILE_M);
        const uint64_t tiles = tilesDown * Divide(n_, TILE_N);
        for (uint64_t tile = AscendC::GetBlockIdx(); tile < tiles; tile += AscendC::GetBlockNum()) {
            ComputeTile(tile % tilesDown * TILE_M, tile / tilesDown * TILE_N);
        }

        // A flag that stays set would reach the next kernel.
        for (int buffer = 0; buffer < 2; ++buffer) {
            AscendC::WaitFlag<Event::MTE1_MTE2>(buffer);
            AscendC::WaitFlag<Event::M_MTE1>(buffer);
        }
        AscendC::WaitFlag<Event::FIX_M>(EVENT_ID0);
    }

private:
    using Event = AscendC::HardEvent;
    using Sum = typename AscendC::Conditional<sizeof(In) == 1, int32_t, float>::type;

    static constexpr uint32_t ROWS = 16;             // of a fractal
    static constexpr uint32_t C0 = 32 / sizeof(In);  // elements in a row of a fractal
    static constexpr uint32_t FRACTAL = ROWS * C0;
    static constexpr uint32_t SQUARE = C0 > ROWS ? C0 : ROWS;  // the side of what a transposing load turns
    static constexpr uint32_t L1_K = 16 * C0;
    static constexpr uint32_t L0_K = 4 * C0;

    __aicore__ static uint32_t Divide(uint32_t value, uint32_t divisor) { return (value + divisor - 1) / divisor; }
    __aicore__ static uint32_t Min(uint32_t a, uint32_t b) { return a < b ? a : b; }

    __aicore__ void ComputeTile(uint32_t row, uint32_t column)
    {
        const uint32_t m = Min(TILE_M, m_ - row);
        const uint32_t n = Min(TILE_N, n_ - column);
        AscendC::WaitFlag<Event::FIX_M>(EVENT_ID0);
        for (uint32_t depth = 0; depth < k_; depth += L1_K, l1Turn_ ^= 1) {
            const uint32_t k = Min(L1_K, k_ - depth);
            AscendC::WaitFlag<Event::MTE1_MTE2>(l1Turn_);
            CopyIn(a1_[l1Turn_], TILE_M, a_[uint64_t{row} * k_ + depth], k_, m, k);
            CopyIn(b1_[l1Turn_], L1_K, b_[uint64_t{depth} * n_ + column], n_, k, n);
            AscendC::SetFlag<Event::MTE2_MTE1>(l1Turn_);
            AscendC::WaitFlag<Event::MTE2_MTE1>(l1Turn_);
            for (uint32_t step = 0; step < k; step += L0_K, l0Turn_ ^= 1) {
                Multiply(m, n, Min(L0_K, k - step), step, depth + step == 0);
            }
            AscendC::SetFlag<Event::MTE1_MTE2>(l1Turn_);
        }
        AscendC::SetFlag<Event::M_FIX>(EVENT_ID0);
        AscendC::WaitFlag<Event::M_FIX>(EVENT_ID0);
        CopyOut(c_[uint64_t{row} * n_ + column], m, n);
        AscendC::SetFlag<Event::FIX_M>(EVENT_ID0);
    }

    /// Row-major in GM to NZ in L1, where a column of fractals has `height` rows.
    __aicore__ static void CopyIn(const AscendC::LocalTensor<In>& to, uint32_t height,
                                  const AscendC::GlobalTensor<In>& from, uint32_t pitch, uint32_t rows,
                                  uint32_t columns)
    {
        // The pitch has 16 bits on dav-2201, so longer rows go one at a time.
        const uint32_t rowsAtOnce = pitch <= UINT16_MAX ? rows : 1;
        AscendC::Nd2NzParams params;
        params.ndNum = 1;
        params.nValue = rowsAtOnce;
        params.dValue = columns;
        params.srcDValue = pitch <= UINT16_MAX ? pitch : columns;
        params.dstNzC0Stride = height;
        params.dstNzNStride = 1;
        for (uint32_t row = 0; row < rows; row += rowsAtOnce) {
            AscendC::DataCopy(to[row * C0], from[uint64_t{row} * pitch], params);
        }
    }

    /// Multiplies the `k` columns of A and rows of B that start at `first` in L1.
    __aicore__ void Multiply(uint32_t m, uint32_t n, uint32_t k, uint32_t first, bool startsTile)
    {
        AscendC::WaitFlag<Event::M_MTE1>(l0Turn_);
        LoadA(a0_[l0Turn_], a1_[l1Turn_][first * TILE_M], Divide(m, ROWS), Divide(k, C0));
        LoadB(b0_[l0Turn_], b1_[l1Turn_], first, Divide(k, SQUARE), Divide(n, SQUARE));
        AscendC::SetFlag<Event::MTE1_M>(l0Turn_);
        AscendC::WaitFlag<Event::MTE1_M>(l0Turn_);

        AscendC::MmadParams params;
        params.m = m == 1 ? 2 : m;  // m = 1 would select GEMV mode, which reads A in another layout
        params.n = Divide(n, SQUARE) * SQUARE;
        params.k = k;
        params.cmatrixInitVal = startsTile;
        AscendC::Mmad(c0_, a0_[l0Turn_], b0_[l0Turn_], params);
        // The hardware orders accumulating Mmads by itself only from 10 fractals on.
        if ((params.m / ROWS) * (params.n / ROWS) < 10) {
            AscendC::PipeBarrier<PIPE_M>();
        }
        AscendC::SetFlag<Event::M_MTE1>(l0Turn_);
    }

#if defined(__NPU_ARCH__) && __NPU_ARCH__ == 3510
    /// L0A is Nz, as L1 is.
    __aicore__ static void LoadA(const AscendC::LocalTensor<In>& to, const AscendC::LocalTensor<In>& from,
                                 uint16_t fractalsDown, uint16_t fractalsAcross)
    {
        AscendC::LoadData(
            to, from,
            AscendC::LoadData2DParamsV2(0, 0, fractalsDown, fractalsAcross, TILE_M / ROWS, fractalsDown, false, 0));
    }

    /// L0B is Zn: each square is transposed.
    __aicore__ static void LoadB(const AscendC::LocalTensor<In>& to, const AscendC::LocalTensor<In>& from,
                                 uint32_t firstRow, uint16_t squaresDown, uint16_t squaresAcross)
    {
        AscendC::LoadData(
            to, from,
            AscendC::LoadData2DParamsV2(firstRow / ROWS, 0, squaresDown * SQUARE / ROWS, squaresAcross * SQUARE / C0,
                                        L1_K / ROWS, squaresAcross * SQUARE / ROWS, true, 0));
    }
#else
    /// L0A is Zz: one row of fractals after another.
    __aicore__ static void LoadA(const AscendC::LocalTensor<In>& to, const AscendC::LocalTensor<In>& from,
                                 uint16_t fractalsDown, uint16_t fractalsAcross)
    {
        for (uint32_t row = 0; row < fractalsDown; ++row) {
            AscendC::LoadData(to[row * fractalsAcross * FRACTAL], from[row * FRACTAL],
                              AscendC::LoadData2DParams(0, fractalsAcross, TILE_M / ROWS, 0, 0, false, 0));
        }
    }

    /// L0B is Zn: each square is transposed.
    __aicore__ static void LoadB(const AscendC::LocalTensor<In>& to, const AscendC::LocalTensor<In>& from,
                                 uint32_t firstRow, uint16_t squaresDown, uint16_t squaresAcross)
    {
        if constexpr (sizeof(In) == 4) {
            // A square of floats is two fractals that are not neighbours in NZ. Only the 3D load gathers those.
            AscendC::LoadData3DParamsV2<In> params;
            params.l1H = 1;
            params.l1W = L1_K;
            params.mStartPt = firstRow;
            params.mExtension = squaresDown * SQUARE;
            params.channelSize = params.kExtension = squaresAcross * SQUARE;
            AscendC::LoadData(to, from, params);
        } else {
            for (uint32_t row = 0; row < squaresDown; ++row) {
                AscendC::LoadDataWithTranspose(
                    to[row * squaresAcross * SQUARE * SQUARE], from[(firstRow + row * SQUARE) * C0],
                    AscendC::LoadData2dTransposeParams(0, squaresAcross, L1_K / SQUARE, SQUARE / ROWS - 1, 0));
            }
        }
    }
#endif

    __aicore__ void CopyOut(const AscendC::GlobalTensor<Out>& to, uint32_t m, uint32_t n)
    {
        AscendC::FixpipeParamsV220 params(n, m, Divide(m, ROWS) * ROWS, n_, false);
        params.quantPre = AscendC::IsSameType<Out, half>::value         ? QuantMode_t::F322F16
                          : AscendC::IsSameType<Out, bfloat16_t>::value ? QuantMode_t::F322BF16
                                                                        : QuantMode_t::NoQuant;
        AscendC::Fixpipe(to, c0_, params);
    }

    uint32_t m_, n_, k_;
    AscendC::GlobalTensor<In> a_, b_;
    AscendC::GlobalTensor<Out> c_;
    AscendC::LocalTensor<In> a1_[2], b1_[2], a0_[2], b0_[2];
    AscendC::LocalTensor<Sum> c0_;
    int l1Turn_ = 0;
    int l0Turn_ = 0;
};
