// What torch asks of a device: allocators, streams, events and generators. Several virtual functions exist only in some
// versions of torch, and so are not marked as overriding.
#include <ATen/CPUGeneratorImpl.h>
#include <ATen/core/GeneratorForPrivateuseone.h>
#include <ATen/detail/PrivateUse1HooksInterface.h>
#include <c10/core/impl/DeviceGuardImplInterface.h>
#include <torch/version.h>

#include "backend.h"

// NOLINTBEGIN(modernize-use-override)
namespace cubelab::npu {
namespace {

void CopyOnDevice(void* to, const void* from, size_t bytes)
{
    Check(aclrtMemcpyAsync(to, bytes, from, bytes, ACL_MEMCPY_DEVICE_TO_DEVICE, CurrentStream()));
}

struct GmAllocator : c10::Allocator {
    c10::DataPtr allocate(size_t bytes) override
    {
        void* address = bytes == 0 ? nullptr : Allocate(bytes);
        TORCH_CHECK_WITH(OutOfMemoryError, bytes == 0 || address != nullptr, "NPU out of memory. ",
                         aclGetRecentErrMsg());
        return {address, address, Free, TheDevice()};
    }
    c10::DeleterFnPtr raw_deleter() const override { return Free; }
    void copy_data(void* to, const void* from, size_t bytes) const override { CopyOnDevice(to, from, bytes); }
};

struct PinnedAllocator : c10::Allocator {
    c10::DataPtr allocate(size_t bytes) override
    {
        void* address = AllocatePinned(std::max<size_t>(bytes, 1));
        return {address, address, FreePinned, c10::DeviceType::CPU};
    }
    void copy_data(void* to, const void* from, size_t bytes) const override { default_copy_data(to, from, bytes); }
};

/// Its numbers come from a generator of the host.
struct DeviceGenerator : c10::GeneratorImpl {
    /// Keeps a seed from giving the same numbers on the host and on the device.
    static constexpr uint64_t SEED_MASK = 0x9e3779b97f4a7c15;

    explicit DeviceGenerator(at::Generator generator)
        : GeneratorImpl(TheDevice(), c10::DispatchKeySet(c10::DispatchKey::PrivateUse1)), host(std::move(generator))
    {
    }
    void set_current_seed(uint64_t seed) override { host.set_current_seed(seed ^ SEED_MASK); }
    uint64_t current_seed() const override { return host.current_seed() ^ SEED_MASK; }
    uint64_t seed() override { return host.seed() ^ SEED_MASK; }
    void set_offset(uint64_t offset) override { host.set_offset(offset); }
    uint64_t get_offset() const override { return host.get_offset(); }
    void set_state(const c10::TensorImpl& state) override { host.unsafeGetGeneratorImpl()->set_state(state); }
    c10::intrusive_ptr<c10::TensorImpl> get_state() const override
    {
        return host.unsafeGetGeneratorImpl()->get_state();
    }
    GeneratorImpl* clone_impl() const override { return new DeviceGenerator(host.clone()); }

    at::Generator host;
};

at::Generator NewGenerator(c10::DeviceIndex index)
{
    CheckDevice(index);
    return at::make_generator<DeviceGenerator>(
        at::detail::createCPUGenerator(c10::default_rng_seed_val ^ DeviceGenerator::SEED_MASK));
}

const at::Generator& DefaultGenerator()
{
    static const at::Generator generator = NewGenerator(0);
    return generator;
}

c10::Stream StreamOf(int64_t id) { return c10::Stream(c10::Stream::UNSAFE, TheDevice(), id); }
aclrtStream HandleOf(const c10::Stream& stream) { return CubelabNpuStreamHandle(stream.id()); }

struct Guard : c10::impl::DeviceGuardImplInterface {
    c10::DeviceType type() const override { return TheDevice().type(); }
    c10::DeviceIndex deviceCount() const noexcept override { return 1; }
    c10::Device getDevice() const override { return TheDevice(); }
    void setDevice(c10::Device device) const override { CheckDevice(device.index()); }
    void uncheckedSetDevice(c10::Device /*device*/) const noexcept override {}
    c10::Device exchangeDevice(c10::Device device) const override
    {
        setDevice(device);
        return TheDevice();
    }
    void synchronizeDevice(c10::DeviceIndex /*index*/) const
    {
        CubelabNpuAttach();
        Check(aclrtSynchronizeDevice());
    }

