#include "trial/problem_job.hpp"

#include <algorithm>

#include "trial/checked_calls.hpp"

namespace warpgauge::bench {

ProblemJob::ProblemJob(Session& session, Job job, Dataset first, std::vector<Dataset> fresh,
                       Framework* framework)
    : session_(session),
      job_(std::move(job)),
      first_(std::move(first)),
      fresh_(std::move(fresh)),
      framework_(framework),
      inspector_(session.memory()) {}

std::unique_ptr<Subject> ProblemJob::open(const Case& chosen) {
  Path& path = path_for(chosen);
  VariantEntry variant = variant_for(chosen, path);
  if (!chosen.overlaps_calls) variant.options.one_call_at_a_time = true;
  return std::make_unique<CheckedCalls>(*this, path, std::move(variant), chosen);
}

void ProblemJob::drop_buffers() {
  path_.reset();
  caller_.reset();
}

/// Variants share a path's buffers, and paths share the caller's. But a sanitizer must see new
/// ones, which no earlier variant has written.
Path& ProblemJob::path_for(const Case& chosen) {
  const core::PathKind& kind = core::path_named(chosen.id.path);
  if (session_.memory().exact() || (caller_ && caller_->memory() != kind.memory)) drop_buffers();
  if (!caller_) caller_.emplace(session_.memory(), kind.memory, first_.problem(), job_.offset);
  if (!path_ || &path_->setup().kind != &kind || path_->setup().chunk_items != chosen.chunk_items ||
      path_->setup().chunk_unit != chosen.chunk_unit || path_->setup().launch != chosen.launch) {
    path_.reset();
    path_ = make_path({session_, first_.problem(), kind, *caller_, job_.offset, chosen.chunk_items,
                       chosen.launch, stress() == Stress::graph, framework_, chosen.chunk_unit,
                       returned_bytes()});
  }
  return *path_;
}

std::int64_t ProblemJob::returned_bytes() const {
  if (framework_ == nullptr) return 0;
  std::int64_t bytes = 0;
  for (const Array& output : first_.answer().outputs()) bytes += output.bytes();
  for (const BufferSpec& buffer : first_.problem().buffers) {
    if (buffer.is_written()) bytes -= buffer.bytes();
  }
  return std::max<std::int64_t>(bytes, 0);
}

Edge edge_of(const Job& job) {
  if (job.stress != Stress::stray) return Edge::none;
  return job.seed % 2 == 1 ? Edge::end : Edge::start;
}

}  // namespace warpgauge::bench
