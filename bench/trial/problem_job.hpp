#pragma once

#include <optional>
#include <vector>

#include "trial/inspector.hpp"
#include "trial/subject.hpp"

namespace warpgauge::bench {

/// The cases of one problem. They share its datasets, and rivals share its buffers too.
class ProblemJob : public OpenJob {
 public:
  /// `fresh` has other inputs for the same buffers. `framework` is set if the variants are its
  /// functions.
  ProblemJob(Session& session, Job job, Dataset first, std::vector<Dataset> fresh,
             Framework* framework = nullptr);

  std::unique_ptr<Subject> open(const Case& chosen) final;
  void drop_buffers() final;

  /// Gets the checked outputs of a case of `compute`.
  virtual void deliver(const Arrays& /*outputs*/) const {}

  /// What the author of a variant should do, if its work is not on the stream that it was given.
  virtual std::string_view stream_advice() const = 0;

  Stress stress() const { return job_.stress; }
  bool is_brief() const { return job_.is_brief; }
  const Dataset& first_dataset() const { return first_; }
  const std::vector<Dataset>& fresh_datasets() const { return fresh_; }
  Inspector& inspector() { return inspector_; }

 private:
  /// The case's variant, for calls on this path. It may throw Unsupported.
  virtual VariantEntry variant_for(const Case& chosen, const Path& path) const = 0;
  Path& path_for(const Case& chosen);
  std::int64_t returned_bytes() const;

  Session& session_;
  Job job_;
  Dataset first_;
  std::vector<Dataset> fresh_;
  Framework* framework_;
  Inspector inspector_;
  std::optional<Buffers> caller_;
  std::unique_ptr<Path> path_;
};

/// Where the job's device buffers touch unmapped addresses.
Edge edge_of(const Job& job);

}  // namespace warpgauge::bench
