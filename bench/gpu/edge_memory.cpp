#include "gpu/edge_memory.hpp"

#include <algorithm>

#include "gpu/driver.hpp"
#include "warpgauge/kernels/cuda.hpp"

namespace warpgauge::bench {
namespace {

void check_driver(CUresult result) {
  if (result == CUDA_ERROR_NOT_SUPPORTED) {
    throw Unsupported("this GPU cannot place a buffer against an unmapped page");
  }
  // The runtime gives its errors the driver's numbers.
  check(static_cast<cudaError_t>(result), "placing a buffer against an unmapped page");
}

/// Reserved addresses, of which all but the first and the last page may be mapped.
struct Reservation {
  Reservation(std::size_t page_bytes, std::size_t pages)
      : page(page_bytes), mapped_bytes(pages * page_bytes) {
    check_driver(WARPGAUGE_DRIVER(cuMemAddressReserve)(&start, mapped_bytes + 2 * page, 0, 0, 0));
  }
  ~Reservation() {
    WARPGAUGE_DRIVER(cuMemUnmap)(mapped(), mapped_bytes);
    WARPGAUGE_DRIVER(cuMemAddressFree)(start, mapped_bytes + 2 * page);
  }
  Reservation(const Reservation&) = delete;
  Reservation& operator=(const Reservation&) = delete;

  CUdeviceptr mapped() const { return start + page; }

  std::size_t page;
  std::size_t mapped_bytes;
  CUdeviceptr start = 0;
};

}  // namespace

std::shared_ptr<std::byte> allocate_at_edge(int device, std::int64_t bytes, Edge edge) {
  CUmemAllocationProp properties{};
  properties.type = CU_MEM_ALLOCATION_TYPE_PINNED;
  properties.location.type = CU_MEM_LOCATION_TYPE_DEVICE;
  properties.location.id = device;
  std::size_t page = 0;
  check_driver(WARPGAUGE_DRIVER(cuMemGetAllocationGranularity)(&page, &properties,
                                                               CU_MEM_ALLOC_GRANULARITY_MINIMUM));
  const auto range = std::make_shared<Reservation>(
      page, std::max<std::int64_t>(1, ceil_div(bytes, static_cast<std::int64_t>(page))));

  CUmemGenericAllocationHandle memory = 0;
  check_driver(WARPGAUGE_DRIVER(cuMemCreate)(&memory, range->mapped_bytes, &properties, 0));
  const CUresult mapping =
      WARPGAUGE_DRIVER(cuMemMap)(range->mapped(), range->mapped_bytes, 0, memory, 0);
  WARPGAUGE_DRIVER(cuMemRelease)(memory);  // The mapping keeps it alive.
  check_driver(mapping);
  const CUmemAccessDesc access{properties.location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
  check_driver(WARPGAUGE_DRIVER(cuMemSetAccess)(range->mapped(), range->mapped_bytes, &access, 1));

  const CUdeviceptr first = range->mapped() + (edge == Edge::end ? range->mapped_bytes - bytes : 0);
  return {range, reinterpret_cast<std::byte*>(first)};  // NOLINT(performance-no-int-to-ptr)
}

}  // namespace warpgauge::bench
