#include <cstdio>

#include "tiling/work_division.h"

#if __has_include("tiling/platform/platform_ascendc.h")
#include "tiling/hardware.h"
long Cores() { return Blaze::Tiling::QueryHardware().cores; }
#else
long Cores() { return 1; }
#endif

int main()
{
    const Blaze::Tiling::WorkDivision division({1024, 576, 6144}, {256, 128, 256}, {}, Cores());
    std::printf("%ld tiles, %ld cores\n", division.Tiles(), Cores());
}
