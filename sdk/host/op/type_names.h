// Element types and formats as text.
#pragma once

#include <string>

#include "graph/types.h"
#include "sdk/host/op/text.h"

namespace ge {

class TypeUtils {
public:
    static AscendString DataTypeToAscendString(DataType type) { return cubelab::op::NameOf(type); }
    static std::string DataTypeToSerialString(DataType type) { return cubelab::op::NameOf(type); }
    static AscendString FormatToAscendString(Format format) { return GetFormatName(format); }
    static std::string FormatToSerialString(Format format) { return GetFormatName(format); }

    static DataType AscendStringToDataType(const AscendString& name)
    {
        return Find(name, DT_MAX, DT_UNDEFINED, DataTypeToAscendString);
    }
    static DataType SerialStringToDataType(const std::string& name) { return AscendStringToDataType(name.c_str()); }
    static Format AscendStringToFormat(const AscendString& name)
    {
        return Find(name, FORMAT_END, FORMAT_RESERVED, FormatToAscendString);
    }
    static Format SerialStringToFormat(const std::string& name) { return AscendStringToFormat(name.c_str()); }
    static Format DataFormatToFormat(const AscendString& name) { return AscendStringToFormat(name); }
    static Format DataFormatToFormat(const std::string& name) { return SerialStringToFormat(name); }

    static bool GetDataTypeLength(DataType type, uint32_t& length)
    {
        const int size = GetSizeByDataType(type);
        length = size > 0 ? static_cast<uint32_t>(size) : length;
        return size > 0;
    }

private:
    template <class Code>
    static Code Find(const AscendString& name, Code end, Code unknown, AscendString (*nameOf)(Code))
    {
        for (int code = 0; code < end; ++code) {
            if (nameOf(static_cast<Code>(code)) == name) {
                return static_cast<Code>(code);
            }
        }
        return unknown;
    }
};

}  // namespace ge
