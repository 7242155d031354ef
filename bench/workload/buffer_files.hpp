#pragma once

#include <filesystem>
#include <string>

#include "warpgauge/bench/formats/npy.hpp"
#include "warpgauge/bench/input_file.hpp"

// A buffer as the file NAME.npy. The file is dense, whatever strides the buffer has. An element
// that is not a number, such as a float3, takes one more dimension.

namespace warpgauge::bench {

std::filesystem::path file_of(const BufferSpec& buffer, const std::filesystem::path& folder);

/// "float32 with shape (4, 3)".
std::string wanted_array_text(const BufferSpec& buffer);

bool has_type_of(const BufferSpec& buffer, const formats::NpyArray& array);
/// Throws a UsageError that names the buffer and what it wanted, unless the type and shape agree.
void require_match(const BufferSpec& buffer, const formats::NpyArray& array);
void copy_to_buffer(const formats::NpyArray& array, const BufferSpec& buffer, RawView view);

/// Writes each output, cut to its valid length, and creates the folder if need be.
void write_outputs(const WorkloadProblem& problem, const RawViews& views,
                   const std::filesystem::path& folder);

}  // namespace warpgauge::bench
