#include "gpu/link_meter.hpp"

#include <algorithm>
#include <iterator>

#include "gpu/ceilings.hpp"
#include "gpu/memory_system.hpp"
#include "warpgauge/core/statistics.hpp"

namespace warpgauge::bench {

constexpr std::size_t readings_kept = 7;

void set_link_medians(core::Ceilings& ceilings, const std::vector<core::Ceilings>& readings) {
  using core::Ceilings;
  for (double Ceilings::* rate : {&Ceilings::h2d, &Ceilings::d2h, &Ceilings::duplex}) {
    std::vector<double> rates;
    std::ranges::transform(readings, std::back_inserter(rates), rate);
    ceilings.*rate = core::median(rates);
  }
}

LinkMeter::LinkMeter()
    : bytes_(affordable(128 << 20)),
      host_(allocate_pinned(2 * bytes_)),
      device_(allocate_device(2 * bytes_)) {
  MemorySystem::fill(Memory::pinned, host_.get(), 2 * bytes_, not_zero);
  MemorySystem::fill(Memory::device, device_.get(), 2 * bytes_, not_zero);
  read(1 + readings_kept);  // the first only warms up
}

void LinkMeter::follow(double case_bytes) {
  constexpr double stale_after_seconds = 1.5;
  // The kept readings span a large case's samples. A smaller one would spend its time on them.
  const double seconds_apart = case_bytes >= static_cast<double>(2 * bytes_) ? 0.04 : 0.2;
  const double age = since_reading_.seconds();
  if (age > seconds_apart) read(age > stale_after_seconds ? readings_kept : 1);
}

void LinkMeter::read(std::size_t times) {
  for (std::size_t i = 0; i < times; ++i) {
    readings_.push_back(
        {.h2d = rate(bytes_, 0), .d2h = rate(0, bytes_), .duplex = rate(bytes_, bytes_)});
    if (readings_.size() > readings_kept) readings_.erase(readings_.begin());
  }
  since_reading_ = {};
}

double LinkMeter::rate(std::int64_t up, std::int64_t down) const {
  const Stopwatch watch;
  queue_copy({device_.get(), host_.get(), up}, up_.get());
  queue_copy({host_.get() + bytes_, device_.get() + bytes_, down}, down_.get());
  up_.synchronize();
  down_.synchronize();
  return static_cast<double>(up + down) / watch.seconds();
}

}  // namespace warpgauge::bench
