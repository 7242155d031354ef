#include "warpgauge/reports/merge.hpp"

#include "commands.hpp"
#include "printing.hpp"
#include "warpgauge/reports/json.hpp"
#include "warpgauge/reports/render.hpp"
#include "warpgauge/reports/results_folder.hpp"

namespace warpgauge::tools {

int merge_command(const Invocation& call) {
  std::string out;
  Options options(
      "merge RESULTS... --out DIR",
      "Joins the shards of a run into one results.json, with its reports. Each row keeps "
      "its\nown machine and ceilings. It exits 1 if a shard is missing or a case failed.",
      "merge shard-1 shard-2 shard-3 --out results");
  options.text("out", "DIR", "where the merged results go", out);
  if (!options.parse(call.arguments)) return exit_status::ok;
  const Arguments files = options.operands(1, any_number);
  if (out.empty()) throw UsageError("merge needs --out DIR");

  std::vector<reports::MergeInput> inputs;
  for (const std::string& file : files) inputs.push_back({file, reports::read_results(file)});
  const auto [results, warnings] = reports::merge_results(inputs);
  for (const std::string& warning : warnings) print_to(stderr, "{}\n", warning);
  reports::ResultsFolder held(out);
  held.save(results);
  reports::write_reports({&results, 1}, out, {});
  print_to(stdout, "Merged {} rows, {} failures and {} skipped cases into {}\n",
           results.rows.size(), results.failures.size(), results.skipped.size(), out);
  return results.partial || !results.failures.empty() ? exit_status::wrong : exit_status::ok;
}

}  // namespace warpgauge::tools
