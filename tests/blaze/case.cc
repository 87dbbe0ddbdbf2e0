#include "tests/blaze/case.h"

#include <fmt/ranges.h>

#include <cmath>
#include <cstring>

#include "model/report/finding.h"
#include "model/runtime/runtime.h"
#include "tests/mutation/mutants.h"

namespace cubelab::test {

using namespace Blaze::Tiling;

namespace {

constexpr uint8_t UNWRITTEN = 0x7f;  // large, or NaN, in every type

uint32_t Draw(std::mt19937& random, int low, int high) { return low + random() % (high - low + 1); }

const Chip& ChipOf(const Subject& subject) { return FindChip(FindArchitecture(subject.arch)->name); }

/// Elements of any width in GM.
class Buffer {
public:
    Buffer(int64_t count, int bits, uint8_t fill = 0) : bits_(bits), bytes_((count * bits + 7) / 8)
    {
        data_ = bytes_ == 0 ? nullptr : static_cast<uint8_t*>(CurrentDevice().Allocate(bytes_));
        std::fill_n(data_, bytes_, fill);
    }
    ~Buffer()
    {
        if (data_ != nullptr) {
            CurrentDevice().Free(data_);
        }
    }
    Buffer(const Buffer&) = delete;
    Buffer& operator=(const Buffer&) = delete;

    uint8_t* Address() const { return data_; }

    void Set(int64_t index, uint64_t code)
    {
        if (bits_ == 4) {
            data_[index / 2] |= (code & 0xf) << (index % 2 * 4);
        } else {
            std::memcpy(data_ + index * bits_ / 8, &code, bits_ / 8);
        }
    }

    uint32_t Get(int64_t index) const
    {
        uint32_t code = 0;
        std::memcpy(&code, data_ + index * bits_ / 8, bits_ / 8);
        return code;
    }

private:
    int bits_;
    int64_t bytes_;
    uint8_t* data_;
};

/// The layouts, from their definitions.
struct Shape {
    Matrix form;
    int64_t rows, columns;

    int64_t Elements() const { return StoredBytes(form, rows, columns) * 8 / form.bits; }

    int64_t At(int64_t matrix, int64_t row, int64_t column) const
    {
        const bool turned = form.format == Format::DN || form.format == Format::ZN;
        const auto [line, along, lines] = turned ? std::tuple(column, row, columns) : std::tuple(row, column, rows);
        const int64_t c0 = form.c0 == 0 ? 256 / form.bits : form.c0;
        if (form.format == Format::NZ || form.format == Format::ZN) {
            return matrix * Elements() + (along / c0 * ((lines + 15) / 16 * 16) + line) * c0 + along % c0;
        }
        return matrix * Elements() + line * (Elements() / lines) + along;
    }
};

struct Input {
    Input(std::mt19937& random, Element element, Shape form, int64_t count)
        : shape(form), stored(count * form.Elements(), form.form.bits)
    {
        std::vector<uint32_t> codes(16);
        for (uint32_t index = 0; index < codes.size(); ++index) {
            codes[index] = form.form.bits == 4 ? index : element.encode(static_cast<float>(index % 7) - 3);
        }
        for (int64_t index = 0; index < count * shape.rows * shape.columns; ++index) {
            const uint32_t code = codes[random() % codes.size()];
            const int64_t row = index / shape.columns;
            stored.Set(shape.At(row / shape.rows, row % shape.rows, index % shape.columns), code);
            values.push_back(element.decode(code));
        }
    }

    float* Row(int64_t matrix, int64_t row) { return values.data() + (matrix * shape.rows + row) * shape.columns; }

