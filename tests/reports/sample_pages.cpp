// Writes the reports that page_test.py opens.

#include <cstdio>
#include <vector>

#include "fixtures.hpp"
#include "warpgauge/internal/atomic_file.hpp"
#include "warpgauge/reports/render.hpp"

int main(int argc, char** argv) {
  using namespace warpgauge::reports;
  if (argc != 2) {
    std::fputs("usage: reports_sample_pages FOLDER\n", stderr);
    return 2;
  }
  const std::filesystem::path folder = argv[1];
  const auto write = [&](const char* name, const std::vector<warpgauge::core::Results>& runs) {
    write_reports(runs, folder / name, {});
    warpgauge::write_atomically(folder / name / "junit.xml", render_junit(runs.front()));
  };
  write("gpu", {fixtures::gpu_run()});
  write("cpu", {fixtures::cpu_run()});
  write("gemm", {fixtures::gemm_run()});
  write("troubled", {fixtures::troubled_run()});
  write("two-runs", {fixtures::gpu_run(1), fixtures::gpu_run(1, "Other GPU", 1.5)});
}
