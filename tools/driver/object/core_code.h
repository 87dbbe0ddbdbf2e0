// What a core pass compiled: its kernels, its functions for other sources, and what each of them can reach.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "tools/driver/object/elf_object.h"

namespace cubelab::driver {

struct CoreFunction {
    std::string symbol;
    bool weak = false;
    uint64_t facts = 0;             // of sdk/dialect/kernel_table.h
    std::set<std::string> callees;  // __aicore__ functions of other sources
};

struct CoreCode {
    std::map<std::string, CoreFunction> kernels;  // by the name of the kernel's key
    std::vector<CoreFunction> exports;
    std::set<std::string> uninitialized;  // static variables that these use, whose initialisers only the host runs
};

/// Needs one section for each function and each variable.
CoreCode FindCoreCode(const ElfObject& object);

bool IsKernelKey(const ElfSymbol& symbol);

/// The kernel's signature, as its source would spell it.
std::string KernelName(const std::string& key);

}  // namespace cubelab::driver
