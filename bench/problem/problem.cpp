#include "warpgauge/detail/problem.hpp"

#include "problem/array.hpp"

namespace warpgauge {

Problem::Problem() = default;
Problem::~Problem() = default;

bench::Arrays Problem::input_arrays(const RawViews& inputs) const {
  bench::Arrays arrays;
  for (std::size_t i = 0; i < buffers.size(); ++i) {
    if (!buffers[i].is_read()) continue;
    arrays.push_back({buffers[i].name, inputs[i].data, buffers[i].element, buffers[i].axes()});
  }
  return arrays;
}

bench::Arrays Problem::writable_parts(std::size_t /*buffer*/, const RawViews& /*inputs*/) const {
  return {};
}

}  // namespace warpgauge
