#include "arrays.hpp"

#include <map>

#include <nanobind/ndarray.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

namespace warpgauge::python {
namespace {

using namespace bench;

ElementInfo::Kind kind_of(nb::dlpack::dtype type) {
  using Code = nb::dlpack::dtype_code;
  using Kind = ElementInfo::Kind;
  if (type.lanes != 1) return Kind::other;
  switch (static_cast<Code>(type.code)) {
    case Code::Bool:
      return Kind::boolean;
    case Code::Int:
      return Kind::signed_integer;
    case Code::UInt:
      return Kind::unsigned_integer;
    case Code::Float:
    case Code::Complex:
    case Code::Float8_E4M3FN:
      return Kind::floating;
    case Code::Bfloat:
    case Code::Float8_E5M2:
      return Kind::bfloat;
    default:
      return Kind::other;
  }
}

Array to_array(const std::string& name, nb::handle value) {
  nb::ndarray<nb::ro> view;
  if (!nb::try_cast(value, view)) helper("_arguments", "refuse_unreadable")(name, value);
  const bool is_on_gpu = view.device_type() == nb::device::cuda::value ||
                         view.device_type() == nb::device::cuda_managed::value;
  if (!is_on_gpu && view.device_type() != nb::device::cpu::value &&
      view.device_type() != nb::device::cuda_host::value) {
    throw nb::value_error((name + " is neither on the host nor on a CUDA device").c_str());
  }
  // A complex number is compared as its two parts, along one more dimension.
  const bool is_complex = view.dtype().code == static_cast<int>(nb::dlpack::dtype_code::Complex);
  const int parts = is_complex ? 2 : 1;
  const int bytes = view.dtype().bits * view.dtype().lanes / 8 / parts;
  if (bytes == 0) throw UsageError(name + " has elements of less than a byte");

  Array array{.name = name,
              .data = static_cast<std::byte*>(const_cast<void*>(view.data())),
              .element = element_type(kind_of(view.dtype()), bytes),
              .memory = is_on_gpu ? Memory::device : Memory::pageable,
              .owner = std::make_shared<nb::ndarray<nb::ro>>(view)};
  for (std::size_t i = 0; i < view.ndim(); ++i) {
    array.axes.push_back({static_cast<std::int64_t>(view.shape(i)), view.stride(i) * parts});
  }
  if (is_complex) array.axes.push_back({parts, 1});
  return array;
}

nb::capsule keeping(const std::shared_ptr<void>& owner) {
  return {new std::shared_ptr(owner),
          [](void* held) noexcept { delete static_cast<std::shared_ptr<void>*>(held); }};
}

int dlpack_device(Memory memory) {
  return memory == Memory::device ? nb::device::cuda::value : nb::device::cpu::value;
}

/// The copy as an array with the type and the layout of `original`, which `to_array` has made.
nb::object to_view(const Array& copy, const Array& original, int device) {
  const auto& like = *static_cast<const nb::ndarray<nb::ro>*>(original.owner.get());
  const std::vector<std::size_t> shape(like.shape_ptr(), like.shape_ptr() + like.ndim());
  return nb::cast(nb::ndarray<nb::array_api>(
      copy.data, like.ndim(), shape.data(), keeping(copy.owner), like.stride_ptr(), like.dtype(),
      dlpack_device(copy.memory), copy.memory == Memory::device ? device : 0));
}

}  // namespace

Arrays to_arrays(nb::handle named) {
  Arrays arrays;
  for (const auto& [name, value] : nb::cast<nb::dict>(named)) {
    arrays.push_back(to_array(nb::cast<std::string>(name), value));
  }
  return arrays;
}

nb::object to_block(std::span<std::byte> bytes, const std::shared_ptr<void>& owner, Memory memory,
                    int device) {
  return nb::cast(nb::ndarray<nb::array_api, std::uint8_t>(
      bytes.data(), {bytes.size()}, keeping(owner), {}, nb::dtype<std::uint8_t>(),
      dlpack_device(memory), memory == Memory::device ? device : 0));
}

nb::list to_blocks(const Arrays& dense, int device) {
  nb::list blocks;
  for (const Array& array : dense) {
    blocks.append(nb::make_tuple(to_block(array.footprint(), array.owner, array.memory, device),
                                 array.extents()));
  }
  return blocks;
}

nb::list to_places(const ArgumentCopies& copies, const Arrays& originals,
                   const std::vector<bool>& start_late, int device) {
  // The guard band before a copy stands in for the start of its storage.
  std::map<std::size_t, std::size_t> leads;
  for (std::size_t i = 0; i < copies.size(); ++i) {
    if (!start_late[i]) leads[copies[i].buffer] = 0;
    leads.emplace(copies[i].buffer, 256);
  }
  nb::list places;
  for (std::size_t i = 0; i < copies.size(); ++i) {
    const auto& [array, buffer, own, role] = copies[i];
    const std::span<std::byte> storage(own.data() - leads[buffer], own.size() + leads[buffer]);
    places.append(nb::make_tuple(buffer, to_block(storage, array.owner, array.memory, device),
                                 array.data - storage.data(), to_view(array, originals[i], device),
                                 is_written(role)));
  }
  return places;
}

}  // namespace warpgauge::python
