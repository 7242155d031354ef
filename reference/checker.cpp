#include "warpgauge/reference/checker.hpp"

#include <array>
#include <mutex>
#include <stdexcept>

#include <fmt/format.h>

namespace warpgauge {

void Checker::exact_elements(const Elements& got, const void* want) {
  const std::int64_t bytes = got.info.bytes;
  if (same_bytes(got.data, want, got.size * bytes)) return;
  const Elements wanted{want, got.size, got.info};
  const auto shares = [&](std::int64_t first, std::int64_t count, double* out) {
    for (std::int64_t i = first; i < first + count; ++i) {
      *out++ = std::memcmp(got.at(i), wanted.at(i), bytes) == 0 ? 0 : HUGE_VAL;
    }
  };
  judge_elements(got, shares,
                 [&](std::int64_t i) { return got.info.text(wanted.at(i)) + " exactly"; });
}

void Checker::judge_elements(const Elements& got, const Shares& shares,
                             const std::function<std::string(std::int64_t)>& wanted) {
  Finding finding;
  std::mutex mutex;
  parallel_ranges(got.size, [&](std::int64_t first, std::int64_t last) {
    IndexPattern wrong;
    IndexPattern unwritten;
    double largest = 0;
    constexpr std::int64_t batch = 512;
    std::array<double, batch> errors{};
    for (std::int64_t start = first; start < last; start += batch) {
      const std::int64_t count = std::min(batch, last - start);
      shares(start, count, errors.data());
      for (std::int64_t i = 0; i < count; ++i) {
        if (errors[i] <= 1) {
          largest = std::max(largest, errors[i]);
          continue;
        }
        wrong += start + i;
        if (is_poison(got.at(start + i), got.info.bytes)) unwritten += start + i;
      }
    }
    const std::scoped_lock lock(mutex);
    finding.wrong += wrong;
    finding.unwritten += unwritten;
    error_share_ = std::max(error_share_, largest);
  });
  if (finding.wrong.count == 0) return;
  finding.view = got.data;
  finding.size = got.size;
  finding.got = got.info.text(got.at(finding.wrong.first));
  finding.wanted = wanted(finding.wrong.first);
  if (finding.unwritten.count > 0 && got.info.is_integer()) {
    finding.poison = got.info.text(got.at(finding.unwritten.first));
  }
  findings_.push_back(std::move(finding));
}

void Checker::require_same_size(std::int64_t got, std::int64_t want) {
  if (got != want) {
    throw std::logic_error(fmt::format("a check compares {} elements with {}", got, want));
  }
}

std::string Checker::expectation_text(Expectation expected) {
  // Nine digits tell any two floats apart, but a tighter tolerance needs those of a double.
  const int digits = expected.tolerance < 1e-8 * std::abs(expected.value) ? 17 : 9;
  return fmt::format("{:.{}g} within {:.3g}", expected.value, digits, expected.tolerance);
}

bool Checker::is_poison(const void* element, std::size_t bytes) const {
  const auto* first = static_cast<const unsigned char*>(element);
  return poison_ &&
         std::all_of(first, first + bytes, [&](unsigned char byte) { return byte == *poison_; });
}

}  // namespace warpgauge