    Shape shape;
    Buffer stored;
    std::vector<float> values;
};

/// The rows and depths of one batch or group, and its matrices.
struct Part {
    int64_t row, rows, depth, depths, a, b, c;
};

std::vector<Part> PartsOf(const Subject& subject, const Case& given)
{
    const GemmProblem& problem = given.problem;
    std::vector<Part> parts;
    for (int64_t batch = 0, start = 0; batch < problem.batch; ++batch) {
        if (subject.grouping == Grouping::None) {
            parts.push_back({0, problem.m, 0, problem.k, given.batchesOfA.empty() ? batch : given.batchesOfA[batch],
                             given.batchesOfB.empty() ? batch : given.batchesOfB[batch], batch});
            continue;
        }
        const int64_t size = given.groups[batch];
        parts.push_back(subject.grouping == Grouping::M ? Part{start, size, 0, problem.k, 0, batch, 0}
                                                        : Part{0, problem.m, start, size, 0, 0, batch});
        start += size;
    }
    return parts;
}

/// Exponents lie in pairs along K: [side][pair][2] if K is the operand's inner axis, and otherwise [pair][side][2].
class Exponents {
public:
    Exponents(std::mt19937& random, const GemmProblem& problem, int64_t side, bool innerK, int64_t matrices)
        : side_(side),
          pairs_((problem.k + 63) / 64),
          innerK_(innerK),
          count_(problem.microScales ? (matrices * pairs_ + problem.batch) * side * 2 : 0),
          stored_(count_, 8)
    {
        for (int64_t index = 0; index < count_; ++index) {
            stored_.Set(index, Draw(random, 126, 128));
        }
    }

    uint8_t* Address() const { return stored_.Address(); }

