// Numbers and switches as people and spreadsheets write them in a table.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>

namespace cubelab::tune {

/// Reads 4096, 4,096, 4.096, 4 096, 4096.0 and 4.096E+03, with one meaning of the point and the comma for a whole file.
class WholeNumbers {
public:
    /// Takes every cell of the file that holds a number, and what divides its cells.
    WholeNumbers(std::span<const std::string> cells, char separator);

    /// Refuses, by the column's name, what is no whole number, and what the file leaves open to two readings.
    int64_t Read(std::string_view column, const std::string& cell) const;

    static bool IsNumber(const std::string& cell);

private:
    std::string witnesses_[2];   // a cell that is whole only with a decimal point; one only with a decimal comma
    bool impliesPoint_ = false;  // where there is no witness
};

/// Yes or no, in the words of several languages and programs. Nothing for any other word.
std::optional<bool> SwitchIn(const std::string& cell);

}  // namespace cubelab::tune
