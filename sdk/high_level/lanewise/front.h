// What the fronts of the lane-wise calls share.
#pragma once

#include "sdk/ascendc/vector/arguments.h"
#include "sdk/high_level/lanewise/call_name.h"
#include "sdk/high_level/lanewise/configs.h"
#include "sdk/high_level/work_buffer.h"

namespace cubelab::sdk::high_level::lanewise {

CUBELAB_VECTOR_LOWERING void Evaluate(CallName name, const Options& options, std::initializer_list<Operand> to,
                                      std::initializer_list<vector::Argument> from, const WorkBuffer& work,
                                      int64_t count);

/// As a count: all of the first tensor among the sources.
inline constexpr int64_t WHOLE = INT64_MIN;

/// A source that is a tensor of T, or a scalar that becomes a T.
template <class T, class Source>
CUBELAB_API vector::Argument SourceOf(const Source& source, bool isFirstElement = false)
{
    using Kind = vector::Argument::Kind;
    if constexpr (vector::IS_TENSOR<Source>) {
        static_assert(std::is_same_v<Source, AscendC::LocalTensor<T>>, "the sources must have one type; Cast this one");
        return {source.Operand(), isFirstElement ? Kind::FirstElement : Kind::Packed};
    } else {
        return vector::Scalar(static_cast<T>(source));
    }
}

/// The sources are tensors or scalars of T.
template <class T, class Result, class... Sources>
CUBELAB_API void Apply(CallName name, const Options& options, const WorkBuffer& work, int64_t count,
                       const AscendC::LocalTensor<Result>& dst, const Sources&... sources)
{
    static_assert(std::is_same_v<Result, T> || std::is_same_v<Result, bool>,
                  "the destination must have the source's type, or bool");
    const auto take = [&](const auto& source) {
        if constexpr (vector::IS_TENSOR<std::decay_t<decltype(source)>>) {
            count = count == WHOLE ? source.GetSize() : count;
        }
    };
    (take(sources), ...);
    Evaluate(name, options, {dst.Operand()}, {SourceOf<T>(sources)...}, work, count);
}

}  // namespace cubelab::sdk::high_level::lanewise

// The arguments in brackets are lists. `head` is the template's parameters, among them T, the type of the sources.
// `counted` declares `count`.
// clang-format off
#define CUBELAB_LIST(...) __VA_ARGS__
#define CUBELAB_LANEWISE cubelab::sdk::high_level::lanewise
#define CUBELAB_COUNT int64_t count
#define CUBELAB_COUNT_OR_WHOLE int64_t count = CUBELAB_LANEWISE::WHOLE
#define CUBELAB_LANE_FORM(Name, head, options, work, sources, ...)                                                     \
    template <CUBELAB_LIST head>                                                                                       \
    CUBELAB_API void Name(__VA_ARGS__)                                                                                 \
    {                                                                                                                  \
        CUBELAB_LANEWISE::Apply<T>(CUBELAB_LANEWISE::CallName::Name, CUBELAB_LIST options, work, count, dst,           \
                                   CUBELAB_LIST sources);                                                              \
    }
/// Without a work buffer, and with one.
#define CUBELAB_LANE_FORMS(Name, head, options, counted, sources, ...)                                                 \
    CUBELAB_LANE_FORM(Name, head, options, {}, sources, __VA_ARGS__, counted)                                          \
    CUBELAB_LANE_FORM(Name, head, options, work, sources, __VA_ARGS__, const LocalTensor<uint8_t>& work, counted)
#define CUBELAB_ONE_SOURCE (src), const LocalTensor<T>& dst, const LocalTensor<T>& src
#define CUBELAB_TWO_SOURCES (a, b), const LocalTensor<T>& dst, const LocalTensor<T>& a, const LocalTensor<T>& b
/// Calls `macro` once the lists above have been spread.
#define CUBELAB_SPREAD(macro, ...) macro(__VA_ARGS__)
/// The commonest shape: T, isReuseSource, and `sources` of T.
#define CUBELAB_LANE_PLAIN(Name, counted, sources)                                                                     \
    CUBELAB_ADDRESSABLE(Name)                                                                                          \
    CUBELAB_SPREAD(CUBELAB_LANE_FORMS, Name, (class T, bool REUSES = false), ({REUSES}), counted, sources)
// clang-format on
