// The configuration that a user gets without asking for one. It has far deeper tiles than the random ones.
#include <array>

#include "model/chip/chip.h"
#include "tests/blaze/case.h"

namespace cubelab::test {

std::string FirstFailureByDefault(const Subject& subject)
{
    using namespace Blaze::Tiling;
    const GemmProblem& form = subject.form;
    std::mt19937 random(subject.arch + form.a.bits + 64 * static_cast<int>(form.a.format) +
                        256 * static_cast<int>(form.b.format));
    const auto upTo = [&](int64_t most) { return 1 + static_cast<int64_t>(random() % most); };
    const int64_t c0 = form.a.C0();
    const std::array<int64_t, 3> shapes[] = {
        // Small.
        {upTo(16), upTo(16), upTo(c0)},
        {16 + upTo(32), upTo(32), upTo(c0)},
        // Ragged, and with a last tile of one row or a last step of one element.
        {upTo(100), upTo(100), upTo(20 * c0)},
        {17, 16, 32 * c0},
        {33, upTo(20), 128 * c0 + 1},
        // Deep.
        {1, 16, 32 * c0},
        {1, upTo(40), 4096 + upTo(1000)},
        {upTo(20), 1, 2048 + upTo(4000)},
    };
    const Hardware hardware =
        QueryHardware(platform_ascendc::PlatformAscendC(FindChip(FindArchitecture(subject.arch)->name)));
    for (const auto& [m, n, k] : shapes) {
        Case given = RandomCase(random, subject, m, n, k, subject.grouping == Grouping::None ? 1 : 2);
        given.config = ChooseConfig(given.problem, hardware);
        given.config.hf32 = form.a.bits == 32 && upTo(2) == 1;
        const std::string refusal = Refusal(given.problem, given.config, hardware);
        if (std::string failure = refusal.empty() ? Failure(subject, given) : refusal; !failure.empty()) {
            return failure;
        }
    }
    return "";
}

}  // namespace cubelab::test
