#include "bench/peers.h"

#include <cblas.h>
#include <fmt/format.h>
#include <unistd.h>

#include <cstdlib>
#include <oneapi/dnnl/dnnl.hpp>
#include <system_error>

// Of the OpenMP runtime that oneDNN brings; clang has no header for it.
extern "C" void omp_set_num_threads(int threads);  // NOLINT(readability-identifier-naming)

namespace cubelab::bench {
namespace {

dnnl::memory Wrap(const dnnl::engine& engine, const Matrix& matrix, int64_t rows, int64_t columns)
{
    using Type = dnnl::memory::data_type;
    const Type type = matrix.Type() == DType::Fp16   ? Type::f16
                      : matrix.Type() == DType::Bf16 ? Type::bf16
                      : matrix.Type() == DType::Fp32 ? Type::f32
                      : matrix.Type() == DType::Int8 ? Type::s8
                                                     : Type::s32;
    return {{{rows, columns}, type, dnnl::memory::format_tag::ab}, engine, matrix.Data()};
}

}  // namespace

Work OpenBlasSgemm(Shape shape, const Matrix& a, const Matrix& b, const Matrix& c)
{
    return [=] {
        const auto [m, n, k] = shape;
        cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, m, n, k, 1, a.Data<float>(), k, b.Data<float>(), n, 0,
                    c.Data<float>(), n);
    };
}

Work OneDnnMatmul(Shape shape, const Matrix& a, const Matrix& b, const Matrix& c)
{
    static const dnnl::engine engine(dnnl::engine::kind::cpu, 0);
    const dnnl::memory left = Wrap(engine, a, shape.m, shape.k);
    const dnnl::memory right = Wrap(engine, b, shape.k, shape.n);
    const dnnl::memory result = Wrap(engine, c, shape.m, shape.n);
#if DNNL_VERSION_MAJOR < 3
    const dnnl::matmul::primitive_desc plan({left.get_desc(), right.get_desc(), result.get_desc()}, engine, true);
#else
    const dnnl::matmul::primitive_desc plan(engine, left.get_desc(), right.get_desc(), result.get_desc(), {}, true);
#endif
    if (!plan || std::string_view(plan.impl_info_str()).starts_with("ref")) {
        return {};
    }
    const std::unordered_map<int, dnnl::memory> arguments = {
        {DNNL_ARG_SRC, left}, {DNNL_ARG_WEIGHTS, right}, {DNNL_ARG_DST, result}};
    return [matmul = dnnl::matmul(plan), stream = dnnl::stream(engine), arguments]() mutable {
        matmul.execute(stream, arguments);
        stream.wait();
    };
}

void SetPeerThreads(int threads)
{
    openblas_set_num_threads(threads);
    omp_set_num_threads(threads);
}

std::string DescribePeers()
{
    const dnnl::version_t* version = dnnl::version();
    const std::string_view config = openblas_get_config();
    return fmt::format("oneDNN {}.{}.{}; {} on its {} core", version->major, version->minor, version->patch,
                       config.substr(0, config.find(' ', config.find(' ') + 1)), openblas_get_corename());
}

void RestartWithPeerEnvironment(int threads, char** argv)
{
    bool changed = false;
    for (const char* name : {"OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE", "CUBELAB_TIME", "CUBELAB_PROFILE"}) {
        changed |= std::getenv(name) != nullptr;
        unsetenv(name);
    }
    const std::string count = std::to_string(threads);
    for (const char* name : {"OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS"}) {
        const char* value = std::getenv(name);
        changed |= value == nullptr || value != count;
        setenv(name, count.c_str(), 1);
    }
    if (changed) {
        execv("/proc/self/exe", argv);
        throw std::system_error(errno, std::generic_category(), "cannot restart");
    }
}

}  // namespace cubelab::bench
