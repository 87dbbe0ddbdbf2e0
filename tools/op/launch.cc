#include "tools/op/launch.h"

#include <algorithm>

#include "model/runtime/runtime.h"
#include "tools/data/convert.h"
#include "tools/data/refuse.h"
#include "tools/op/element_types.h"

namespace cubelab::op {
namespace {

// A kernel may copy a larger struct than the one that tiling wrote. The card's buffer has room for the largest.
constexpr size_t TILING_SLACK_BYTES = size_t{64} << 10;
// A kernel reports a shape as its rank and then up to 8 extents.
constexpr size_t SHAPE_WORDS = 9;

std::string_view BytesOf(const std::vector<uint64_t>& words)
{
    return {reinterpret_cast<const char*>(words.data()), words.size() * sizeof(uint64_t)};
}

/// As sdk/ascendc/list_tensor.h reads it.
std::vector<uint64_t> ListOf(const std::vector<Tensor>& tensors, const std::vector<void*>& addresses)
{
    std::vector<uint64_t> words(1);
    for (const Tensor& tensor : tensors) {
        const Extents& shape = *tensor.storageShape;
        words.push_back(tensors.size() << 32 | shape.size());
        words.insert(words.end(), shape.begin(), shape.end());
        words.resize(words.size() + (shape.empty() ? 1 : 0));
    }
    words[0] = BytesOf(words).size();
    for (void* address : addresses) {
        words.push_back(reinterpret_cast<uintptr_t>(address));
    }
    return words;
}

DType TypeOfValue(ops::ScalarType type)
{
    constexpr DType TYPES[] = {DType::Uint64, DType::Int64, DType::Uint32, DType::Int32, DType::Uint16,
                               DType::Int16,  DType::Uint8, DType::Int8,   DType::Fp32,  DType::Fp16};
    return TYPES[static_cast<size_t>(type)];
}

void Fill(void* address, const Tensor& tensor, const ops::ScalarVar& initial)
{
    // A value of another width than the tensor's elements, such as the usual InitValue(0), is converted.
    const bool isAsWide = ge::GetSizeByDataType(*tensor.type) == data::ElementBytes(TypeOfValue(initial.type));
    const data::Matrix element(isAsWide ? TypeOfValue(initial.type) : StoredAs(*tensor.type), {1, 1});
    const auto value = static_cast<double>(initial.value);
    data::WriteValues(element, 0, 1, &value);
    const data::Buffer filled(tensor.Bytes());
    for (int64_t at = 0; value != 0 && at < filled.Bytes(); at += element.Bytes()) {
        std::copy_n(element.Data(), element.Bytes(), filled.Data() + at);
    }
    CurrentDevice().HostCopy(address, filled.Data(), filled.Bytes(), nullptr);
}

}  // namespace

DeviceMemory Allocate(int64_t bytes, Contents contents)
{
    Device& device = CurrentDevice();
    void* address = bytes < 0 ? nullptr : device.Allocate(std::max<int64_t>(bytes, 1), contents);
    if (address == nullptr) {
        data::Refuse("the device has no room for {} bytes", static_cast<uint64_t>(bytes));
    }
    return {address, [&device](void* allocated) { device.Free(allocated); }};
}

bool NeedsLaunch(const Definition& definition, const Call& call)
{
    return definition.launchesWhenEmpty || call.outputs.empty() ||
           std::ranges::any_of(call.outputs, [](const std::vector<Tensor>& tensors) {
               return std::ranges::any_of(tensors, [](const Tensor& tensor) { return tensor.Bytes() != 0; });
           });
}

Launch::Launch(const Definition& definition, const Call& call, const Tiling& tiling, const Kernel& kernel,
               const Addresses& addresses, void* stream)
{
    if (tiling.blocks == 0) {
        data::Refuse("the tiling of {} asks for no cores; it must call SetBlockDim", definition.name);
    }
    std::vector<void*> arguments;
    for (size_t index = 0; index < call.inputs.size(); ++index) {
        arguments.push_back(PointerTo(definition.inputs[index], call.inputs[index], addresses.inputs[index]));
    }
    for (size_t index = 0; index < call.outputs.size(); ++index) {
        const Parameter& output = definition.outputs[index];
        arguments.push_back(PointerTo(output, call.outputs[index], addresses.outputs[index]));
        for (size_t member = 0; !output.initialValues.empty() && member < call.outputs[index].size(); ++member) {
            Fill(addresses.outputs[index][member], call.outputs[index][member],
                 output.initialValues[std::min(call.combination.index, output.initialValues.size() - 1)]);
        }
        if (output.isShapedByKernel) {
            shapedOutputs_.push_back(index);
        }
    }
    if (!shapedOutputs_.empty()) {
        shapes_ = arguments.emplace_back(Upload(BytesOf(std::vector<uint64_t>(shapedOutputs_.size() * SHAPE_WORDS))));
    }
    arguments.push_back(addresses.workspace);
    arguments.push_back(Upload(tiling.bytes + std::string(TILING_SLACK_BYTES, '\0')));
    kernel.launch(tiling.blocks, stream, arguments.data());
}

std::map<size_t, Extents> Launch::ShapesFromKernel() const
{
    std::map<size_t, Extents> shapes;
    const auto* words = static_cast<const int64_t*>(shapes_);
    for (const size_t output : shapedOutputs_) {
        // The rank's upper bits are flags.
        shapes[output].assign(words + 1, words + 1 + std::min<size_t>(words[0] & 0x7f, SHAPE_WORDS - 1));
        words += SHAPE_WORDS;
    }
    return shapes;
}

void* Launch::Upload(std::string_view bytes)
{
    void* address = memory_.emplace_back(Allocate(std::ssize(bytes), Contents::Undefined)).get();
    CurrentDevice().HostCopy(address, bytes.data(), std::ssize(bytes), nullptr);
    return address;
}

void* Launch::PointerTo(const Parameter& parameter, const std::vector<Tensor>& tensors,
                        const std::vector<void*>& addresses)
{
    if (tensors.empty()) {
        return nullptr;
    }
    return parameter.IsList() ? Upload(BytesOf(ListOf(tensors, addresses))) : addresses[0];
}

}  // namespace cubelab::op