    float Factor(int64_t matrix, int64_t firstPair, int64_t position, int64_t depth) const
    {
        if (count_ == 0) {
            return 1;
        }
        const int64_t pair = firstPair + depth / 64;
        const int64_t at = matrix * side_ * pairs_ + (innerK_ ? position * pairs_ + pair : pair * side_ + position);
        return std::ldexp(1.0F, static_cast<int>(stored_.Get(2 * at + depth / 32 % 2)) - 127);
    }

private:
    int64_t side_, pairs_;
    bool innerK_;
    int64_t count_;
    Buffer stored_;
};

std::string Describe(const Case& given)
{
    const GemmProblem& problem = given.problem;
    const Pipeline& pipeline = given.config.pipeline;
    const Schedule& schedule = given.config.schedule;
    return fmt::format(
        "{}x{}x{} batch {} groups {} bias {}; L1 {} L0 {}, {} cores; buffers {}/{}/{} preload {} shuffle {} unit flag "
        "{} "
        "full load {}; order {} tail {}x{} split {} stream {} reduction {}; padding {}/{}",
        problem.m, problem.n, problem.k, problem.batch, given.groups, problem.biasBits, ToString(given.config.l1),
        ToString(given.config.l0), given.config.cores, pipeline.l1Buffers, pipeline.l0Buffers, pipeline.l0cBuffers,
        pipeline.preload, pipeline.shuffleK, pipeline.unitFlag, fmt::underlying(pipeline.fullLoad),
        fmt::underlying(schedule.order), schedule.tailM, schedule.tailN, schedule.splitK, schedule.streamK,
        fmt::underlying(schedule.reduction), fmt::underlying(given.config.padA), fmt::underlying(given.config.padB));
}

std::string Run(const Subject& subject, const Case& given, const Addresses& addresses)
{
    const std::function<void()> kernel = [&] { subject.kernel(given, addresses); };
    Launch({.type = {1, static_cast<uint8_t>(subject.mixed ? 2 : 0)},
            .blockCount = given.config.cores,
            .entry = [](const void* closure, CoreKind) { (*static_cast<const std::function<void()>*>(closure))(); },
            .closure = &kernel});
    std::string report;
    for (const Finding& finding : CurrentFindings().Take()) {
        report += ToString(finding);
    }
    return report;
}

GemmConfig AnyConfig(std::mt19937& random, const Subject& subject, const GemmProblem& problem)
{
    const auto draw = [&](int low, int high) { return Draw(random, low, high); };
    const auto flip = [&] { return draw(0, 1) == 0; };
    const TileShape unit = Alignment(problem);
    const int most = flip() ? 3 : 8;
    GemmConfig config;
    config.l0 = {unit.m * draw(1, most), unit.n * draw(1, most), unit.k * draw(1, 3)};
    config.l1 = {config.l0.m, config.l0.n, config.l0.k + unit.k * draw(0, 3)};
    config.pipeline = {
        draw(1, 4), draw(1, 4), draw(1, 2), flip(), flip(), flip(), static_cast<FullLoad>(draw(0, 4) % 3)};
    config.schedule = {
        static_cast<TileOrder>(draw(0, 3)), draw(1, 4), draw(0, 1), draw(0, 2), draw(0, 2), draw(1, 3), draw(1, 3)};
    config.cores = draw(1, 7);
    if (subject.mixed) {
        const uint32_t cut = subject.grouping == Grouping::None && !subject.scalesInFixpipe ? draw(0, 2) : 0;
        const int paddings = subject.grouping == Grouping::None ? 2 : 1;
        config.schedule.splitK = cut == 1 ? draw(2, 5) : 1;
        config.schedule.streamK = cut == 2;
        config.schedule.reduction = static_cast<Reduction>(draw(0, 1));
        config.padA = static_cast<Padding>(draw(0, paddings));
        config.padB = static_cast<Padding>(draw(0, paddings));
    }
    return config;
}

}  // namespace

Case RandomCase(std::mt19937& random, const Subject& subject, int64_t m, int64_t n, int64_t k, int64_t batch)
{
    Case drawn = {subject.form};
    GemmProblem& problem = drawn.problem;
    std::tie(problem.m, problem.n, problem.k, problem.batch) = std::tuple(m, n, k, batch);
    problem.biasBits *= Draw(random, 0, 1);
    if (subject.scalesInFixpipe) {
        problem.channelScales = Draw(random, 0, 1) == 0;
        drawn.scale = problem.channelScales ? 1 : 0.375F;
    }
    int64_t left = subject.grouping == Grouping::M ? m : k;
    for (int64_t group = 0; group < batch && subject.grouping != Grouping::None; ++group) {
        drawn.groups.push_back(group == batch - 1 ? left : Draw(random, 0, 2) == 0 ? 0 : Draw(random, 0, left));
        left -= drawn.groups.back();
    }
    const Hardware hardware = QueryHardware(platform_ascendc::PlatformAscendC(ChipOf(subject)));
    do {
        drawn.config = AnyConfig(random, subject, problem);
    } while (!Refusal(problem, drawn.config, hardware).empty());
    return drawn;
}

Case RandomCase(std::mt19937& random, const Subject& subject)
{
    const int64_t m = Draw(random, 1, 150);
    const int64_t n = Draw(random, 1, 150);
    const int64_t k = Draw(random, 1, 1500 / std::min(subject.form.a.bits, 8U) * 2);
    return RandomCase(random, subject, m, n, k, Draw(random, 1, subject.grouping == Grouping::None ? 2 : 5));
}

std::string Failure(const Subject& subject, const Case& given)
{
    CurrentDevice().SelectChip(ChipOf(subject));
    std::mt19937 random(1);
    const GemmProblem& problem = given.problem;
    const std::vector<Part> parts = PartsOf(subject, given);
    const Part last = parts.back();
    const int64_t vectors = subject.grouping == Grouping::None ? 1 : problem.batch;

    Input a(random, subject.a, {problem.a, problem.m, problem.k}, last.a + 1);
    Input b(random, subject.b, {problem.b, problem.k, problem.n}, last.b + 1);
    const Exponents ofA(random, problem, problem.m, !problem.a.IsTransposed(), last.a + 1);
    const Exponents ofB(random, problem, problem.n, problem.b.IsTransposed(), last.b + 1);
    Input bias(random, problem.biasBits == 0 ? subject.c : subject.bias,
               {{std::max(problem.biasBits, 8U)}, vectors, problem.n}, problem.biasBits != 0);
    Buffer channelScales(problem.channelScales ? vectors * problem.n : 0, 64);
    const auto channelScale = [](int64_t index) { return 0.125F * static_cast<float>(1 + index % 5); };
    for (int64_t index = 0; index < vectors * problem.n && problem.channelScales; ++index) {
        channelScales.Set(index, std::bit_cast<uint32_t>(channelScale(index)));
    }
    Buffer groups(given.groups.size(), 64);
    for (size_t group = 0; group < given.groups.size(); ++group) {
        groups.Set(group, given.groups[group]);
    }
    const Shape result = {problem.c, problem.m, problem.n};
    const Buffer c((last.c + 1) * result.Elements(), problem.c.bits, UNWRITTEN);
    const Buffer workspace(WorkspaceBytes(problem, given.config), 8, UNWRITTEN);

    const auto recording = given.mutates ? std::make_unique<Recording>() : nullptr;
    const std::string report =
        Run(subject, given,
            {a.stored.Address(), b.stored.Address(), c.Address(), bias.stored.Address(), workspace.Address(),
             ofA.Address(), problem.microScales ? ofB.Address() : channelScales.Address(), groups.Address()});
    if (!report.empty()) {
        return Describe(given) + "\n" + report;
    }

    for (int64_t batch = 0; batch < problem.batch; ++batch) {
        const Part& part = parts[batch];
        const int64_t firstPair = subject.grouping == Grouping::K ? part.depth / 64 + batch : 0;
        std::vector<float> right(part.depths * problem.n);
        for (size_t index = 0; index < right.size(); ++index) {
            const auto [depth, column] = std::lldiv(index, problem.n);
            right[index] = b.Row(part.b, part.depth + depth)[column] * ofB.Factor(part.b, firstPair, column, depth);
        }
        for (int64_t row = part.row; row < part.row + part.rows; ++row) {
            std::vector<double> sums(problem.n);
            for (int64_t depth = 0; depth < part.depths; ++depth) {
                const float left = a.Row(part.a, row)[part.depth + depth] * ofA.Factor(part.a, firstPair, row, depth);
                for (int64_t column = 0; column < problem.n; ++column) {
                    sums[column] += left * right[depth * problem.n + column];
                }
            }
            for (int64_t column = 0; column < problem.n; ++column) {
                const int64_t channel = batch % vectors * problem.n + column;
                double want = sums[column] + (problem.biasBits == 0 ? 0 : bias.values[channel]);
                want *= problem.channelScales ? channelScale(channel) : given.scale;
                want = given.finish ? given.finish(want, batch, row, column) : want;
                want = subject.c.decode(subject.c.encode(static_cast<float>(want)));
                const float got = subject.c.decode(c.Get(result.At(part.c, row, column)));
                if (!(std::abs(got - want) <= given.tolerance * std::max(std::abs(want), 1.0))) {
                    return fmt::format("{}\nC[{}][{}, {}] is {}, not {}", Describe(given), batch, row, column, got,
                                       want);
                }
            }
        }
    }
    const std::string misjudged = given.mutates ? FirstMisjudgedMutant(*recording) : "";
    return misjudged.empty() ? "" : Describe(given) + "\n" + misjudged;
}

std::string FirstFailure(const Subject& subject, int rounds)
{
    // Each subject meets other cases, and always the same ones.
    const GemmProblem& form = subject.form;
    std::mt19937 random(form.a.bits + 64 * (fmt::underlying(form.a.format) + 4 * fmt::underlying(form.b.format)) +
                        subject.arch);
    const int64_t edges[][3] = {{0, 20, 20}, {20, 0, 20},  {33, 40, 0}, {1, 70, 0},
                                {1, 1, 1},   {1, 70, 300}, {70, 1, 40}, {40, 70, 1}};
    std::string failure;
    for (const auto& [m, n, k] : edges) {
        failure = failure.empty() ? Failure(subject, RandomCase(random, subject, m, n, k)) : failure;
    }
    for (int round = 0; round < rounds && failure.empty(); ++round) {
        failure = Failure(subject, RandomCase(random, subject));
    }
    // Small, since the second opinion takes the square of the instructions.
    for (int round = 0; round < rounds / 4 && failure.empty(); ++round) {
        const int64_t groups = subject.grouping == Grouping::None ? 1 : 3;
        Case mutated = RandomCase(random, subject, 70, 90, 1600 / subject.form.a.bits * 2, groups);
        mutated.mutates = true;
        failure = Failure(subject, mutated);
    }
    return failure;
}

}  // namespace cubelab::test
