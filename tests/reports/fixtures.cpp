#include "fixtures.hpp"

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <iterator>
#include <stdexcept>
#include <utility>

namespace warpgauge::reports::fixtures {
namespace {

using namespace core;

constexpr Ceilings ceilings{3e12, 40e9, 40e9, 70e9, 60e9, 50e12};

struct Speed {
  const char* name;
  double latency;
  double rate;
};

void add_host_paths(std::vector<Row>& rows, const Row& device, double kernel) {
  for (const auto& [path, latency, rate] :
       {Speed{"pageable", 40e-6, 6e9}, Speed{"pinned", 25e-6, 39e9}, Speed{"mapped", 9e-6, 42e9},
        Speed{"pinned-pipelined", 90e-6, 54e9}, Speed{"pageable-pipelined", 300e-6, 22e9}}) {
    const Phases phases{device.bytes_read / rate, kernel, device.bytes_written / rate, latency};
    Row& host = rows.emplace_back(row(device.id.variant, path, device.items,
                                      phases.h2d + kernel + phases.d2h + latency, 0.06));
    host.limit_seconds = device.bytes_read / ceilings.h2d;
    host.bound_by = host.id.path.starts_with("pageable") ? "host memory" : "link";
    host.one_off = {.pinning = device.bytes_read / 2e9, .allocation = 2e-4, .first_call = 3e-3};
    if (host.id.path == "pageable" || host.id.path == "pinned") host.phases = phases;
  }
}

std::vector<Row> sweep(double slowness) {
  std::vector<Row> rows;
  for (const std::int64_t n : {10, 256, 2048, 1 << 14, 1 << 17, 1 << 20, 1 << 23, 1 << 26}) {
    const double bytes = 18.0 * static_cast<double>(n);
    for (const auto& [variant, latency, rate] :
         {Speed{"naive", 9e-6, 0.6e12}, Speed{"thrust", 22e-6, 1.5e12},
          Speed{"thrust-copying", 300e-6, 0.2e12}, Speed{"cub", 6e-6, 1.7e12},
          Speed{"tuned", 4e-6, 2.6e12}}) {
      const double seconds = slowness * (latency + bytes / rate);
      Row device = row(variant, "device", n, seconds, 0.02);
      device.scratch_bytes = device.id.variant == "naive" ? 8 * n : n / 64;
      rows.push_back(device);
      if (device.id.variant == "thrust" || device.id.variant == "tuned") {
        add_host_paths(rows, device, seconds);
      }
    }
    for (const auto& [variant, latency, rate] :
         {Speed{"thrust", 8e-6, 9e9}, Speed{"reference", 1e-7, 3e9}}) {
      rows.emplace_back(row(variant, "cpu", n, latency + bytes / rate, 0.1)).limit_seconds =
          bytes / ceilings.cpu_copy;
    }
  }
  return rows;
}

Row experiment(Kind kind, const Speed& speed, const std::string& path, const std::string& size_name,
               std::int64_t size) {
  Row made =
      row(speed.name, path, size, speed.latency + static_cast<double>(size) / speed.rate, 0.05);
  made.kind = kind;
  made.id.workload = kind == Kind::transfer ? "transfer" : "alloc";
  made.id.params = {{size_name, size}};
  made.size_params = {size_name};
  made.bytes_read = kind == Kind::transfer ? static_cast<double>(size) : 0;
  made.bytes_written = 0;
  made.limit_seconds = 0;
  return made;
}

void add_experiments(std::vector<Row>& rows) {
  for (std::int64_t bytes = 4; bytes <= 1 << 30; bytes *= 16) {
    for (const char* path : {"h2d", "d2h", "duplex"}) {
      for (const Speed& speed : {Speed{"pageable", 6e-6, 6e9}, Speed{"pinned", 4e-6, 41e9},
                                 Speed{"registered", 4e-6, 38e9}}) {
        rows.push_back(experiment(Kind::transfer, speed, path, "bytes", bytes));
      }
    }
    rows.push_back(experiment(Kind::transfer, {"device", 3e-6, 3e12}, "d2d", "bytes", bytes));
  }
  for (const Speed& speed : {Speed{"many-small", 3e-3, 40e9}, Speed{"packed", 5e-5, 40e9}}) {
    rows.emplace_back(experiment(Kind::transfer, speed, "h2d", "bytes", 1 << 20))
        .id.params.emplace_back("pieces", 1024);
  }
  for (const std::int64_t n : {20, 1 << 14, 1 << 24}) {
    for (const Speed& speed : {Speed{"malloc", 2e-4, 3e9}, Speed{"pool", 14e-6, 5e9},
                               Speed{"reused", 12e-6, 5e9}, Speed{"symbol", 13e-6, 5e9}}) {
      rows.push_back(experiment(Kind::alloc, speed, "pinned", "n", n));
    }
  }
  for (const Speed& speed : {Speed{"launch", 3e-6, 4e5}, Speed{"graph", 5e-6, 1e6}}) {
    for (const int kernels : {1, 100}) {
      rows.push_back(experiment(Kind::alloc, speed, "device", "kernels", kernels));
    }
  }
}

}  // namespace

ScratchFolder::ScratchFolder() {
  std::string name = std::filesystem::temp_directory_path() / "warpgauge-reports-XXXXXX";
  if (!mkdtemp(name.data())) throw std::runtime_error("cannot create " + name);
  path = name;
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path, ignored);
}

std::string contents_of(const std::filesystem::path& file) {
  std::ifstream stream(file, std::ios::binary);
  return {std::istreambuf_iterator<char>(stream), {}};
}

