// How garbage passes through an operator that runs on the host. Each element has a mark, 0 for real data, and the marks
// are a tensor that ATen moves as it does the values. An operator with no rule here gives real data, which can hide a
// bug but never invents one.
#include <ATen/ops/from_blob.h>

#include "backend.h"

namespace cubelab::npu {
namespace {

/// [..., byte of the element], on the marks of the bytes that `tensor` spans.
at::Tensor ByElement(const at::Tensor& tensor, std::vector<uint8_t>& marks)
{
    c10::DimVector sizes(tensor.sizes());
    c10::DimVector strides;
    for (const int64_t stride : tensor.strides()) {
        strides.push_back(stride * tensor.element_size());
    }
    sizes.push_back(tensor.element_size());
    strides.push_back(1);
    return at::from_blob(marks.data(), sizes, strides, at::kByte);
}

/// Undefined when every element is real data.
at::Tensor MarksOf(const at::Tensor& tensor)
{
    if (!IsOnDevice(tensor) || tensor.numel() == 0) {
        return {};
    }
    std::vector<uint8_t> bytes = GarbageMarks(tensor.const_data_ptr(), SpanBytes(tensor));
    if (bytes.empty()) {
        return {};
    }
    const at::Tensor byElement = ByElement(tensor, bytes);
    at::Tensor marks = byElement.select(-1, 0).clone();
    for (int64_t byte = 1; byte < tensor.element_size(); ++byte) {
        marks.clamp_min_(byElement.select(-1, byte));
    }
    return marks.max().item().toBool() ? marks : at::Tensor();
}

void SetMarks(const at::Tensor& tensor, const at::Tensor& marks, const void* source)
{
    if (tensor.numel() == 0) {
        return;
    }
    const int64_t span = SpanBytes(tensor);
    std::vector<uint8_t> bytes;
    if (!tensor.is_non_overlapping_and_dense()) {
        bytes = GarbageMarks(tensor.const_data_ptr(), span);  // the gaps keep theirs
    }
    if (marks.defined()) {
        bytes.resize(span);
        ByElement(tensor, bytes).copy_(marks.unsqueeze(-1));
    } else if (!bytes.empty()) {
        ByElement(tensor, bytes).zero_();
    }
    SetGarbageMarks(tensor.mutable_data_ptr(), span, bytes.empty() ? nullptr : bytes.data(), source);
}

at::Tensor Worse(const at::Tensor& marks, const at::Tensor& others)
{
    return !others.defined() ? marks : marks.defined() ? marks.maximum(others) : others;
}

class Flow {
public:
    Flow(const c10::OperatorHandle& op, const Stack& arguments, const Stack& host)
        : op_(op), declared_(op.schema().arguments()), arguments_(arguments), host_(host)
    {
    }

    /// The marks of each result.
    at::Tensor Marks(const at::Tensor& result)
    {
        const std::string_view family = FamilyOf(op_);
        if (family == "copy") {
            return Read(arguments_[1].toTensor());
        }
        if (IsAmong(family, {"cat", "flip", "gather", "index", "index_copy", "index_fill", "index_select",
                             "_index_put_impl", "masked_fill", "masked_scatter", "masked_select", "roll", "scatter",
                             "take", "tril", "triu", "where"})) {
            return Moved();
        }
        if (IsAmong(family, {"all", "amax", "amin", "any", "argmax", "argmin", "linalg_vector_norm", "max", "mean",
                             "min", "norm", "prod", "sum"})) {
            return Reduced(result);
        }
        if (IsAmong(family, {"_log_softmax", "_softmax", "sort", "topk", "cumprod", "cumsum"})) {
            return AlongAxis(family.starts_with("cum"));
        }
        if (IsAmong(family, {"addmm", "baddbmm", "bmm", "mm"})) {
            return Multiplied();
        }
        return op_.hasTag(at::Tag::pointwise) ? Combined(family) : at::Tensor();
    }

    /// An operand that held garbage.
    const void* Source() const { return source_; }

private:
    at::Tensor Read(const at::Tensor& tensor)
    {
        at::Tensor marks = MarksOf(tensor);
        source_ = marks.defined() ? tensor.const_data_ptr() : source_;
        return marks;
    }

    c10::IValue Named(const char* name) const
    {
        const std::optional<int> index = op_.schema().argumentIndexWithName(name);
        return index ? arguments_[*index] : c10::IValue();
    }

