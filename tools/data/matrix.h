// A logical matrix, or a batch of them: row-major and unpadded, whatever layout it has in a file or on the device.
// A 4-bit element has a byte to itself, as in ml_dtypes, and lies in its low half.
#pragma once

#include <string>
#include <vector>

#include "model/numeric/dtype.h"
#include "tools/data/buffer.h"

namespace cubelab::data {

struct Extent {
    int64_t rows = 0;
    int64_t columns = 0;
    int64_t batches = 1;

    /// Refuses a negative size, and one so large that a few such counts of bytes could overflow when added.
    int64_t Count() const;
    bool operator==(const Extent&) const = default;
};

/// Such as "128x64", or "4x128x64" for a batch.
std::string ToString(const Extent& extent);

/// Of an array with at least one axis. A vector is one row, and all axes but the last two make the batch.
Extent ExtentOf(const std::vector<int64_t>& shape);

/// Takes "128x64" and "4x128x64". Refuses anything else.
Extent ParseExtent(std::string_view text);

/// Takes a whole number in decimal, from 0 up. Refuses anything else.
int64_t ParseCount(std::string_view text);

/// The whole numbers in `text`, between any of the `separators`. Empty if it holds anything else.
std::vector<int64_t> ParseSizes(std::string_view text, std::string_view separators);

class Matrix {
public:
    /// Zeros.
    Matrix(DType type, Extent extent);

    DType Type() const { return type_; }
    const Extent& GetExtent() const { return extent_; }
    int64_t Count() const { return extent_.Count(); }
    int64_t Bytes() const { return buffer_.Bytes(); }
    std::string_view View() const { return buffer_.View(); }

    template <class T = std::byte>
    T* Data() const
    {
        return buffer_.Data<T>();
    }

    /// A single matrix stands for every batch.
    int64_t IndexOf(int64_t batch, int64_t row, int64_t column) const
    {
        return ((extent_.batches == 1 ? 0 : batch) * extent_.rows + row) * extent_.columns + column;
    }

private:
    DType type_;
    Extent extent_;
    Buffer buffer_;
};

constexpr int64_t ElementBytes(DType type) { return BytesOf(type, 1); }

}  // namespace cubelab::data
