// Measures one reader on one file, for the figures in docs/reference/files.md.

#include <ctime>
#include <exception>
#include <filesystem>
#include <iostream>
#include <string_view>

#include <sys/resource.h>

#include "formats/cluster_items.hpp"
#include "formats/points.hpp"
#include "formats/polygon_pairs.hpp"

int main(int argc, char** argv) try {
  using namespace warpgauge::formats;
  const std::string_view kind = argc == 3 ? argv[1] : "";
  if (kind == "points") {
    parse_points(load(argv[2]));
  } else if (kind == "clusters") {
    parse_cluster_items(load(argv[2]), std::nullopt, ClusterValues::detect);
  } else if (kind == "polygons") {
    parse_polygon_pairs(load(argv[2]));
  } else {
    std::cerr << "usage: read_speed points|clusters|polygons FILE\n";
    return 2;
  }

  const double seconds = static_cast<double>(std::clock()) / CLOCKS_PER_SEC;
  const auto bytes = static_cast<double>(std::filesystem::file_size(argv[2]));
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  std::cout.precision(3);
  std::cout << bytes / 1e6 << " MB, " << bytes / 1e6 / seconds << " MB/s of CPU time, peak memory "
            << 1024.0 * static_cast<double>(usage.ru_maxrss) / bytes << " times the file\n";
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
