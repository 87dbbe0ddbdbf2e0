// The fractal layouts, written from their definitions. An element is (row, depth): a fractal is 16 rows of C0 depths.
#pragma once

#include <functional>
#include <vector>

#include "model/numeric/integer.h"

namespace cubelab::test {

enum class Order { RowsFirst, DepthsFirst };  // Nz and Zn are the first, Zz is the second

/// What lies beyond `rows` and `depths` in the last fractals is `padding`.
template <class T>
std::vector<T> Fractals(Order order, int rows, int depths, const std::function<T(int, int)>& element, T padding = {},
                        int c0 = 32 / sizeof(T))
{
    const int down = DivideUp(rows, 16);
    const int across = DivideUp(depths, c0);
    std::vector<T> stored(down * across * 16 * c0, padding);
    for (int row = 0; row < rows; ++row) {
        for (int depth = 0; depth < depths; ++depth) {
            const int fractal =
                order == Order::RowsFirst ? depth / c0 * down + row / 16 : row / 16 * across + depth / c0;
            stored[(fractal * 16 + row % 16) * c0 + depth % c0] = element(row, depth);
        }
    }
    return stored;
}

}  // namespace cubelab::test
