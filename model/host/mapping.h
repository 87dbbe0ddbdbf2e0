#pragma once

#include <sys/mman.h>

#include <cstddef>
#include <cstdint>
#include <new>
#include <utility>

#include "model/numeric/integer.h"

namespace cubelab {

inline constexpr int64_t HUGE_PAGE_BYTES = 2 * MIB;

/// Zeroed address space, which costs memory only where it is touched.
class Mapping {
public:
    Mapping() = default;

    /// Empty when the host refuses.
    explicit Mapping(int64_t bytes)
    {
        void* begin = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
        if (begin != MAP_FAILED) {
            begin_ = static_cast<std::byte*>(begin);
            bytes_ = bytes;
        }
    }

    /// Throws std::bad_alloc when the host refuses.
    static Mapping Required(int64_t bytes)
    {
        Mapping mapping(bytes);
        return mapping.Empty() ? throw std::bad_alloc() : std::move(mapping);
    }

    Mapping(Mapping&& other) noexcept { *this = std::move(other); }

    Mapping& operator=(Mapping&& other) noexcept
    {
        std::swap(begin_, other.begin_);
        std::swap(bytes_, other.bytes_);
        return *this;
    }

    ~Mapping()
    {
        if (begin_ != nullptr) {
            munmap(begin_, bytes_);
        }
    }

    bool Empty() const { return begin_ == nullptr; }
    std::byte* Begin() const { return begin_; }
    std::byte* End() const { return begin_ + bytes_; }
    bool Contains(uintptr_t address) const { return address - reinterpret_cast<uintptr_t>(begin_) < bytes_; }

    /// The first multiple of `alignment` that is at least `skip` bytes in.
    std::byte* Aligned(int64_t alignment, int64_t skip = 0) const
    {
        return reinterpret_cast<std::byte*>(RoundUp(reinterpret_cast<int64_t>(begin_) + skip, alignment));
    }

private:
    std::byte* begin_ = nullptr;
    size_t bytes_ = 0;
};

}  // namespace cubelab
