// `warpgauge::compare`: turns launchers and their arguments into a comparison of arrays.

#include <algorithm>
#include <cerrno>
#include <set>

#include "fronts/arrays.hpp"
#include "fronts/declared_arrays.hpp"
#include "gpu/session.hpp"
#include "problem/variant_options.hpp"
#include "warpgauge/compare.hpp"
#include "warpgauge/internal/nearest.hpp"
#include "warpgauge/reports/render.hpp"
#include "warpgauge/reports/results_folder.hpp"

namespace warpgauge {
namespace {

using namespace bench;
using detail::ErasedContest;
using detail::ErasedLauncher;

void require_comparable(const CompareSettings& settings, const ErasedContest& contest) {
  if (settings.paths.empty()) throw UsageError("paths is empty");
  for (const std::string& path : settings.paths) {
    if (!find_named(core::path_kinds, "path", path).on_gpu && settings.paths.size() > 1) {
      throw UsageError("the path cpu stands alone, since its functions take host pointers");
    }
  }
  if (contest.launchers.empty()) throw UsageError("there is no launcher to compare");
  std::set<std::string> names;
  for (const ErasedLauncher& launcher : contest.launchers) {
    if (launcher.name.empty() || !names.insert(launcher.name).second) {
      throw UsageError("the launcher name '" + launcher.name + "' is empty or already taken");
    }
    require_sound_options(launcher.name, launcher.options);
  }
  if (std::ranges::none_of(contest.arrays, is_written, &detail::DeclaredArray::role)) {
    throw UsageError("no argument is out() or in_out(), so nothing could be checked");
  }
}

Arrays call_reference(const ErasedContest& contest, const ArgumentCopies& copies) {
  std::vector<void*> pointers(contest.arguments);
  Arrays arrays;
  Arrays outputs;
  for (std::size_t i = 0; i < copies.size(); ++i) {
    arrays.push_back(converted(copies[i].array, contest.arrays[i].in_reference));
    pointers[contest.arrays[i].position] = arrays.back().data;
    if (is_written(copies[i].role)) outputs.push_back(arrays.back());
  }
  contest.reference(pointers, nullptr);
  if (outputs.front().memory == Memory::device) drain_device();
  return outputs;
}

ArrayVariant to_variant(const ErasedContest& contest, const ErasedLauncher& launcher) {
  const auto bind = [&](const ArgumentCopies& copies) -> ArrayCall {
    std::vector<void*> pointers(contest.arguments);
    return [&, copies, pointers](const RawViews& views, cudaStream_t stream) mutable {
      for (std::size_t i = 0; i < copies.size(); ++i) {
        const ArgumentCopy& copy = copies[i];
        pointers[contest.arrays[i].position] =
            views[copy.buffer].data + (copy.array.data - copy.storage.data());
      }
      launcher.call(pointers, stream);
      return nullptr;
    };
  };
  return {launcher.name, bind, launcher.options};
}

ArrayContest to_contest(const CompareSettings& settings, const ErasedContest& erased, bool on_gpu,
                        bool has_gpu) {
  ArrayContest contest{
      .name = {},
      .task = {.arguments = arrays_declared(erased.arrays, has_gpu),
               .roles = {},
               .reference = [&erased](
                                const ArgumentCopies& copies,
                                Precision /*precision*/) { return call_reference(erased, copies); },
               .allowances = {{.tolerance = settings.tolerance}},
               .bytes = settings.bytes,
               .flops = settings.flops,
               .variants_memory = on_gpu ? Memory::device : Memory::pageable,
               .reference_memory = settings.reference_on_gpu ? Memory::device : Memory::pageable,
               .has_one_precision = true}};
  for (const detail::DeclaredArray& array : erased.arrays) contest.task.roles.push_back(array.role);
  for (const ErasedLauncher& launcher : erased.launchers) {
    contest.variants.push_back(to_variant(erased, launcher));
  }
  return contest;
}

CompareResults all_skipped(const ArrayComparison& comparison, const Inventory& inventory) {
  const ArrayContest& contest = comparison.contests.front();
  CompareResults results;
  results.machines = {inventory.machine};
  for (const std::string& path : comparison.paths) {
    for (const ArrayVariant& variant : contest.variants) {
      results.skipped.push_back({{comparison.name, variant.name, path, params_of(contest.task)},
                                 "it needs a GPU, and " + inventory.no_gpu_reason});
    }
  }
  return results;
}

}  // namespace

CompareResults detail::compare_launchers(const CompareSettings& settings,
                                         const ErasedContest& contest) {
  require_comparable(settings, contest);
  const bool on_gpu = core::path_named(settings.paths.front()).on_gpu;
  int device = 0;
  if (on_gpu && cudaGetDevice(&device) != cudaSuccess) cudaGetLastError();  // The session says why.
  const Inventory inventory = Session({.wants_gpu = on_gpu, .device = device}).inventory();
  const bool has_gpu = inventory.machine.gpu.has_value();

  ArrayComparison comparison{
      .name = settings.name,
      .contests = {to_contest(settings, contest, on_gpu, has_gpu)},
      .launch = on_gpu ? settings.launch : Launch::single,
      .cold_cache = settings.cold_cache,
      .device = device,
      .command_line = program_invocation_short_name,
      .stream_advice =
          "Queue all work on the stream that it is given, or leave that parameter out "
          "and use the default stream",
      .advice = {{Cause::changed_input, "If that is meant, declare it with in_out() or scratch()"},
                 {Cause::unwritten,
                  "If it is meant to be added to or written in part, declare it with in_out()"}}};
  for (const std::string& path : settings.paths) {
    if (std::ranges::count(comparison.paths, path) == 0) comparison.paths.push_back(path);
  }
  if (on_gpu && !has_gpu) return all_skipped(comparison, inventory);
  return {compare_arrays(comparison, nullptr)};
}

std::string CompareResults::text() const { return reports::render_tables(*this, {}); }

void CompareResults::save(const std::filesystem::path& folder) const {
  reports::save_with_reports(*this, folder);
}

std::ostream& operator<<(std::ostream& stream, const CompareResults& results) {
  return stream << results.text();
}

}  // namespace warpgauge