    /// An operator that only moves elements runs once more, on the marks.
    at::Tensor Moved()
    {
        if (!Named("reduce").isNone() || (Named("accumulate").isBool() && Named("accumulate").toBool())) {
            return {};
        }
        Stack stack = host_;
        for (size_t index = 0; index < stack.size(); ++index) {
            const bool isData =
                IsAmong(declared_[index].name(), {"self", "other", "tensors", "value", "values", "src", "source"});
            if (declared_[index].is_out()) {
                stack[index] = at::Tensor(at::detail::empty_cpu({0}, at::kByte));
            } else if (isData && stack[index].isScalar()) {
                stack[index] = 0;
            } else if (isData) {
                stack[index] = MapTensors(arguments_[index], [&](const at::Tensor& tensor) {
                    const at::Tensor marks = Read(tensor);
                    return marks.defined()
                               ? marks
                               : at::Tensor(at::detail::empty_cpu({}, at::kByte)).zero_().expand(tensor.sizes());
                });
            }
        }
        if (source_ == nullptr) {
            return {};
        }
        if (IsWritten(declared_[0])) {
            stack[0] = stack[0].toTensor().contiguous();
        }
        CallOnHost(op_, &stack);
        return stack[0].toTensor();
    }

    at::Tensor Reduced(const at::Tensor& result)
    {
        const at::Tensor marks = Read(arguments_[0].toTensor());
        if (!marks.defined()) {
            return {};
        }
        const c10::IValue dim = Named("dim");
        const at::Tensor reduced = dim.isInt()       ? marks.amax(dim.toInt())
                                   : dim.isIntList() ? marks.amax(dim.toDimVector())
                                                     : marks.max();
        return reduced.numel() == result.numel() ? reduced.reshape(result.sizes()) : at::Tensor();
    }

    /// An element depends on those before it along an axis, or else on all of them.
    at::Tensor AlongAxis(bool isCumulative)
    {
        const at::Tensor marks = Read(arguments_[0].toTensor());
        if (!marks.defined()) {
            return {};
        }
        const int64_t dim = Named("dim").toInt();
        return isCumulative ? std::get<0>(marks.cummax(dim)) : marks.amax(dim, true);
    }

    /// Garbage that meets a 0, as padding does, is left out.
    at::Tensor Multiplied()
    {
        const bool adds = !Named("beta").isNone();
        const size_t left = adds ? 1 : 0;
        const at::Tensor a = Read(arguments_[left].toTensor());
        const at::Tensor b = Read(arguments_[left + 1].toTensor());
        at::Tensor marks = adds && !Named("beta").toScalar().equal(0) ? Read(arguments_[0].toTensor()) : at::Tensor();
        const auto counts = [&](size_t index, const at::Tensor& own) {
            const at::Tensor isNotZero = host_[index].toTensor().ne(0);
            return (own.defined() ? isNotZero.logical_or(own) : isNotZero).to(at::kFloat);
        };
        if (a.defined()) {
            marks = Worse(marks, a.to(at::kFloat).matmul(counts(left + 1, b)).gt(0).mul(a.amax(-1, true)));
        }
        if (b.defined()) {
            marks = Worse(marks, counts(left, a).matmul(b.to(at::kFloat)).gt(0).mul(b.amax(-2, true)));
        }
        return marks;
    }

    /// Where operand `index` decides the result by itself, as a mask does: the 0 of a product, or the true of an or.
    at::Tensor Decides(std::string_view family, size_t index, const at::Tensor& marks) const
    {
        const at::Tensor& values = host_[index].toTensor();
        const bool isOr = IsAmong(family, {"logical_or", "bitwise_or"}) && values.scalar_type() == at::kBool;
        if (!isOr && !IsAmong(family, {"mul", "logical_and", "bitwise_and"})) {
            return {};
        }
        const at::Tensor decides = isOr ? values : values.eq(0);
        return marks.defined() ? decides.logical_and(marks.eq(0)) : decides;
    }

    at::Tensor Combined(std::string_view family)
    {
        std::vector<std::pair<size_t, at::Tensor>> operands;
        at::Tensor combined;
        for (size_t index = 0; index < arguments_.size(); ++index) {
            if (arguments_[index].isTensor() && arguments_[index].toTensor().defined() && !declared_[index].is_out()) {
                const at::Tensor& marks = operands.emplace_back(index, Read(arguments_[index].toTensor())).second;
                combined = Worse(combined, marks);
            }
        }
        for (const auto& [index, marks] : operands) {
            const at::Tensor decides = combined.defined() ? Decides(family, index, marks) : at::Tensor();
            combined = decides.defined() ? combined.mul(decides.logical_not()) : combined;
        }
        return combined;
    }

    const c10::OperatorHandle& op_;
    const std::vector<c10::Argument>& declared_;
    const Stack& arguments_;
    const Stack& host_;
    const void* source_ = nullptr;
};

}  // namespace

void PassOnGarbage(const c10::OperatorHandle& op, const Stack& arguments, const Stack& host,
                   const std::vector<at::Tensor>& results)
{
    Flow flow(op, arguments, host);
    const at::Tensor marks = results.empty() || results[0].numel() == 0 ? at::Tensor() : flow.Marks(results[0]);
    for (const at::Tensor& result : results) {
        SetMarks(result, marks, flow.Source());
    }
}

}  // namespace cubelab::npu
