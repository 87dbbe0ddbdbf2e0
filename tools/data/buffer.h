// Host memory for data of any size. Asking for more than there is gives a message, not the out-of-memory killer.
#pragma once

#include <string>
#include <string_view>

#include "model/host/mapping.h"

namespace cubelab::data {

/// Starts as zeros.
class Buffer {
public:
    Buffer() = default;
    explicit Buffer(int64_t bytes);

    template <class T = std::byte>
    T* Data() const
    {
        return reinterpret_cast<T*>(mapping_.Begin());
    }
    int64_t Bytes() const { return bytes_; }
    std::string_view View() const { return {Data<char>(), static_cast<size_t>(bytes_)}; }

private:
    Mapping mapping_;
    int64_t bytes_ = 0;
};

/// Refuses when this process cannot get `bytes` more. `purpose` is the subject of the message.
void RequireHostMemory(int64_t bytes, std::string_view purpose);

/// Such as "96 bytes" and "1.5 GiB".
std::string DescribeBytes(int64_t bytes);

}  // namespace cubelab::data