std::string tables(const Results& results, const ReportOptions& options) {
  std::string text = render_tables(results, options);
  const auto both_spaces = [](char a, char b) { return a == ' ' && b == ' '; };
  text.erase(std::unique(text.begin(), text.end(), both_spaces), text.end());
  return text;
}

std::string markdown(const std::vector<Results>& runs) {
  const ScratchFolder folder;
  write_reports(runs, folder.path, {});
  return contents_of(folder.path / "report.md");
}

Machine gpu_machine(const std::string& gpu) {
  return {"node1", "Test CPU", 16, gpu, 0, "580.1", "13.0", "-O3", "0123abc", ceilings, 2e-6};
}

Row row(const std::string& variant, const std::string& path, std::int64_t n, double seconds,
        double scatter) {
  Row made;
  made.id = {"compact", variant, path, {{"n", n}, {"keep", 0.5}}};
  made.size_params = {"n"};
  made.items = n;
  for (int step = -10; step <= 10; ++step) {
    made.samples_seconds.push_back(seconds * (1 + scatter * step / 10));
  }
  made.cpu_seconds = seconds / 2;
  made.stopped_by = "precision";
  made.bytes_read = 12.0 * static_cast<double>(n);
  made.bytes_written = made.bytes_read / 2;
  made.limit_seconds = (made.bytes_read + made.bytes_written) / ceilings.copy;
  made.ceilings = ceilings;
  made.checked_runs = 3;
  return made;
}

Results results_of(std::vector<Row> rows, const Machine& machine) {
  Results results;
  results.machines = {machine};
  results.date = "2026-01-02T03:04:05Z";
  results.command_line = "warpgauge run --preset full";
  results.preset = "full";
  results.seed = 7;
  results.rows = std::move(rows);
  return results;
}

Results gpu_run(int workloads, const std::string& gpu, double slowness) {
  std::vector<Row> rows;
  for (int i = 0; i < workloads; ++i) {
    for (Row& made : sweep(slowness * (1 + 0.3 * i))) {
      if (i > 0) made.id.workload = "workload-" + std::to_string(i + 1);
      rows.push_back(std::move(made));
    }
  }
  add_experiments(rows);
  return results_of(std::move(rows), gpu_machine(gpu));
}

Results cpu_run() {
  Machine machine;
  machine.cpu = "Test CPU";
  machine.cores = 2;
  Results results = results_of(sweep(1), machine);
  std::erase_if(results.rows, [](const Row& made) { return made.id.path != "cpu"; });
  results.notes = {"No GPU was found, so only the cpu path ran."};
  return results;
}

Results gemm_run() {
  Results results = results_of({});
  results.machines[0].ceilings.flops_tf32 = 400e12;
  for (const std::int64_t n : {256, 1024, 4096}) {
    const auto size = static_cast<double>(n);
    const auto add = [&](const char* variant, const char* arithmetic, double rate) -> Row& {
      const double flops = 2 * size * size * size;
      Row& made = results.rows.emplace_back(row(variant, "device", n, 4e-6 + flops / rate, 0.02));
      made.id.workload = "gemm";
      made.id.params = {{"n", n}, {"type", "f32"}};
      made.bytes_read = 8 * size * size;
      made.bytes_written = 4 * size * size;
      made.flops = flops;
      made.ceilings = results.machines[0].ceilings;
      made.arithmetic = arithmetic;
      made.bound_by = arithmetic;
      made.limit_seconds = flops / (made.arithmetic == "f32" ? 50e12 : 400e12);
      made.reference = "cublas";
      made.tolerance = 2.5e-4;
      made.error_share = 0.125;
      return made;
    };
    for (const int tile : {4, 8, 16, 32, 64}) {
      add("tiled", "f32", 0.3e12 * tile).id.tuning = {{"tile", tile}};
    }
    add("cublas", "f32", 45e12).one_off.setup = 0.125;
    add("cublas-tf32", "tf32", 300e12);
    for (const int tile : {128, 256}) {
      CaseId id{"gemm", "tiled", "device", results.rows.back().id.params, {{"tile", tile}}};
      results.skipped.push_back({id, "cannot launch " + std::to_string(tile * tile) + " threads"});
    }
  }
  return results;
}

Results troubled_run() {
  Results results = results_of({}, gpu_machine(hostile));
  for (const int n : {1000, 1 << 20}) {
    for (const int block : {128, 256}) {
      Row& tuned = results.rows.emplace_back(row("tuned", "device", n, 1e-8 * n / block + 5e-6));
      tuned.id.tuning = {{"block", block}};
      tuned.flags = {"throttled"};
      tuned.flops = 2.0 * n;
      tuned.counters = {{"select<" + hostile + ">", 4e-5, 1e12, 0.5, 40, 12}};
    }
    results.rows.push_back(row("thrust", "device", n, 1e-10 * n + 2e-5));
    for (const std::string& variant : {hostile, std::string(150, 'W')}) {
      for (const std::string& path : {std::string("device"), std::string("cpu"), hostile}) {
        Row& named = results.rows.emplace_back(
            row(variant, path, n, 1e-9 * n * static_cast<double>(variant.size() + path.size())));
        named.id.workload = hostile;
        named.id.input = hostile;
        named.id.params.emplace_back(hostile, hostile);
        named.flags = {hostile};
      }
    }
  }
  results.failures = {
      {row("naive", "device", 1 << 20, 0).id, "wrong", "x: elements 4352..8191 were never written",
       "warpgauge run compact --variant naive --param n=2^20"},
      {{"broken", hostile, "device", {{"n", 5}}}, "crashed", hostile, hostile}};
  results.skipped = {{row("cub", "device", 1 << 20, 0).id, hostile}};
  results.notes = {hostile};
  results.command_line = hostile;
  results.partial = true;
  return results;
}

}  // namespace warpgauge::reports::fixtures
