// Tests compare a kernel with the device's own products at tolerances that only the same order of addition meets.
// matmul, linear and einsum all come down to the operators here.
#include "backend.h"

namespace cubelab::npu {
namespace {

/// a is [..., m, k] and b [..., k, n], with the same batch.
at::Tensor CubeProduct(const at::Tensor& a, const at::Tensor& b, const at::Tensor& bias)
{
    const at::Tensor rows = a.resolve_neg().contiguous();
    const at::Tensor columns = b.resolve_neg().transpose(-1, -2).contiguous();
    c10::DimVector sizes(a.sizes());
    sizes.back() = b.size(-1);
    at::Tensor c = at::detail::empty_cpu(sizes, at::kFloat);
    const aclDataType type = a.scalar_type() == at::kFloat  ? ACL_FLOAT
                             : a.scalar_type() == at::kHalf ? ACL_FLOAT16
                                                            : ACL_BF16;
    Multiply({type, rows.const_data_ptr(), columns.const_data_ptr(),
              bias.defined() ? bias.const_data_ptr<float>() : nullptr, c.mutable_data_ptr<float>(),
              a.dim() == 3 ? a.size(0) : 1, a.size(-2), b.size(-1), a.size(-1)});
    return c;
}

/// Anything else is left to the CPU kernel, which has the messages for bad arguments.
bool FitsCube(const at::Tensor& a, const at::Tensor& b, int64_t rank)
{
    const at::ScalarType type = a.scalar_type();
    return (type == at::kFloat || type == at::kHalf || type == at::kBFloat16) && b.scalar_type() == type &&
           a.dim() == rank && b.dim() == rank && a.size(-1) == b.size(-2) && (rank == 2 || a.size(0) == b.size(0)) &&
           a.numel() > 0 && b.numel() > 0;
}

/// The arguments are (addend, a, b, beta, alpha, ...). A row of bias starts the sum, as it does in the cube.
at::Tensor ProductPlus(const Stack& stack, const at::Tensor& addend, const at::Tensor& a, const at::Tensor& b)
{
    const c10::Scalar beta = stack[3].toScalar();
    const c10::Scalar alpha = stack[4].toScalar();
    const bool isRow = addend.dim() > 0 && addend.numel() == b.size(-1) && addend.size(-1) == b.size(-1);
    if (isRow && beta.equal(1) && alpha.equal(1)) {
        return CubeProduct(a, b, addend.to(at::kFloat).resolve_neg().contiguous());
    }
    const at::Tensor scaled = CubeProduct(a, b, {}).mul_(alpha);
    return beta.equal(0) ? scaled : scaled.add_(addend, beta);
}

}  // namespace

bool MultiplyAsCube(const c10::OperatorHandle& op, Stack& stack)
{
    const std::string_view family = FamilyOf(op);
    const bool adds = IsAmong(family, {"addmm", "baddbmm", "addmv"});
    // The other forms call these.
    if (!(adds || IsAmong(family, {"mm", "bmm"})) || op.schema().overload_name() != "out") {
        return false;
    }
    const bool hasVector = family == "addmv";
    const auto asMatrix = [&](const at::Tensor& tensor) { return hasVector ? tensor.unsqueeze(-1) : tensor; };
    const at::Tensor a = stack[adds ? 1 : 0].toTensor();
    const at::Tensor b = asMatrix(stack[adds ? 2 : 1].toTensor());
    const at::Tensor out = stack.back().toTensor();
    if (!FitsCube(a, b, IsAmong(family, {"bmm", "baddbmm"}) ? 3 : 2) || out.dtype() != a.dtype()) {
        return false;
    }
    const at::Tensor sum = adds ? ProductPlus(stack, asMatrix(stack[0].toTensor()), a, b) : CubeProduct(a, b, {});
    const at::Tensor result = hasVector ? sum.squeeze(-1) : sum;
    out.resize_(result.sizes()).copy_(result);
    stack = {out};
    return true;
}

}  // namespace cubelab::npu
