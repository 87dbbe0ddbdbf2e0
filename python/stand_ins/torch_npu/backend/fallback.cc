// GM is host memory, so a CPU kernel works on it in place, through CPU tensors on the same bytes. Only a result that
// the kernel allocates itself is copied.
#include <c10/core/CPUAllocator.h>

#include "backend.h"

namespace cubelab::npu {
namespace {

/// One call's tensors of the device, and those of the host that stand for them.
class HostTwins {
public:
    struct Pair {
        at::Tensor device;
        at::Tensor host;
        bool isWritten;
    };

    /// The operator touches only the elements of `indexed` that its indices name.
    explicit HostTwins(const HostOperator& running, at::Tensor indexed = {})
        : running_(running), indexed_(std::move(indexed))
    {
    }

    void Note(const at::Tensor& tensor, bool isWritten) const
    {
        if (tensor.numel() > 0) {
            const Elements elements = {tensor.mutable_data_ptr(), tensor.element_size(), tensor.dim(),
                                       tensor.sizes().data(), tensor.strides().data()};
            tensor.is_same(indexed_) ? running_.PicksFrom(elements) : running_.Uses(elements, isWritten);
        }
    }

    /// The real operator copies such a tensor to the device, and only pinned memory lets it go on meanwhile.
    void NoteHostOperand(const at::Tensor& tensor)
    {
        if (tensor.defined() && tensor.is_cpu() && tensor.layout() == at::kStrided && tensor.dim() > 0) {
            IsPinned(tensor.const_data_ptr()) ? Note(tensor, false) : void(hasPageableOperand_ = true);
        }
    }
    bool HasPageableOperand() const { return hasPageableOperand_; }

    at::Tensor Add(const at::Tensor& tensor, bool isWritten)
    {
        Note(tensor, isWritten);
        if (tensor.numel() > 0) {
            Touch(tensor.mutable_data_ptr(), SpanBytes(tensor));
        }
        return pairs_.emplace_back(Pair{tensor, TwinOf(tensor), isWritten}).host;
    }

    void AddWrittenCopy(const at::Tensor& tensor, const at::Tensor& copy) { pairs_.push_back({tensor, copy, true}); }
    const std::vector<Pair>& Pairs() const { return pairs_; }

    /// Undefined if `host` stands for no tensor that the call writes.
    at::Tensor WrittenThrough(const at::Tensor& host) const
    {
        for (const Pair& pair : pairs_) {
            if (pair.isWritten && pair.host.is_same(host)) {
                return pair.device;
            }
        }
        return {};
    }

private:
    /// Kernels look for overlaps by comparing storages and tensors, so twins are shared as their originals are.
    at::Tensor TwinOf(const at::Tensor& tensor) const
    {
        for (const Pair& pair : pairs_) {
            if (pair.device.is_same(tensor)) {
                return pair.host;
            }
        }
        for (const Pair& pair : pairs_) {
            if (pair.device.is_alias_of(tensor) && pair.host.storage().data() == tensor.storage().data()) {
                return ViewLike(tensor, pair.host.storage());
            }
        }
        c10::DataPtr data(tensor.storage().mutable_data(), c10::DeviceType::CPU);
        return ViewLike(tensor,
                        c10::Storage({}, tensor.storage().nbytes(), std::move(data), c10::GetCPUAllocator(), true));
    }

