#pragma once

#include <filesystem>

#include "warpgauge/core/results.hpp"

namespace warpgauge::reports {

/// The folder in which one run keeps its results.json. That file is valid at every moment, so a
/// killed run can resume.
class ResultsFolder {
 public:
  /// Makes sure now, and not after the run, that the folder takes files. It holds the folder
  /// until it is destroyed, and refuses one that another run holds. A refusal is a UsageError.
  explicit ResultsFolder(const std::filesystem::path& folder);
  /// Removes the folder again if it was made for nothing.
  ~ResultsFolder();
  ResultsFolder(const ResultsFolder&) = delete;
  ResultsFolder& operator=(const ResultsFolder&) = delete;

  /// Reads the stored results, which later saves will replace.
  core::Results take_over();
  /// Whether the file holds this run's results, and not an earlier run's.
  bool is_ours() const { return is_ours_; }

  /// The first save keeps an earlier run's file as results.previous.json, and any other file as
  /// results.kept.json.
  void save(const core::Results& results);

  const std::filesystem::path& file() const { return file_; }

 private:
  std::filesystem::path file_;
  int lock_ = -1;
  bool made_folder_ = false;
  bool is_ours_ = false;
};

/// Saves a finished run in that folder, and writes its reports there.
void save_with_reports(const core::Results& results, const std::filesystem::path& folder);

}  // namespace warpgauge::reports
