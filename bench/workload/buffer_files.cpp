#include "workload/buffer_files.hpp"

#include <cstring>
#include <map>
#include <optional>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace warpgauge::bench {
namespace {

using formats::NpyType;
using Extents = std::vector<std::int64_t>;

std::optional<NpyType> npy_type(const BufferSpec& buffer) {
  using enum NpyType;
  static const std::map<std::string, NpyType> types{
      {"bool", boolean}, {"i8", i8},   {"u8", u8},   {"i16", i16}, {"u16", u16},
      {"i32", i32},      {"u32", u32}, {"i64", i64}, {"u64", u64}, {"f16", f16},
      {"bf16", bf16},    {"f32", f32}, {"f64", f64}};
  const auto found = types.find(buffer.element.name());
  return found == types.end() ? std::nullopt : std::optional(found->second);
}

Extents extents_of(const BufferSpec& buffer) {
  Extents extents;
  for (const Shape::Axis& axis : buffer.axes()) {
    extents.push_back(axis.extent);
  }
  return extents;
}

std::string shape_text(const Extents& extents) {
  return fmt::format("({}{})", fmt::join(extents, ", "), extents.size() == 1 ? "," : "");
}

}  // namespace

std::filesystem::path file_of(const BufferSpec& buffer, const std::filesystem::path& folder) {
  return folder / (buffer.name + ".npy");
}

std::string wanted_array_text(const BufferSpec& buffer) {
  const std::string shape = shape_text(extents_of(buffer));
  if (const auto type = npy_type(buffer)) {
    return fmt::format("{} with shape {}", formats::numpy_name(*type), shape);
  }
  return fmt::format("shape {} and then one more dimension, of {} bytes", shape,
                     buffer.element_bytes);
}

bool has_type_of(const BufferSpec& buffer, const formats::NpyArray& array) {
  if (const auto type = npy_type(buffer)) return array.type == *type;
  const auto scalar_bytes = static_cast<std::int64_t>(formats::element_bytes(array.type));
  return !array.shape.empty() && array.shape.back() * scalar_bytes == buffer.element_bytes;
}

void require_match(const BufferSpec& buffer, const formats::NpyArray& array) {
  Extents extents = array.shape;
  if (!npy_type(buffer) && !extents.empty()) extents.pop_back();
  if (extents.empty()) extents = {1};
  // With a width of 1, `per_item` cannot say whether it has a second dimension.
  if (buffer.shape.axes.empty() && extents.size() == 2 && extents[1] == 1) extents.pop_back();
  if (has_type_of(buffer, array) && extents == extents_of(buffer)) return;
  throw UsageError(fmt::format("{}: the input '{}' wants {}, but this is {} with shape {}",
                               array.name, buffer.name, wanted_array_text(buffer),
                               formats::numpy_name(array.type), shape_text(array.shape)));
}

void copy_to_buffer(const formats::NpyArray& array, const BufferSpec& buffer, RawView view) {
  const std::int64_t bytes = buffer.element_bytes;
  buffer.for_each_element([&](std::int64_t position, std::int64_t element) {
    std::memcpy(view.data + element * bytes, &array.bytes[position * bytes], bytes);
  });
}

void write_outputs(const WorkloadProblem& problem, const RawViews& views,
                   const std::filesystem::path& folder) {
  std::filesystem::create_directories(folder);
  for (std::size_t i = 0; i < views.size(); ++i) {
    BufferSpec buffer = problem.buffers[i];
    if (!buffer.is_written() || buffer.is_count) continue;
    buffer.shape.size = views[i].size;
    const std::int64_t bytes = buffer.element_bytes;
    std::vector<std::byte> dense(buffer.indexed_elements() * bytes);
    buffer.for_each_element([&](std::int64_t position, std::int64_t element) {
      std::memcpy(&dense[position * bytes], views[i].data + element * bytes, bytes);
    });
    const auto type = npy_type(buffer);
    Extents extents = extents_of(buffer);
    if (!type) extents.push_back(bytes);
    formats::write_npy(file_of(buffer, folder), type.value_or(NpyType::u8), extents, dense);
  }
}

}  // namespace warpgauge::bench
