#pragma once

#include <memory>

#include "gpu/session.hpp"

namespace warpgauge::bench {

/// What a Trial calls: a variant on a path, a transfer, or the code given to `measure`. A check
/// that fails throws WrongResult.
class Subject {
 public:
  virtual ~Subject() = default;
  /// The checks that come before any sample.
  virtual void start() {}
  /// Takes one sample. If `checked`, it poisons the outputs before and validates them afterwards.
  virtual Sample sample(bool checked) = 0;
  /// The checks that follow the last sample. They may replace the job's input.
  virtual void finish() { sample(true); }
  /// Adds the work that a call does, and what the checks found, to a row with its samples.
  virtual void describe(core::Row& row) const = 0;
  /// The bytes that a call moves between the host and the GPU.
  virtual double link_bytes() const { return 0; }
};

/// A job whose input is ready. Cases that are open together must be on one path.
class OpenJob {
 public:
  virtual ~OpenJob() = default;
  virtual std::unique_ptr<Subject> open(const Case& chosen) = 0;
  /// Called after a failure, which may have damaged guard bands.
  virtual void drop_buffers() {}
};

}  // namespace warpgauge::bench
