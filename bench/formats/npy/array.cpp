#include <array>

#include "npy/header.hpp"
#include "warpgauge/internal/atomic_file.hpp"

namespace warpgauge::formats {
namespace {

struct TypeFacts {
  std::string_view name;
  char kind;
  std::size_t size;
};

// These are in the order of NpyType.
constexpr std::array<TypeFacts, 13> npy_types{{
    {"bool", 'b', 1},
    {"int8", 'i', 1},
    {"uint8", 'u', 1},
    {"int16", 'i', 2},
    {"uint16", 'u', 2},
    {"int32", 'i', 4},
    {"uint32", 'u', 4},
    {"int64", 'i', 8},
    {"uint64", 'u', 8},
    {"float16", 'f', 2},
    {"bfloat16", 'V', 2},
    {"float32", 'f', 4},
    {"float64", 'f', 8},
}};

const TypeFacts& facts_of(NpyType type) { return npy_types.at(static_cast<std::size_t>(type)); }

/// In Fortran order the first index is the fastest, and in C order the last.
std::string to_c_order(const NpyHeader& header) {
  const std::size_t size = header.element_size;
  std::string reordered(header.data.size(), '\0');
  for (std::size_t from = 0; from < header.data.size() / size; ++from) {
    std::size_t to = 0;
    std::size_t rest = from;
    for (const std::uint64_t extent : header.shape) {
      to = to * extent + rest % extent;
      rest /= extent;
    }
    header.data.copy(&reordered[to * size], size, from * size);
  }
  return reordered;
}

}  // namespace

std::string_view numpy_name(NpyType type) { return facts_of(type).name; }
std::size_t element_bytes(NpyType type) { return facts_of(type).size; }

NpyType number_type(const Input& input, const NpyField& field) {
  for (std::size_t i = 0; i < npy_types.size(); ++i) {
    const bool matches =
        npy_types[i].kind == field.type.kind && npy_types[i].size == field.type.size;
    if (matches) return static_cast<NpyType>(i);
  }
  refuse_dtype(input, field);
}

void NpyArray::require_type(NpyType wanted) const {
  if (type == wanted) return;
  refuse(name, "the array holds {}, not {}; convert it with astype", numpy_name(type),
         numpy_name(wanted));
}

NpyArray parse_npy(Input input) {
  const NpyHeader header = read_npy_header(input);
  if (header.structured) refuse(input.name, "the array has named fields; save each on its own");
  const NpyField& element = header.fields[0];
  NpyArray array{.name = input.name,
                 .type = number_type(input, element),
                 .shape = {header.shape.begin(), header.shape.end()},
                 .bytes = {}};
  if (header.fortran_order) {
    array.bytes = to_c_order(header);
  } else {
    // The file's own memory is reused, so that a large array is never held twice.
    array.bytes = std::move(input.bytes.erase(0, input.bytes.size() - header.data.size()));
  }
  if (element.type.big_endian) {
    for (std::size_t at = 0; at < array.bytes.size(); at += element.type.size) {
      std::ranges::reverse(std::span(&array.bytes[at], element.type.size));
    }
  }
  if (array.type == NpyType::boolean) {
    // NumPy takes any byte but 0 for true, and C++ only 1.
    std::ranges::replace_if(array.bytes, [](char byte) { return byte != 0; }, '\1');
  }
  return array;
}

NpyArray read_npy(const std::filesystem::path& path) { return parse_npy(load(path)); }

void write_npy(const std::filesystem::path& path, NpyType type,
               const std::vector<std::int64_t>& shape, std::span<const std::byte> bytes) {
  const TypeFacts& facts = facts_of(type);
  auto needed = static_cast<double>(facts.size);  // The product can pass 2^64.
  for (const std::int64_t extent : shape) {
    if (extent < 0) throw std::invalid_argument("an array's extents cannot be negative");
    needed *= static_cast<double>(extent);
  }
  if (needed != static_cast<double>(bytes.size())) {
    throw std::invalid_argument(fmt::format("an array of {} with shape ({}) is not {} bytes",
                                            facts.name, fmt::join(shape, ", "), bytes.size()));
  }
  const char byte_order = facts.size == 1 ? '|' : '<';
  const std::string descr = fmt::format("'{}{}{}'", byte_order, facts.kind, facts.size);
  write_atomically(path, [&](std::ostream& stream) {
    stream << make_npy_header(descr, {shape.begin(), shape.end()});
    stream << std::string_view(reinterpret_cast<const char*>(bytes.data()), bytes.size());
  });
}

}  // namespace warpgauge::formats
