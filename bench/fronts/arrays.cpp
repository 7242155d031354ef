#include "fronts/arrays.hpp"

#include <algorithm>
#include <exception>
#include <iterator>
#include <ranges>

#include <fmt/format.h>

#include "fronts/array_runner.hpp"
#include "problem/case_failure.hpp"
#include "problem/fresh_input.hpp"

namespace warpgauge::bench {
namespace {

bool is_on_gpu(const ArrayContest& contest) { return contest.task.is_on_gpu(); }

Settings settings_for(const ArrayComparison& comparison) {
  return {.wants_gpu = std::ranges::any_of(comparison.contests, is_on_gpu),
          .device = comparison.device,
          .cold_cache = comparison.cold_cache,
          .measures_ceilings = comparison.measures_ceilings};
}

/// The position of the array whose length stands for an input's size: the first that is not the
/// same in all inputs.
std::size_t array_that_varies(const std::vector<ArrayContest>& contests) {
  const Arrays& first = contests.front().task.arguments;
  for (std::size_t i = 0; i < first.size(); ++i) {
    const auto has_it = [&](const ArrayContest& each) { return i < each.task.arguments.size(); };
    const auto differs = [&](const ArrayContest& each) {
      return each.task.arguments[i].size() != first[i].size();
    };
    if (!std::ranges::all_of(contests, has_it)) break;
    if (std::ranges::any_of(contests, differs)) return i;
  }
  return 0;
}

class ComparisonRun {
 public:
  ComparisonRun(const ArrayComparison& comparison, Framework* framework)
      : comparison_(comparison), framework_(framework), session_(settings_for(comparison)) {}

  core::Results run() {
    results_ = started_results(session_, comparison_);
    session_.calibrated();
    session_.calibrate_events();
    if (names_a_batch(comparison_.launch) &&
        !std::ranges::all_of(comparison_.contests, is_on_gpu)) {
      note("Arrays on the host take single calls, whatever the launch mode.");
    }
    run_contests();
    count_items();
    results_.machines = {session_.inventory().machine};
    return std::move(results_);
  }

 private:
  void note(const std::string& text) {
    if (std::ranges::count(results_.notes, text) == 0) results_.notes.push_back(text);
  }

  /// For each path, a case for each variant.
  std::vector<std::vector<Case>> cases_of(const ArrayContest& contest) {
    const core::Params params = params_of(contest.task);
    const bool on_gpu = is_on_gpu(contest);
    const char* cache = comparison_.cold_cache ? "cold" : "warm";
    const std::vector<std::string> host_paths{std::string(core::cpu_path.name)};
    std::vector<std::vector<Case>> all;
    for (const std::string& path : on_gpu ? comparison_.paths : host_paths) {
      all.emplace_back();
      for (const ArrayVariant& variant : contest.variants) {
        Case& chosen = all.back().emplace_back(Case{.id = {.workload = comparison_.name,
                                                           .variant = variant.name,
                                                           .path = path,
                                                           .params = params,
                                                           .input = contest.name,
                                                           .cache = cache}});
        set_launch(chosen, comparison_.launch);
      }
    }
    return all;
  }

  /// One input's trouble costs only its own rows. If every input has some, the first is thrown on.
  void run_contests() {
    std::vector<std::exception_ptr> troubles;
    for (const ArrayContest& contest : comparison_.contests) {
      const std::vector<std::vector<Case>> cases = cases_of(contest);
      std::size_t paths_done = 0;
      try {
        std::optional<ArrayRunner> runner;
        if (!lasting_fault(session_)) runner.emplace(session_, framework_, comparison_, contest);
        for (; paths_done < cases.size(); ++paths_done)
          run_path(runner, contest, cases[paths_done]);
      } catch (const Interrupted&) {
        throw;
      } catch (const std::exception& trouble) {
        troubles.push_back(std::current_exception());
        for (const auto& rivals : cases | std::views::drop(paths_done)) {
          for (const Case& chosen : rivals)
            results_.failures.push_back(unchecked(chosen.id, trouble));
        }
      }
    }
    if (results_.rows.empty() && !troubles.empty() &&
        troubles.size() == comparison_.contests.size()) {
      std::rethrow_exception(troubles.front());
    }
  }

  void count_items() {
    const std::size_t position = array_that_varies(comparison_.contests);
    for (core::Row& row : results_.rows) {
      const auto contest =
          std::ranges::find(comparison_.contests, row.id.input, &ArrayContest::name);
      row.items = contest->task.arguments[position].size();
    }
  }

  void run_path(std::optional<ArrayRunner>& runner, const ArrayContest& contest,
                const std::vector<Case>& rivals) {
    std::vector outcomes(rivals.size(), Outcome{Verdict::unsupported, gpu_is_lost});
    if (runner) {
      outcomes = run_rivals(*runner, rivals);
      runner->release_graph_memory();
    }
    for (std::size_t i = 0; i < rivals.size(); ++i) {
      record_ending(results_, rivals[i].id,
                    with_advice(outcomes[i], comparison_, contest.variants[i]));
      std::ranges::copy(outcomes[i].rows, std::back_inserter(results_.rows));
    }
    if (runner && std::ranges::count(outcomes, Verdict::passed, &Outcome::verdict) > 0) {
      note_if_no_fresh_answer(runner->plain_job(), rivals.front().id.input);
    }
  }

  /// Nothing here outlives a fault in a kernel, and a failed variant cannot be started afresh. So
  /// each one first runs alone, and those that passed are then timed again in turns.
  std::vector<Outcome> run_rivals(ArrayRunner& runner, const std::vector<Case>& rivals) {
    const bool takes_turns = rivals.size() > 1 && !session_.instrumented();
    const Job in_full{.experiment = comparison_.name};
    Job briefly = in_full;
    briefly.limits.cap_seconds = 0.01;

    std::vector<Outcome> outcomes;
    std::vector<Entrant> passed;
    for (const Case& chosen : rivals) {
      outcomes.push_back(run_alone(runner, takes_turns ? briefly : in_full, chosen));
      if (outcomes.back().verdict == Verdict::passed)
        passed.push_back({&runner, &in_full, &chosen});
    }
    if (!takes_turns) return outcomes;
    const std::vector<Outcome> in_turns = time_in_turns(passed);
    for (std::size_t i = 0; i < passed.size(); ++i) {
      // One that was skipped now, for want of memory or of a usable GPU, keeps its time alone.
      if (in_turns[i].failed() || in_turns[i].verdict == Verdict::passed) {
        outcomes[passed[i].chosen - rivals.data()] = in_turns[i];
      }
    }
    return outcomes;
  }

  Outcome run_alone(ArrayRunner& runner, const Job& job, const Case& chosen) {
    const Outcome outcome = time_in_turns(std::array{Entrant{&runner, &job, &chosen}}).front();
    return runner.explained(job, chosen, with_lasting_fault(outcome, session_));
  }

  void note_if_no_fresh_answer(const ProblemJob& job, const std::string& input) {
    const std::vector<Dataset>& fresh = job.fresh_datasets();
    if (!fresh.empty() && !have_same_answer(fresh.back(), job.first_dataset())) return;
    note(fmt::format(
        "No other values in the arrays{} gave the reference another answer, so a variant that "
        "returns copies of a cached answer would pass.",
        input.empty() ? "" : " of " + input));
  }

  const ArrayComparison& comparison_;
  Framework* framework_;
  Session session_;
  core::Results results_;
};

}  // namespace

core::Results compare_arrays(const ArrayComparison& comparison, Framework* framework) {
  return ComparisonRun(comparison, framework).run();
}

}  // namespace warpgauge::bench
