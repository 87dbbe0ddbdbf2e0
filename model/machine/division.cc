#include "model/machine/division.h"

#include <cstdint>

namespace cubelab {

#ifdef __x86_64__

bool FinishDivision(mcontext_t& registers)
{
    // DIV and IDIV are: prefixes, F6 for bytes or else F7, ModRM, and the SIB byte and displacement that it asks for.
    const auto* code = reinterpret_cast<const uint8_t*>(registers.gregs[REG_RIP]);
    bool is64 = false;
    for (; *code == 0x66 || *code == 0x67 || *code == 0x64 || (*code & 0xf0) == 0x40; ++code) {
        is64 = (*code & 0xf8) == 0x48;
    }
    const uint8_t opcode = *code++;
    if (opcode != 0xf6 && opcode != 0xf7) {
        return false;
    }
    const int mode = *code >> 6;
    int base = *code++ & 7;
    if (mode != 3 && base == 4) {
        base = *code++ & 7;
    }
    code += mode == 1 ? 1 : mode == 2 || (mode == 0 && base == 5) ? 4 : 0;

    greg_t& low = registers.gregs[REG_RAX];
    if (opcode == 0xf6) {
        low = (low & ~greg_t{0xffff}) | ((low & 0xff) << 8);
    } else {
        registers.gregs[REG_RDX] = is64 ? low : static_cast<uint32_t>(low);
        low = 0;
    }
    registers.gregs[REG_RIP] = reinterpret_cast<greg_t>(code);
    return true;
}

#else

bool FinishDivision(mcontext_t& /*registers*/) { return false; }

#endif

}  // namespace cubelab
