// cubelab pack, unpack and compare.
#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "tools/cli/options.h"
#include "tools/data/compare/files.h"
#include "tools/data/repack.h"
#include "tools/data/safetensors.h"

namespace cubelab::cli {
namespace {

template <class Request>
struct Options {
    Request request;
    bool json = false;
};

void PrintRepacked(const Options<data::RepackRequest>& options, const std::vector<data::Repacked>& matrices)
{
    if (options.json) {
        Json list = Json::array();
        for (const data::Repacked& matrix : matrices) {
            list.push_back({{"name", matrix.name}});
            list.back().update(ToJson(matrix.format));
            list.back()["flushed_to_zero"] = matrix.flushed.count;
        }
        Print({{"output", options.request.output}, {"matrices", list}});
    } else if (data::IsSafetensors(options.request.output)) {
        fmt::print("{}: {} tensors changed\n", options.request.output, matrices.size());
    } else if (options.request.output != "/dev/stdout") {
        for (const data::Repacked& matrix : matrices) {
            fmt::print("{}: {}, {} bytes\n", matrix.name, ToString(matrix.format), matrix.format.Bytes());
        }
    }
}

void AddBitsFlag(CLI::App& command, data::Reading& reading)
{
    command.add_flag_callback(
        "--bits", [&reading] { reading = data::Reading::Bits; },
        "Integers or raw bytes in a .npy file are the bits of the given type, not values");
}

void AddRepack(CLI::App& command, std::vector<data::Repacked> (*repack)(const data::RepackRequest&))
{
    const auto options = std::make_shared<Options<data::RepackRequest>>();
    data::RepackRequest& request = options->request;
    command.add_option("IN", request.input, ".npy, .safetensors, or bytes with no header")->required();
    command.add_option("OUT", request.output, "Likewise")->required();
    AddValue(command, "--layout", "NAME",
             "nd, dn, nz (the default; CATLASS's zN), zn (its nZ), zz, nn, or one for MX scales", request.layout,
             data::FindLayout);
    AddValue(command, "--dtype", "TYPE", "The type on the device; pack converts a .npy file to it", request.type,
             ParseType);
    AddBitsFlag(command, request.reading);
    AddValue(command, "--shape", "[Bx]RxC", "The logical shape, for a file that does not record it", request.extent,
             data::ParseExtent);
    AddValue(command, "--c0", "N", "Elements in a row of a fractal, if not 32 bytes of them", request.c0,
             data::ParseCount);
    command.add_option("--scales", request.scales, "The file of an MX type's scales")->type_name("FILE");
    AddValue(command, "--operand", "a|b", "For MX: a (the default) has K along its columns, b along its rows",
             request.operand, data::FindOperand);
    AddValue(command, "--scale-layout", "NAME", "nd, dn, or zz for A and nn for B", request.scaleLayout,
             data::FindLayout);
    command.add_option("--only", request.only, "Pack only the checkpoint's tensors whose names fit, as in '*.mlp.*'")
        ->type_name("PATTERN")
        ->allow_extra_args(false);
    command.add_flag("--force", request.force, "Replace OUT even if it holds more than the new file will");
    AddJsonFlag(command, options->json);
    command.callback([options, repack] { PrintRepacked(*options, repack(options->request)); });
}

int Compare(const Options<data::CompareRequest>& options)
{
    const auto [comparison, relative, absolute, basis] = data::CompareFiles(options.request);
    if (options.json) {
        Json object = ToJson(comparison);
        object["tolerance"] = {{"rtol", relative}, {"atol", absolute}, {"basis", basis}};
        Print(object);
    } else {
        fmt::print("{}", comparison.wrong > 0 ? Describe(comparison)
                                              : fmt::format("all {} elements match; the largest error is {:.3g}\n",
                                                            comparison.extent.Count(), comparison.largestError));
        fmt::print("tolerance: {}, {}\n",
                   relative + absolute == 0 ? "exact" : fmt::format("{:.3g} + {:.3g} * |want|", absolute, relative),
                   basis);
    }
    return comparison.wrong > 0 ? WRONG_STATUS : 0;
}

}  // namespace

void AddPack(CLI::App& app)
{
    AddRepack(*app.add_subcommand("pack", "Put a matrix, or a checkpoint's matrices, into a device layout"),
              data::PackFile);
    AddRepack(*app.add_subcommand("unpack", "Bring back the logical matrix from a device layout"), data::UnpackFile);
}

void AddCompare(CLI::App& app, Invocation& invocation)
{
    const auto options = std::make_shared<Options<data::CompareRequest>>();
    data::CompareRequest& request = options->request;
    CLI::App& command = *app.add_subcommand("compare", "Say where and why two results differ");
    command.add_option("GOT", request.got, "The result: .npy, or bytes with no header")->required();
    command.add_option("WANT", request.want, "The reference: likewise")->required();
    AddValue(command, "--dtype", "TYPE", "Of files that do not record it", request.type, ParseStoredType);
    AddValue(command, "--shape", "[Bx]RxC", "Likewise", request.extent, data::ParseExtent);
    AddValue(command, "--layout", "NAME", "Of GOT, and of a WANT with no header; nd by default", request.layout,
             data::FindLayout);
    AddValue(command, "--want-dtype", "TYPE", "Of WANT, if it differs", request.wantType, ParseStoredType);
    AddValue(command, "--want-layout", "NAME", "Likewise", request.wantLayout, data::FindLayout);
    AddBitsFlag(command, request.reading);
    AddValue(command, "--k", "K", "The length of the sums, for the tolerance", request.tolerance.k, data::ParseCount);
    AddValue(command, "--rtol", "X", "Allow this much of each right value instead", request.tolerance.relative,
             ParseAmount);
    AddValue(command, "--atol", "X", "And this much more", request.tolerance.absolute, ParseAmount);
    command.add_flag("--equal-nan", request.tolerance.equalNan, "Let NaN match NaN");
    command.add_option("--a", request.a, "The operands, to find a K block that was lost or doubled")->type_name("FILE");
    command.add_option("--b", request.b)->type_name("FILE");
    AddValue(command, "--in-dtype", "TYPE", "Of operands that do not record it, if not GOT's", request.operandType,
             ParseStoredType);
    AddValue(command, "--layout-a", "NAME", "The layout that the kernel expects; nd by default", request.layoutA,
             data::FindLayout);
    AddValue(command, "--layout-b", "NAME", "", request.layoutB, data::FindLayout);
    command.add_option("--unrounded", request.unrounded, "What both were rounded from, to tell ties")
        ->type_name("FILE");
    AddJsonFlag(command, options->json);
    command.callback([options, &invocation] { invocation.status = Compare(*options); });
}

}  // namespace cubelab::cli
