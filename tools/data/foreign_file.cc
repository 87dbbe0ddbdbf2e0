#include "tools/data/foreign_file.h"

#include <algorithm>
#include <array>
#include <filesystem>

#include "tools/data/element_type.h"
#include "tools/data/input_file.h"
#include "tools/data/refuse.h"

namespace cubelab::data {
namespace {

struct Named {
    std::array<std::string_view, 3> extensions;
    std::string_view what;
    std::string_view conversion;
};

constexpr Named NAMED[] = {
    {{".npz"}, "a NumPy .npz archive", "np.save('x.npy', np.load(FILE)[KEY])"},
    {{".pt", ".pth", ".ckpt"},
     "a PyTorch file",
     "np.save('x.npy', torch.load(FILE).float().numpy()), or safetensors.torch.save_file for a checkpoint"},
    {{".pkl", ".pickle"}, "a Python pickle", "np.save"},
    {{".h5", ".hdf5"}, "an HDF5 file", "np.save"},
    {{".gguf"}, "a GGUF file", "np.save"},
    {{".onnx"}, "an ONNX model", "np.save"},
    {{".csv", ".tsv"}, "a table of text", "np.save('x.npy', np.loadtxt(FILE, delimiter=...))"},
    {{".gz", ".zip", ".xz"}, "a compressed file", "its own unpacker"},
};

struct Signature {
    size_t offset;
    std::string_view bytes;
    std::string_view what;
};

constexpr Signature SIGNATURES[] = {
    {0, "PK\3\4", "a zip archive, such as a .npz or a PyTorch .pt file; save its array with np.save"},
    {0, "\x80\2\x8a\n", "a PyTorch file; save its array with np.save"},
    {0, "\x93NUMPY", "a .npy file; end its name in .npy"},
    {8, "{\"", "a .safetensors file; end its name in .safetensors"},
};
constexpr int64_t SIGNATURE_BYTES = 16;

}  // namespace

void RequireNoForeignName(const std::string& path)
{
    const std::string extension = LowerCase(std::filesystem::path(path).extension().string());
    for (const Named& format : NAMED) {
        if (!extension.empty() && std::ranges::count(format.extensions, extension) > 0) {
            Refuse(
                "'{}' names {} ({}), which cubelab neither reads nor writes; use .npy, .safetensors, or .bin for "
                "device bytes. To convert one: {}",
                path, format.what, extension, format.conversion);
        }
    }
}

void RequireNoForeignSignature(const std::string& path)
{
    InputFile file(path);
    std::string start(SIGNATURE_BYTES, '\0');
    file.Read(0, std::min(SIGNATURE_BYTES, file.Bytes()), start.data());
    for (const Signature& signature : SIGNATURES) {
        if (start.substr(signature.offset).starts_with(signature.bytes)) {
            Refuse("'{}' looks like {}", path, signature.what);
        }
    }
}

}  // namespace cubelab::data
