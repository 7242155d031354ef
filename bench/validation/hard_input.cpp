#include "validation/hard_input.hpp"

#include <atomic>

#include "gpu/memory_system.hpp"

namespace warpgauge::bench {
namespace {

/// Stops a generator that draws until it likes a value, since it may never like a hard one.
class LimitedDraws final : public detail::Draws {
 public:
  LimitedDraws(const detail::Draws& draws, const Problem& problem) : draws_(draws) {
    constexpr std::int64_t most_for_an_element = 32;
    for (const BufferSpec& spec : problem.buffers) {
      if (spec.is_read()) left_ += most_for_an_element * spec.bytes() / spec.alignment;
    }
  }

  double real(double low, double high, double unit) const override {
    count();
    return draws_.real(low, high, unit);
  }
  double share(double unit) const override {
    count();
    return draws_.share(unit);
  }

 private:
  void count() const {
    if (--left_ < 0) throw Unsupported("the generator keeps rejecting its draws");
  }

  const detail::Draws& draws_;
  mutable std::atomic<std::int64_t> left_ = 1 << 16;
};

}  // namespace

HostCopies hardened(HostCopies plain, const Problem& problem, std::uint64_t seed,
                    const Hardness& hardness) {
  if (!hardness.draws) return plain;

  // Both start with the same bytes, so that those which a generator never writes agree.
  HostCopies hard(problem, &BufferSpec::is_read);
  const auto copy_plain = [&](std::size_t i) {
    copy_on_host({hard.views()[i].data, plain.views()[i].data, problem.buffers[i].bytes()});
  };
  for (std::size_t i = 0; i < problem.buffers.size(); ++i) {
    if (problem.buffers[i].is_read()) copy_plain(i);
  }
  const LimitedDraws draws(*hardness.draws, problem);
  Random random(seed, &draws);
  problem.generate(hard.views(), random);

  bool differs = false;
  for (std::size_t i = 0; i < problem.buffers.size(); ++i) {
    const BufferSpec& spec = problem.buffers[i];
    if (!spec.is_read()) continue;
    // An integer that was made from a scaled draw may be an index, now out of range.
    if (hardness.stress == Stress::magnitude && spec.element.as_integer != nullptr) copy_plain(i);
    differs = differs || !same_bytes(hard.views()[i].data, plain.views()[i].data, spec.bytes());
  }
  if (!differs) throw Unsupported("it changes no number that the generator draws here");
  return hard;
}

}  // namespace warpgauge::bench
