#pragma once

#include <cstdint>

#if defined(__x86_64__)
#include <xmmintrin.h>
#elif !defined(__aarch64__)
#include <cfenv>
#endif

namespace cubelab::simd {

enum class Subnormals : uint8_t { Keep, Flush };

/// For its lifetime the thread rounds to nearest even and traps nothing, whatever the user's program has chosen.
/// Afterwards the modes and the flags are as they were. <cfenv> cannot flush, and on x86 it spends hundreds of cycles
/// on the x87 unit.
///
/// Compilers move arithmetic across such a change, so do the arithmetic in a function that is not inlined.
class FloatEnvironment {
public:
    FloatEnvironment(const FloatEnvironment&) = delete;
    FloatEnvironment& operator=(const FloatEnvironment&) = delete;

#if defined(__x86_64__)
    explicit FloatEnvironment(Subnormals subnormals = Subnormals::Keep)
    {
        constexpr unsigned FLUSH_INPUTS_AND_RESULTS = 0x8040;
        _mm_setcsr(_MM_MASK_MASK | (subnormals == Subnormals::Flush ? FLUSH_INPUTS_AND_RESULTS : 0));
    }
    ~FloatEnvironment() { _mm_setcsr(saved_); }

private:
    unsigned saved_ = _mm_getcsr();
#elif defined(__aarch64__)
    explicit FloatEnvironment(Subnormals subnormals = Subnormals::Keep)
    {
        constexpr uint64_t FLUSH_INPUTS_AND_RESULTS = 1 << 24;
        __builtin_arm_wsr64("fpcr", subnormals == Subnormals::Flush ? FLUSH_INPUTS_AND_RESULTS : 0);
    }
    ~FloatEnvironment()
    {
        __builtin_arm_wsr64("fpcr", control_);
        __builtin_arm_wsr64("fpsr", status_);
    }

private:
    uint64_t control_ = __builtin_arm_rsr64("fpcr");
    uint64_t status_ = __builtin_arm_rsr64("fpsr");
#else
    FloatEnvironment()
    {
        std::fegetenv(&saved_);
        std::fesetenv(FE_DFL_ENV);
    }
    ~FloatEnvironment() { std::fesetenv(&saved_); }

private:
    std::fenv_t saved_;
#endif
};

}  // namespace cubelab::simd