    c10::Stream getStream(c10::Device /*device*/) const noexcept override
    {
        return StreamOf(CubelabNpuCurrentStream());
    }
    c10::Stream getDefaultStream(c10::Device /*device*/) const override { return StreamOf(0); }
    c10::Stream getNewStream(c10::Device /*device*/, int /*priority*/) const override
    {
        return StreamOf(CubelabNpuNewStream());
    }
    c10::Stream getStreamFromGlobalPool(c10::Device device, bool /*isHighPriority*/) const override
    {
        return getNewStream(device, 0);
    }
    c10::Stream exchangeStream(c10::Stream stream) const noexcept override
    {
        const c10::Stream before = getStream(TheDevice());
        CubelabNpuSetStream(stream.id());
        return before;
    }
    void* getStreamNativeHandle(c10::Stream stream) const { return HandleOf(stream); }
    bool queryStream(const c10::Stream& stream) const override
    {
        aclrtStreamStatus status = ACL_STREAM_STATUS_NOT_READY;
        Check(aclrtStreamQuery(HandleOf(stream), &status));
        return status == ACL_STREAM_STATUS_COMPLETE;
    }
    void recordDataPtrOnStream(const c10::DataPtr& data, const c10::Stream& /*stream*/) const override
    {
        RecordStream(data.get());
    }
    void synchronizeStream(const c10::Stream& stream) const override
    {
        Check(aclrtSynchronizeStream(HandleOf(stream)));
    }

    void record(void** event, const c10::Stream& stream, c10::DeviceIndex /*index*/, c10::EventFlag flag) const override
    {
        aclrtStream handle = HandleOf(stream);
        if (*event == nullptr) {
            const bool isTimed = flag == c10::EventFlag::BACKEND_DEFAULT;
            Check(aclrtCreateEventExWithFlag(event, ACL_EVENT_SYNC | (isTimed ? ACL_EVENT_TIME_LINE : 0)));
        }
        Check(aclrtRecordEvent(*event, handle));
    }
    void block(void* event, const c10::Stream& stream) const override
    {
        if (event != nullptr) {
            Check(aclrtStreamWaitEvent(HandleOf(stream), event));
        }
    }
    bool queryEvent(void* event) const override { return IsComplete(event); }
    void synchronizeEvent(void* event) const override
    {
        if (event != nullptr) {
            Check(aclrtSynchronizeEvent(event));
        }
    }
    double elapsedTime(void* start, void* end, c10::DeviceIndex /*index*/) const override
    {
        synchronizeEvent(start);
        synchronizeEvent(end);
        float milliseconds = 0;
        Check(aclrtEventElapsedTime(&milliseconds, start, end));
        return milliseconds;
    }
    void destroyEvent(void* event, c10::DeviceIndex /*index*/) const noexcept override
    {
        if (event != nullptr) {
            aclrtDestroyEvent(event);
        }
    }
};

struct Hooks : at::PrivateUse1HooksInterface {
    bool isBuilt() const { return true; }
    bool isAvailable() const { return true; }
    bool hasPrimaryContext(c10::DeviceIndex /*index*/) const override { return true; }
    c10::DeviceIndex deviceCount() const override { return 1; }
    c10::DeviceIndex getCurrentDevice() const override { return 0; }
    void setCurrentDevice(c10::DeviceIndex index) const override { CheckDevice(index); }
    at::Device getDeviceFromPtr(void* /*data*/) const { return TheDevice(); }
    const at::Generator& getDefaultGenerator(c10::DeviceIndex /*index*/) const { return DefaultGenerator(); }
    at::Generator getNewGenerator(c10::DeviceIndex index) const { return NewGenerator(index); }
    bool isPinnedPtr(const void* data) const override { return IsPinned(data); }
    c10::Allocator* getPinnedMemoryAllocator() const override
    {
        static PinnedAllocator& allocator = *new PinnedAllocator;
        return &allocator;
    }
    void resizePrivateUse1Bytes(const c10::Storage& storage, size_t bytes) const override
    {
        TORCH_CHECK(storage.resizable(), "Trying to resize storage that is not resizable");
        c10::DataPtr data = storage.allocator()->allocate(bytes);
        CopyOnDevice(data.get(), storage.data(), std::min(bytes, storage.nbytes()));
        storage.set_data_ptr_noswap(std::move(data));
        storage.set_nbytes(bytes);
    }
};

}  // namespace

at::Generator HostGenerator(const c10::IValue& generator)
{
    const at::Generator given = generator.isNone() ? DefaultGenerator() : generator.toGenerator();
    TORCH_CHECK(given.device().is_privateuseone(), "Expected a 'npu' device type for generator but found '",
                given.device().type(), "'");
    return given.get<DeviceGenerator>()->host;
}

TORCH_LIBRARY_FRAGMENT(npu, library)
{
    c10::SetAllocator(TheDevice().type(), new GmAllocator);
    c10::SetStorageImplCreate(TheDevice().type(), torch_npu::make_npu_storage_impl);
    const c10::impl::DeviceGuardImplRegistrar guard(TheDevice().type(), new Guard);
    at::RegisterPrivateUse1HooksInterface(new Hooks);
#if TORCH_VERSION_MAJOR == 2 && TORCH_VERSION_MINOR < 7
    const at::_GeneratorRegister generators(NewGenerator);
#endif
    library.def("_default_generator", [] { return DefaultGenerator(); });
}

}  // namespace cubelab::npu
// NOLINTEND(modernize-use-override)
