#include "sdk/lower/scalar_cache.h"

#include <cstring>

#include "model/rules/scalar.h"
#include "sdk/lower/call.h"

namespace cubelab::sdk {
namespace {

using enum isa::CacheControl::Kind;

// Of dcci_dst_t.
constexpr uint64_t OF_UB = 1;
constexpr uint64_t OF_ATOMICS = 3;

// Of mem_dsb_t.
constexpr int32_t TO_ALL = 0;
constexpr int32_t TO_GM = 1;

}  // namespace

void CleanCache(const char* api, int64_t address, uint64_t lines, uint64_t memory)
{
    const Call call = CUBELAB_CALL(api);
    call.Expect(memory != OF_ATOMICS || call.Arch().Has(Feature::ScalarAtomics), rules::CLEANING_FOR_ATOMICS);
    if (memory != OF_UB) {
        call.Issue(isa::CacheControl{lines == 0 ? CleanLine : CleanAll, address}, Pipe::S);
    }
}

void DropCache(const char* api) { CUBELAB_CALL(api).Issue(isa::CacheControl{DropAll}, Pipe::S); }

void PreloadLine(const char* api, int64_t address)
{
    CUBELAB_CALL(api).Issue(isa::CacheControl{Preload, address}, Pipe::S);
}

void AwaitAccesses(const char* api, int32_t memory)
{
    if (memory == TO_ALL || memory == TO_GM) {
        CUBELAB_CALL(api).Issue(isa::CacheControl{memory == TO_ALL ? AwaitAll : AwaitGm}, Pipe::S);
    }
    if (memory != TO_GM) {
        // The scalar unit waits for its own stores to UB.
        const Call call = CUBELAB_CALL(api);
        constexpr isa::Event OWN = {Pipe::S, Pipe::S, 0};
        call.Issue(isa::SetFlag{OWN}, Pipe::S);
        call.Issue(isa::WaitFlag{OWN}, Pipe::S);
    }
}

void PreloadCode(const char* api, int64_t length)
{
    const Call call = CUBELAB_CALL(api);
    call.Expect(length < (call.GetCore().Id().kind == CoreKind::Cube ? 16 : 8), rules::PRELOADED_CODE_FITS,
                "has preFetchLen = {}", length);
}

void MovePastCache(const char* api, int64_t address, void* value, int64_t bytes, bool isWrite)
{
    std::byte* place = CUBELAB_CALL(api).Touch({.address = address, .bypassesCache = true}, bytes, isWrite);
    std::memcpy(isWrite ? place : value, isWrite ? value : place, bytes);
}

}  // namespace cubelab::sdk
