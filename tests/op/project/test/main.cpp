// The project's own test. Its arguments name the cases to run.
#include <cstdio>
#include <map>
#include <string>
#include <vector>

#include "acl/acl.h"
#include "aclnn/opdev/op_errno.h"
#include "aclnn_blend.h"
#include "aclnn_blend_v1.h"
#include "aclnn_compact.h"

#define CHECK(...)                                            \
    if (!(__VA_ARGS__)) {                                     \
        std::printf("line %d: %s\n", __LINE__, #__VA_ARGS__); \
        std::exit(3);                                         \
    }

namespace {

using Extents = std::vector<int64_t>;
using Floats = std::vector<float>;

aclrtStream stream = nullptr;

template <class T>
struct Memory {
    explicit Memory(const std::vector<T>& values) : count(values.size())
    {
        CHECK(aclrtMalloc(&address, count * sizeof(T), ACL_MEM_MALLOC_HUGE_FIRST) == 0);
        CHECK(aclrtMemcpy(address, count * sizeof(T), values.data(), count * sizeof(T), ACL_MEMCPY_HOST_TO_DEVICE) ==
              0);
    }

    aclTensor* View(aclDataType type, const Extents& shape, const Extents& strides = {}, int64_t offset = 0,
                    aclFormat format = ACL_FORMAT_ND) const
    {
        const int64_t storage = count;
        return aclCreateTensor(shape.data(), shape.size(), type, strides.empty() ? nullptr : strides.data(), offset,
                               format, &storage, 1, address);
    }

    std::vector<T> Read() const
    {
        std::vector<T> values(count);
        CHECK(aclrtSynchronizeStream(stream) == 0);
        CHECK(aclrtMemcpy(values.data(), count * sizeof(T), address, count * sizeof(T), ACL_MEMCPY_DEVICE_TO_HOST) ==
              0);
        return values;
    }

    size_t count;
    void* address = nullptr;
};

/// A call of Blend that a case changes before it runs.
struct Blend {
    aclnnStatus Prepare(const char* mode = nullptr)
    {
        const aclnnStatus status = aclnnBlendGetWorkspaceSize(xView, scale, terms, totalView, 0.5, 20, nullptr,
                                                              const_cast<char*>(mode), yView, &bytes, &executor);
        CHECK(bytes == 0 || aclrtMalloc(&workspace, bytes, ACL_MEM_MALLOC_HUGE_FIRST) == 0);
        return status;
    }

    aclnnStatus Run() const { return aclnnBlend(workspace, bytes, executor, stream); }

    Memory<float> x{{1, 2, 3, 4}};
    Memory<float> total{{10, 20, 30, 40}};
    Memory<float> y{Floats(4)};
    double two = 2;
    aclTensor* xView = x.View(ACL_FLOAT, {2, 2});
    aclScalar* scale = aclCreateScalar(&two, ACL_DOUBLE);
    aclTensorList* terms = nullptr;
    aclTensor* totalView = total.View(ACL_FLOAT, {2, 2});
    aclTensor* yView = y.View(ACL_FLOAT, {2, 2});
    uint64_t bytes = 0;
    void* workspace = nullptr;
    aclOpExecutor* executor = nullptr;
};

void Defaults()
{
    Blend call;
    call.xView = call.x.View(ACL_FLOAT, {1, 1, 2, 2}, {}, 0, ACL_FORMAT_NCHW);
    CHECK(call.Prepare() == 0 && call.bytes == (16 << 20) + 4);
    CHECK(aclDestroyTensor(call.xView) == 0 && aclDestroyScalar(call.scale) == 0);
    CHECK(call.Run() == 0);
    CHECK(call.y.Read() == Floats{1322.5, 1324.5, 1326.5, 1328.5} && call.total.Read() == Floats{12, 24, 36, 48});
}

void EveryArgument()
{
    Blend call;
    CHECK(call.Prepare() == 0 && aclDestroyAclOpExecutor(call.executor) == 0);
    const Memory<float> more({100, 200, 300, 400, 500});
    const aclTensor* terms[] = {more.View(ACL_FLOAT, {4}), more.View(ACL_FLOAT, {4}, {1}, 1)};
    const int64_t steps[] = {1, 2};
    CHECK(aclnnBlendV1GetWorkspaceSize(call.xView, call.scale, aclCreateTensorList(terms, 2), call.totalView,
                                       call.x.View(ACL_FLOAT, {1}, {1}, 3), 0.25, 20, aclCreateIntArray(steps, 2),
                                       nullptr, true, call.yView, &call.bytes, &call.executor) == 0);
    CHECK(aclnnBlendV1(call.workspace, call.bytes, call.executor, stream) == 0);
    CHECK(call.y.Read() == Floats{1282.75, 1484.75, 1686.75, 1888.75});
}

void Strides()
{
    Blend call;
    const Memory<float> wide({0, 10, 0, 20, 0, 30, 0, 40});
    call.xView = call.x.View(ACL_FLOAT, {2, 2}, {1, 2});
    call.totalView = wide.View(ACL_FLOAT, {2, 2}, {4, 2}, 1);
    CHECK(call.Prepare() == 0 && call.Run() == 0);
    CHECK(wide.Read() == Floats{0, 12, 0, 26, 0, 34, 0, 48});
}

void Repeats()
{
    Blend call;
    const Memory<float> tens({10, 20, 30, 40});
    CHECK(call.Prepare() == 0 && aclSetAclOpExecutorRepeatable(call.executor) == 0 && call.Run() == 0);
    CHECK(aclSetInputTensorAddr(call.executor, 0, call.xView, tens.address) == 0 && call.Run() == 0);
    CHECK(call.total.Read() == Floats{32, 64, 96, 128});
    CHECK(aclSetOutputTensorAddr(call.executor, 0, tens.View(ACL_FLOAT, {2, 2}), call.x.address) == 0 &&
          call.Run() == 0);
    CHECK(call.x.Read() == Floats{1340.5, 1360.5, 1380.5, 1400.5});
    CHECK(aclSetOutputTensorAddr(call.executor, 2, call.yView, nullptr) == ACLNN_ERR_PARAM_INVALID);
    CHECK(aclDestroyAclOpExecutor(call.executor) == 0 && call.Run() == ACLNN_ERR_PARAM_INVALID);
}

void Captured()
{
    Blend call;
    aclmdlRI graph = nullptr;
    CHECK(call.Prepare() == 0 && aclmdlRICaptureBegin(stream, ACL_MODEL_RI_CAPTURE_MODE_GLOBAL) == 0);
    CHECK(call.Run() == 0 && aclmdlRICaptureEnd(stream, &graph) == 0);
    CHECK(aclSetRawTensorAddr(call.xView, nullptr) == 0 && call.total.Read() == Floats{10, 20, 30, 40});
    CHECK(aclmdlRIExecuteAsync(graph, stream) == 0 && aclmdlRIExecuteAsync(graph, stream) == 0);
    CHECK(call.total.Read() == Floats{14, 28, 42, 56});
}

void ValuesAndShapes()
{
    const Memory<int32_t> x({5, 6, 7, 8});
    const Memory<int8_t> mask({1, 0, 1, 1});
    const Memory<int64_t> one({1});
    const Memory<int32_t> calls({0});
    const Memory<int32_t> kept({0, 0, 0, 0});
    const Memory<int16_t> marks({0, 0, 0, 0});
    aclTensor* keptView = kept.View(ACL_INT32, {4});
    uint64_t bytes = 0;
    aclOpExecutor* executor = nullptr;
    const int64_t limit = 2;
    CHECK(aclnnCompactGetWorkspaceSize(x.View(ACL_INT32, {4}), mask.View(ACL_BOOL, {4}), aclCreateIntArray(&limit, 1),
                                       calls.View(ACL_INT32, {1}), keptView, marks.View(ACL_INT16, {4}), &bytes,
                                       &executor) == 0);
    CHECK(aclnnCompact(nullptr, bytes, executor, stream) == 0);
    CHECK(kept.Read() == std::vector<int32_t>{5, 7, 0, 0} && marks.Read() == std::vector<int16_t>{5, -1, 5, -1});
    int64_t* shape = nullptr;
    uint64_t rank = 0;
    CHECK(aclGetViewShape(keptView, &shape, &rank) == 0 && Extents(shape, shape + rank) == Extents{2});
    delete[] shape;

    CHECK(aclnnCompactTensorGetWorkspaceSize(x.View(ACL_INT32, {4}), mask.View(ACL_BOOL, {4}), one.View(ACL_INT64, {1}),
                                             calls.View(ACL_INT32, {1}), keptView, marks.View(ACL_INT16, {4}), &bytes,
                                             &executor) == 0);
    CHECK(aclnnCompact(nullptr, bytes, executor, stream) == 0);
    CHECK(marks.Read() == std::vector<int16_t>{5, -1, -1, -1} && calls.Read()[0] == 2);
}

void Refusals()
{
    Blend call;
    CHECK(call.Prepare("refuse") == ACLNN_ERR_INNER_TILING_ERROR && call.executor == nullptr);
    CHECK(call.Prepare() == 0 && aclnnBlend(call.workspace, 8, call.executor, stream) == ACLNN_ERR_PARAM_INVALID);
    CHECK(call.Prepare() == 0 && call.Run() == 0 && call.Run() == ACLNN_ERR_PARAM_INVALID);
    call.xView = call.x.View(ACL_FLOAT16, {2, 2});
    CHECK(call.Prepare() == ACLNN_ERR_PARAM_INVALID);
    CHECK(aclDestroyTensor(call.xView) == 0 && call.Prepare() == ACLNN_ERR_PARAM_INVALID);
    call.xView = nullptr;
    CHECK(call.Prepare() == ACLNN_ERR_PARAM_NULLPTR);
}

void Empty()
{
    Blend call;
    call.xView = call.totalView = call.yView = call.x.View(ACL_FLOAT, {0, 2});
    CHECK(call.Prepare("refuse") == 0 && call.bytes == 0 && call.Run() == 0);
}

// The rest print what they get, and leave the verdict to cubelab.

void First()
{
    Blend call;
    const aclnnStatus status = call.Prepare();
    std::printf("%g\n", status != 0 || call.Run() != 0 ? status : call.y.Read()[0]);
}

void Unfinished() { std::printf("%d\n", Blend().Prepare("unfinished")); }

void Overrun()
{
    Blend call;
    call.xView = call.x.View(ACL_FLOAT, {2, 200});
    call.yView = call.y.View(ACL_FLOAT, {2, 2}, {1, 2});
    CHECK(call.Prepare() == 0 && call.Run() == 0);
}

}  // namespace

int main(int count, char** names)
{
    const std::map<std::string, std::vector<void (*)()>> cases = {
        {"right", {Defaults, EveryArgument, Strides, Repeats, Captured, ValuesAndShapes, Refusals, Empty}},
        {"first", {First}},
        {"unfinished", {Unfinished}},
        {"overrun", {Overrun}}};
    CHECK(aclInit(nullptr) == 0 && aclrtSetDevice(0) == 0 && aclrtCreateStream(&stream) == 0);
    for (int at = 1; at < count; ++at) {
        for (void (*run)() : cases.at(names[at])) {
            run();
        }
    }
    return 0;
}
