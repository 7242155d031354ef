#include "problem/slack.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "problem/case_failure.hpp"
#include "problem/diagnosis.hpp"
#include "problem/output_types.hpp"
#include "problem/scans.hpp"

namespace warpgauge::bench {
namespace {

/// Two roundings of a short type, or of the next shorter one. A right kernel's error grows with the
/// length of its sums, and with the cancellation in its formulas.
double gross_share(int bits) {
  const char* like = bits > precision_named("f32").bits ? "f32" : "tf32";
  return std::ldexp(2, -std::clamp(bits, precision_named("bf16").bits, precision_named(like).bits));
}

/// The answer with the least or the greatest value of its array in place of each NaN.
Dataset with_nans_replaced(const Dataset& data, double ValueRange::* end) {
  const auto replace = [&](std::size_t /*position*/, const Array& array) {
    if (!holds_nan(array)) return;
    const Array copy = on_host(array);
    const double value = finite_range(copy).*end;
    for (std::int64_t i = 0; i < copy.size(); ++i) {
      if (std::isnan(copy.real_at(i))) copy.element.set_real(copy.at(i), value);
    }
    store(copy, array);
  };
  return data.with(changed_inputs(data.problem(), data.inputs(), replace), Demand::right);
}

}  // namespace

Slacks slacks_for(const Dataset& example, std::span<const Allowance> allowances) {
  const Arrays& outputs = example.answer().outputs();
  const int data_bits = bits_of_data(example.problem().input_arrays(example.inputs()));
  Slacks slacks;
  for (std::size_t i = 0; i < outputs.size(); ++i) {
    const Array& output = outputs[i];
    Slack& slack = slacks[output.name] = {.rank = output.axes.size()};
    if (!output.element.is_floating() || output.size() == 0) continue;
    slack.has_nan = holds_nan(output);
    slack.is_finite = is_finite(output);
    const double typical =
        sum_of(output, Summand::finite_size) / static_cast<double>(output.size());
    slack.share = gross_share(std::min(bits_of(output.element), data_bits));
    slack.floor = slack.share * typical;
    const auto given = allowances.empty()
                           ? std::nullopt
                           : allowances[std::min(i, allowances.size() - 1)].tolerance;
    if (!given) continue;
    // An absolute tolerance was chosen for the example's values, so it grows with them, within
    // reason.
    constexpr double most_growth = 0x1p-4;
    slack.floor += given->absolute;
    slack.share += given->relative + given->ulps * output.element.ulp_at(1) +
                   (typical > 0 ? std::min(given->absolute / typical, most_growth) : 0);
  }
  return slacks;
}

std::optional<std::string> flaw_in_answer(const Dataset& varied) {
  const Slacks& slacks = varied.slacks();
  const Demand demand = varied.demand();
  const bool has_infinities =
      !std::ranges::all_of(dense_inputs(varied.problem(), varied.inputs()), is_finite);
  for (const Array& output : varied.answer().outputs()) {
    const auto found = slacks.find(output.name);
    if (found == slacks.end() || found->second.rank != output.axes.size()) {
      return "the reference's outputs take another form";
    }
    if (demand == Demand::nans) continue;
    if (!found->second.has_nan && holds_nan(output)) return "the reference makes a NaN of it";
    if (!has_infinities && found->second.is_finite && !is_finite(output)) {
      return "the reference overflows on it";
    }
  }
  if (total_bytes(varied.answer().outputs()) == 0) return "the reference's answer is empty";
  return std::nullopt;
}

void require_nans(const Dataset& data, const Arrays& got) {
  const Arrays& want = data.answer().outputs();
  std::optional<Dataset> low;
  std::optional<Dataset> high;
  for (std::size_t i = 0; i < std::min(want.size(), got.size()); ++i) {
    if (!holds_nan(want[i]) || got[i].size() != want[i].size()) continue;
    const Array wanted = on_host(want[i]);
    const Array found = on_host(got[i]);
    std::vector<std::int64_t> lost;
    for (std::int64_t at = 0; at < wanted.size(); ++at) {
      if (std::isnan(wanted.real_at(at)) && std::isfinite(found.real_at(at))) lost.push_back(at);
    }
    if (lost.empty()) continue;

    // A reference that multiplies by a mask spreads a NaN to elements that do not depend on it.
    if (!low) low.emplace(with_nans_replaced(data, &ValueRange::low));
    if (!high) high.emplace(with_nans_replaced(data, &ValueRange::high));
    const Array first = on_host(low->answer().outputs().at(i));
    const Array second = on_host(high->answer().outputs().at(i));
    if (!same_shapes({first, second}, {wanted, wanted})) continue;
    std::erase_if(lost, [&](std::int64_t at) {
      const double gap = std::abs(first.real_at(at) - second.real_at(at));
      return !(gap > gross_share(bits_of(first.element)) * std::abs(first.real_at(at)));
    });
    if (lost.empty()) continue;
    throw WrongResult(fmt::format("{}: {} of its NaNs went missing, first at {}: got {}",
                                  got[i].name, lost.size(),
                                  position_text(got[i].spec(Role::output), lost.front()),
                                  found.element.text(found.at(lost.front()))));
  }
}

}  // namespace warpgauge::bench