    const HostOperator& running_;
    at::Tensor indexed_;
    bool hasPageableOperand_ = false;
    std::vector<Pair> pairs_;
};

bool TakesGenerator(const c10::Argument& argument)
{
    const auto* optional = argument.type()->castRaw<c10::OptionalType>();
    return (optional != nullptr ? optional->getElementType() : argument.type())->kind() == c10::GeneratorType::Kind;
}

/// A rehearsal writes copies, and so finds the sizes of the results without changing anything else.
enum class Effect : uint8_t { Real, Rehearsal };

Stack HostArguments(const c10::OperatorHandle& op, const Stack& arguments, Effect effect, HostTwins& twins)
{
    Stack host;
    for (const c10::Argument& declared : op.schema().arguments()) {
        const c10::IValue& argument = arguments[host.size()];
        if (argument.isDevice()) {
            host.emplace_back(c10::Device(c10::DeviceType::CPU));
        } else if (TakesGenerator(declared)) {
            host.emplace_back(effect == Effect::Real ? HostGenerator(argument) : HostGenerator(argument).clone());
        } else {
            host.push_back(MapTensors(argument, [&](const at::Tensor& tensor) {
                if (!IsOnDevice(tensor)) {
                    twins.NoteHostOperand(tensor);
                    return tensor;
                }
                if (effect == Effect::Real || !IsWritten(declared)) {
                    return twins.Add(tensor, IsWritten(declared));
                }
                at::Tensor copy = twins.Add(tensor, false).clone();
                twins.AddWrittenCopy(tensor, copy);
                return copy;
            }));
        }
    }
    return host;
}

void Store(const HostOperator& running, const at::Tensor& to, const at::Tensor& host)
{
    HostTwins(running).Add(to, true).copy_(host);
}

at::Tensor IndexedOperand(const c10::OperatorHandle& op, const Stack& arguments)
{
    const std::string_view family = FamilyOf(op);
    const bool picks = family.starts_with("index") || family.starts_with("scatter") || family.starts_with("masked_") ||
                       IsAmong(family, {"_index_put_impl", "gather", "embedding", "take", "put"});
    return picks && arguments[0].isTensor() ? arguments[0].toTensor() : at::Tensor();
}

/// The host needs values from the device to size the results.
bool HasResultsSizedByValues(const c10::OperatorHandle& op, const Stack& arguments)
{
    bool hasMask = false;
    if (FamilyOf(op) == "index") {
        MapTensors(arguments[1], [&](const at::Tensor& index) {
            hasMask = hasMask || (index.defined() && index.element_size() == 1);
            return index;
        });
        return hasMask;
    }
    return op.hasTag(at::Tag::dynamic_output_shape);
}

/// The tensors that a replay has to fill, in the order of the results.
using Destinations = std::vector<at::Tensor>;

Stack Run(const c10::OperatorHandle& op, const Stack& arguments, Effect effect, const Destinations& destinations = {})
{
    const at::AutoDispatchBelowADInplaceOrView withoutAutograd;
    const c10::impl::ExcludeDispatchKeyGuard withoutAutocast(c10::autocast_dispatch_keyset);
    const HostOperator running(effect == Effect::Real ? op.schema().name().c_str() : nullptr);
    HostTwins twins(running, IndexedOperand(op, arguments));
    const Stack host = HostArguments(op, arguments, effect, twins);
    Stack results = host;
    if (!MultiplyAsCube(op, results)) {
        CallOnHost(op, &results);
    }

    std::vector<at::Tensor> written;
    for (const auto& [device, twin, isWritten] : twins.Pairs()) {
        if (!isWritten) {
            continue;
        }
        const bool hasMoved = twin.const_data_ptr() != device.const_data_ptr();
        if (twin.sizes() != device.sizes() || (!hasMoved && twin.strides() != device.strides())) {
            Resize(device, twin.sizes(), hasMoved ? c10::contiguous_strides(twin.sizes()) : twin.strides());
        }
        if (hasMoved && effect == Effect::Real) {
            Store(running, device, twin);
        }
        written.push_back(device);
    }
    size_t position = 0;
    for (c10::IValue& result : results) {
        result = MapTensors(result, [&](const at::Tensor& tensor) {
            const size_t index = position++;
            if (at::Tensor argument = twins.WrittenThrough(tensor); argument.defined() || !tensor.defined()) {
                return argument;
            }
            TORCH_CHECK_NOT_IMPLEMENTED(tensor.layout() == at::kStrided && !tensor.is_quantized(), op.schema().name(),
                                        " returns a kind of tensor that the npu device does not have");
            at::Tensor device =
                destinations.empty()
                    ? EmptyStrided(tensor.sizes(), c10::contiguous_strides(tensor.sizes()), tensor.dtype())
                    : destinations.at(index);
            TORCH_CHECK(device.sizes() == tensor.sizes(), "a graph cannot hold ", op.schema().name(),
                        ", whose sizes depend on values");
            if (effect == Effect::Real) {
                Store(running, device, tensor);
            }
            written.push_back(device);
            return device;
        });
    }
    if (effect == Effect::Real) {
        PassOnGarbage(op, arguments, host, written);
        if (twins.HasPageableOperand() || HasResultsSizedByValues(op, arguments)) {
            WaitedForStream();
        }
    }
    return results;
}

/// The results of a call that only fills its arguments, and need not resize them. Otherwise nothing.
std::optional<Stack> KnownResults(const c10::OperatorHandle& op, const Stack& arguments)
{
    Stack results;
    for (size_t index = 0; index < arguments.size(); ++index) {
        const c10::IValue& argument = arguments[index];
        if (IsWritten(op.schema().arguments()[index]) && argument.isTensor() && argument.toTensor().numel() > 0) {
            results.push_back(argument);
        }
    }
    const auto& returns = op.schema().returns();
    const bool areAll = results.size() == returns.size() && std::all_of(returns.begin(), returns.end(), IsWritten);
    return areAll ? std::optional(results) : std::nullopt;
}

Stack Capture(const c10::OperatorHandle& op, const Stack& arguments)
{
    const std::optional<Stack> known = KnownResults(op, arguments);
    Stack results = known ? *known : Run(op, arguments, Effect::Rehearsal);
    // A graph holds addresses, so it must not see a later change to a tensor's view or storage.
    const auto frozen = [](const at::Tensor& tensor) {
        return IsOnDevice(tensor) ? ViewLike(tensor, tensor.storage()) : tensor;
    };
    Stack kept;
    for (const c10::IValue& argument : arguments) {
        kept.push_back(MapTensors(argument, frozen));
    }
    Destinations destinations;
    for (const c10::IValue& result : results) {
        MapTensors(result, [&](const at::Tensor& tensor) { return destinations.emplace_back(frozen(tensor)); });
    }
    AddToCapture(op.schema().name().c_str(), [=] { Run(op, kept, Effect::Real, destinations); });
    return results;
}

/// Scalars and indices may be on the host, and so may the source of a copy.
void CheckSameDevice(const c10::OperatorHandle& op, const Stack& arguments)
{
    if (FamilyOf(op) == "copy") {
        return;
    }
    for (size_t index = 0; index < arguments.size(); ++index) {
        const c10::Argument& declared = op.schema().arguments()[index];
        const bool isData = IsAmong(declared.name(), {"self", "other", "tensor", "vec", "batch1", "batch2", "bias",
                                                      "mat1", "mat2", "tensors", "input", "weight"});
        MapTensors(arguments[index], [&](const at::Tensor& tensor) {
            const bool isAllowed = !tensor.defined() || IsOnDevice(tensor) ||
                                   (!IsWritten(declared) && (!isData || tensor.dim() == 0 || tensor.numel() == 0));
            TORCH_CHECK(isAllowed, "Expected all tensors to be on the same device, but argument '", declared.name(),
                        "' of ", op.schema().name(), " is on ", tensor.device(), " and others are on npu:0");
            return tensor;
        });
    }
}

Stack RunOrCapture(const c10::OperatorHandle& op, Stack arguments)
{
    // These hand values to the host.
    if (IsAmong(FamilyOf(op), {"_local_scalar_dense", "equal"})) {
        for (c10::IValue& argument : arguments) {
            argument = IsOnDevice(argument.toTensor()) ? ReadToHost(argument.toTensor()) : argument;
        }
        CallOnHost(op, &arguments);
        return arguments;
    }
    return CurrentCapture() != nullptr ? Capture(op, arguments) : Run(op, arguments, Effect::Real);
}

}  // namespace

c10::IValue MapTensors(const c10::IValue& value, c10::function_ref<at::Tensor(const at::Tensor&)> map)
{
    if (value.isTensor()) {
        return map(value.toTensor());
    }
    if (!value.isTensorList() && !value.isOptionalTensorList()) {
        return value;
    }
    const c10::impl::GenericList list = value.toList().copy();
    for (size_t index = 0; index < list.size(); ++index) {
        list.set(index, MapTensors(list.get(index), map));
    }
    return list;
}

void Fallback(const c10::OperatorHandle& op, Stack* stack)
{
    TORCH_CHECK_NOT_IMPLEMENTED(op.hasComputedKernelForDispatchKey(c10::DispatchKey::CPU), op.schema().name(),
                                " has no kernel for the npu device, and none for the CPU to fall back on");
    const at::AutoDispatchBelowADInplaceOrView withoutAutograd;
    Stack arguments = torch::jit::pop(*stack, op.schema().arguments().size());
    CheckSameDevice(op, arguments);

    // Kernels work on ND copies of NZ tensors.
    std::vector<std::pair<at::Tensor, at::Tensor>> writtenNz;
    for (size_t index = 0; index < arguments.size(); ++index) {
        arguments[index] = MapTensors(arguments[index], [&](const at::Tensor& tensor) {
            at::Tensor plain = IsNz(tensor) ? Unpacked(tensor) : tensor;
            if (IsNz(tensor) && IsWritten(op.schema().arguments()[index])) {
                writtenNz.emplace_back(tensor, plain);
            }
            return plain;
        });
    }
    Stack results = RunOrCapture(op, std::move(arguments));
    for (const auto& [nz, plain] : writtenNz) {
        TORCH_CHECK(nz.sizes() == plain.sizes(), op.schema().name(), " cannot resize a tensor in the NZ format");
        Relayout(nz, plain.storage(), true);
        for (c10::IValue& result : results) {
            result = result.isTensor() && result.toTensor().is_same(plain) ? nz : result;
        }
    }
    stack->insert(stack->end(), results.begin(), results.end());
}

}  // namespace cubelab::npu
