#include <algorithm>

#include "python/native/bindings.h"
#include "tools/data/element_type.h"
#include "tools/data/refuse.h"

namespace cubelab::python {
namespace {

template <class Owner>
NewBytes Wrap(Owner owner)
{
    auto* kept = new Owner(std::move(owner));
    const nb::capsule capsule(kept, [](void* pointer) noexcept { delete static_cast<Owner*>(pointer); });
    return {kept->Data(), {static_cast<size_t>(kept->Bytes())}, capsule};
}

}  // namespace

DType TypeOf(const Array& array) { return data::FindElementType(std::get<std::string>(array)).stored; }

data::Extent ExtentOf(const Array& array)
{
    const auto& [bytes, type, shape] = array;
    const data::Extent extent = shape.empty() ? data::Extent{1, 1} : data::ExtentOf(shape);
    if (extent.Count() * data::ElementBytes(TypeOf(array)) != std::ssize(bytes)) {
        data::Refuse("{} bytes are not {} of {}", bytes.size(), ToString(extent), type);
    }
    return extent;
}

data::Matrix Read(const Array& array, std::optional<DType> wanted, data::Reading reading, std::string_view name)
{
    const DType own = TypeOf(array);
    data::Matrix matrix(data::TypeAsRead(name, own, wanted.value_or(own), reading), ExtentOf(array));
    std::copy_n(std::get<Bytes>(array).data(), matrix.Bytes(), matrix.Data<uint8_t>());
    data::RequireCodes(matrix, name);
    return data::ConvertInput(std::move(matrix), wanted.value_or(own), name);
}

NewBytes HandOver(data::Buffer buffer) { return Wrap(std::move(buffer)); }

NewArray HandOver(data::Matrix matrix)
{
    const std::string type(data::NameOf(matrix.Type()));
    return {Wrap(std::move(matrix)), type};
}

}  // namespace cubelab::python
