// `warpgauge::compare` and `verify`: turn launchers and their arguments into a comparison of
// arrays.

#include <algorithm>
#include <cerrno>
#include <set>

#include "fronts/array_verification.hpp"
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
  if (std::ranges::none_of(contest.arguments.arrays, is_written, &detail::DeclaredArray::role)) {
    throw UsageError("no argument is out() or in_out(), so nothing could be checked");
  }
}

/// With the place of each number set, and those of the arrays still to be.
std::vector<void*> pointers_to(Example& example, const ErasedContest& contest) {
  std::vector<void*> pointers(contest.arguments.count);
  std::int64_t* number = example.numbers.data();
  double* scalar = example.scalars.data();
  for (const auto& [position, given] : contest.arguments.integers) pointers[position] = number++;
  for (const auto& [position, given] : contest.arguments.scalars) pointers[position] = scalar++;
  return pointers;
}

Arrays call_reference(const ErasedContest& contest, Example example, const ArgumentCopies& copies) {
  std::vector<void*> pointers = pointers_to(example, contest);
  Arrays arrays;
  Arrays outputs;
  for (std::size_t i = 0; i < copies.size(); ++i) {
    arrays.push_back(converted(copies[i].array, contest.arguments.arrays[i].in_reference));
    pointers[contest.arguments.arrays[i].position] = arrays.back().data;
    if (is_written(copies[i].role)) outputs.push_back(arrays.back());
  }
  contest.reference(pointers, nullptr);
  if (outputs.front().memory == Memory::device) drain_device();
  return outputs;
}

ArrayVariant to_variant(const ErasedContest& contest, const ErasedLauncher& launcher,
                        const Example& example) {
  const auto bind =
      [&, held = std::make_shared<Example>(example)](const ArgumentCopies& copies) -> ArrayCall {
    std::vector<void*> pointers = pointers_to(*held, contest);
    for (std::size_t i = 0; i < copies.size(); ++i) {
      pointers[contest.arguments.arrays[i].position] = copies[i].array.data;
    }
    return [&, held, pointers](cudaStream_t stream) {
      launcher.call(pointers, stream);
      return nullptr;
    };
  };
  return {launcher.name, bind, launcher.options};
}

bool is_on_gpu(const CompareSettings& settings) {
  return core::path_named(settings.paths.front()).on_gpu;
}

ArrayContest to_contest(const CompareSettings& settings, const ErasedContest& erased,
                        const Example& example) {
  const bool on_gpu = is_on_gpu(settings);
  ArrayContest contest{
      .name = {},
      .task = {.arguments = example.arrays,
               .roles = {},
               .reference =
                   [&erased, example](const ArgumentCopies& copies, Precision /*precision*/) {
                     return call_reference(erased, example, copies);
                   },
               .allowances = {{.tolerance = settings.tolerance}},
               .bytes = settings.bytes,
               .flops = settings.flops,
               .variants_memory = on_gpu ? Memory::device : Memory::pageable,
               .reference_memory = settings.reference_on_gpu ? Memory::device : Memory::pageable,
               .has_one_precision = true}};
  for (const detail::DeclaredArray& array : erased.arguments.arrays)
    contest.task.roles.push_back(array.role);
  for (const ErasedLauncher& launcher : erased.launchers) {
    contest.variants.push_back(to_variant(erased, launcher, example));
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

/// Compiled code cannot refuse a size. So extents only change if an integer tells the functions of
/// each one, and none is a product of those, as a flat array's may be.
std::vector<std::int64_t> extents_to_keep(const Example& example) {
  const double longest = most_elements(example, {});
  std::set<double> products;  // of two or more integers
  std::set<double> factors;   // of one or more
  for (const std::int64_t number : example.numbers) {
    if (number < 2) continue;
    for (const double earlier : factors) {
      const double product = earlier * static_cast<double>(number);
      if (product <= longest) products.insert(product);
    }
    factors.insert(products.begin(), products.end());
    factors.insert(static_cast<double>(number));
  }
  std::vector<std::int64_t> extents;
  bool are_all_told = true;
  for (const Array& array : example.arrays) {
    for (const std::int64_t extent : array.extents()) {
      const bool may_be_flat =
          array.axes.size() == 1 && products.contains(static_cast<double>(extent));
      if (extent > 1 && (may_be_flat || std::ranges::count(example.numbers, extent) == 0))
        are_all_told = false;
      extents.push_back(extent);
    }
  }
  return are_all_told ? std::vector<std::int64_t>{} : extents;
}

using Work = std::function<core::Results(const ArrayComparison&, const Example&)>;

CompareResults run_on_launchers(const CompareSettings& settings, const ErasedContest& contest,
                                const Work& work) {
  require_comparable(settings, contest);
  const bool on_gpu = is_on_gpu(settings);
  int device = 0;
  if (on_gpu && cudaGetDevice(&device) != cudaSuccess) cudaGetLastError();  // The session says why.
  const Inventory inventory = Session({.wants_gpu = on_gpu, .device = device}).inventory();
  const bool has_gpu = inventory.machine.gpu.has_value();
  Example example{arrays_declared(contest.arguments.arrays, has_gpu)};
  for (const auto& [position, given] : contest.arguments.integers) example.numbers.push_back(given);
  for (const auto& [position, given] : contest.arguments.scalars) example.scalars.push_back(given);

  ArrayComparison comparison{
      .name = settings.name,
      .contests = {to_contest(settings, contest, example)},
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
  return {work(comparison, example)};
}

}  // namespace

CompareResults detail::compare_launchers(const CompareSettings& settings,
                                         const ErasedContest& contest) {
  return run_on_launchers(settings, contest,
                          [](const ArrayComparison& comparison, const Example& /*example*/) {
                            return compare_arrays(comparison, nullptr);
                          });
}

CompareResults detail::verify_launchers(const VerifySettings& settings,
                                        const ErasedContest& contest) {
  const CompareSettings common{.name = settings.name,
                               .paths = {settings.on_cpu ? "cpu" : "device"},
                               .tolerance = settings.tolerance,
                               .reference_on_gpu = settings.reference_on_gpu};
  return run_on_launchers(
      common, contest, [&](const ArrayComparison& comparison, const Example& example) {
        const auto contest_on = [&](const Example& varied, Pass /*pass*/) {
          return to_contest(common, contest, varied);
        };
        ArrayVerification verification{.sources = {{.name = {}, .given = {example, contest_on}}},
                                       .budget_seconds = settings.budget_seconds,
                                       .domain = settings.domain,
                                       .fixed = extents_to_keep(example),
                                       .stress = settings.stress,
                                       .skip = settings.skip};
        std::ranges::copy(settings.fixed, std::back_inserter(verification.fixed));
        return verify_arrays(comparison, verification, nullptr);
      });
}

std::string CompareResults::text() const { return reports::render_tables(*this, {}); }

void CompareResults::save(const std::filesystem::path& folder) const {
  reports::save_with_reports(*this, folder);
}

std::ostream& operator<<(std::ostream& stream, const CompareResults& results) {
  return stream << results.text();
}

}  // namespace warpgauge
