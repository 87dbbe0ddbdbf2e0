// What the driver turns kernels and launches into.
//
// `Kernel<<<blocks, 0, stream>>>(arguments)` becomes `(LaunchScope(blocks, 0, stream), Kernel(arguments))`, so
// overloads, deduction and conversions are those of an ordinary call. In the host pass the kernel's body is a stub,
// which takes the configuration from the scope, copies the parameters, and starts the code of the core passes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "model/machine/launch.h"
#include "sdk/dialect/kernel_table.h"
#include "sdk/dialect/keywords.h"
#include "sdk/host/stream_launch.h"
#include "sdk/types/front.h"

#ifndef CUBELAB_AUTOMATIC_SYNC
#define CUBELAB_AUTOMATIC_SYNC true
#endif

namespace cubelab::dialect {

/// The second value of a launch. Programs give a size, or a null pointer. A kernel has the whole UB in either case.
struct DynamicUbSize {
    uint64_t bytes = 0;

    template <class Size>
    constexpr DynamicUbSize([[maybe_unused]] const Size& size)
    {
        if constexpr (std::is_integral_v<Size>) {
            bytes = size;
        }
    }
};

/// Holds a launch's configuration until this thread calls a kernel.
class LaunchScope {
public:
    explicit LaunchScope(int64_t blockCount, DynamicUbSize dynamicUb = 0, void* stream = nullptr);
    LaunchScope(const LaunchScope&) = delete;
    LaunchScope& operator=(const LaunchScope&) = delete;
    ~LaunchScope();

    /// Moves the innermost configuration into the request. Ends the program if there is none.
    static void Take(LaunchRequest& request);

private:
    int64_t blockCount_;
    uint64_t dynamicUbBytes_;
    void* stream_;
    const void* site_;
    LaunchScope* outer_;
    int exceptions_;
};

/// The body of an __aicore__ function in the host pass.
[[noreturn]] void RefuseCallOnHost(const char* function);

/// The body of a SIMT function.
[[noreturn]] CUBELAB_LOWERING void RefuseSimt();

/// A kernel as its stub knows it.
struct KernelStub {
    const char* name;
    int arch;
    const void* key;
    const KernelRow* firstRow;
    const KernelRow* endRow;
    int scheduleMode = 0;
    bool automaticSync = CUBELAB_AUTOMATIC_SYNC;
};

/// Fills in everything but the entry and the closure.
const KernelRow& PrepareLaunch(const KernelStub& stub, LaunchRequest& request);

template <class Closure>
void CallClosure(const void* closure, CoreKind kind)
{
    // Not const, since a kernel may take a parameter by reference.
    (*static_cast<Closure*>(const_cast<void*>(closure)))(kind);
}

template <class... Parameters>
void LaunchKernel(const KernelStub& stub, Parameters&... parameters)
{
    LaunchRequest request;
    const KernelRow& row = PrepareLaunch(stub, request);
    auto closure = [cube = row.cube.code, vector = row.vector.code, parameters...](CoreKind kind) mutable {
        const auto code = reinterpret_cast<void (*)(Parameters...)>(kind == CoreKind::Cube ? cube : vector);
        if (code != nullptr) {
            code(parameters...);
        }
    };
    request.entry = CallClosure<decltype(closure)>;
    request.closure = &closure;
    request.closureBytes = sizeof(closure);
    sdk::LaunchOnStream(request);
}

/// The argument of a launch for a parameter that is a pointer. The vendor's stubs declare such a parameter as void*.
template <class Void>
struct AnyPointer {
    Void* address;

    template <class T, class = std::enable_if_t<std::is_const_v<T> || !std::is_const_v<Void>>>
    operator T*() const
    {
        return static_cast<T*>(address);
    }
};

inline AnyPointer<void> PassPointer(volatile void* address) { return {const_cast<void*>(address)}; }

/// A template, so that a null pointer takes the other.
template <class Void = const void>
AnyPointer<Void> PassPointer(const volatile void* address)
{
    return {const_cast<Void*>(address)};
}

/// What aclrtlaunch_NAME passes on for a parameter, given as that of a function type so that an array decays.
template <class Function>
struct FromAddress;

template <class Parameter>
struct FromAddress<void(Parameter)> {
    static Parameter Get(const void* address)
    {
        if constexpr (std::is_pointer_v<Parameter>) {
            return static_cast<Parameter>(const_cast<void*>(address));
        } else {
            return *static_cast<std::remove_reference_t<Parameter>*>(const_cast<void*>(address));
        }
    }
};

/// For a type up to KERNEL_TYPE_MIX_AIC_1_2.
constexpr KernelType CoresOf(KernelMetaType type)
{
    constexpr KernelType CORES[] = {{0, 1, false}, {1, 0, false}, {0, 1, true},
                                    {1, 0, true},  {1, 1, true},  {1, 2, true}};
    return CORES[type];
}

constexpr int MixedType(int cubeCores, int vectorCores)
{
    constexpr int TYPES[2][3] = {{KERNEL_TYPE_MAX, KERNEL_TYPE_MIX_AIV_1_0, KERNEL_TYPE_MAX},
                                 {KERNEL_TYPE_MIX_AIC_1_0, KERNEL_TYPE_MIX_AIC_1_1, KERNEL_TYPE_MIX_AIC_1_2}};
    const bool listed = cubeCores >= 0 && cubeCores <= 1 && vectorCores >= 0 && vectorCores <= 2;
    return listed ? TYPES[cubeCores][vectorCores] : KERNEL_TYPE_MAX;
}

}  // namespace cubelab::dialect

// The linker defines these, once for each program and each shared library.
extern "C" [[gnu::visibility("hidden")]] const cubelab::dialect::KernelRow __start_cubelab_kernels[];
extern "C" [[gnu::visibility("hidden")]] const cubelab::dialect::KernelRow __stop_cubelab_kernels[];
