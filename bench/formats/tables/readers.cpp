// The readers of tables of numbers, which may each be CSV or .npy.
#include "formats/cluster_items.hpp"
#include "formats/points.hpp"
#include "tables/number_table.hpp"
#include "warpgauge/bench/formats/columns.hpp"

namespace warpgauge::formats {
namespace {

constexpr std::size_t cluster_column = 0;
constexpr std::size_t value_column = 1;

bool is_int32(double value) {
  return value >= INT32_MIN && value <= INT32_MAX && value == static_cast<std::int32_t>(value);
}

std::int32_t read_id(NumberTable& table, std::optional<std::int64_t> k) {
  const double id = table.as_double(cluster_column);
  const std::int64_t bound = k.value_or(max_cluster_count);
  if (id < 0 || id >= static_cast<double>(bound)) {
    table.refuse_value(cluster_column, fmt::format("is outside [0, {}), the ids that {} allows",
                                                   bound, k ? "k" : "the limit on k"));
  }
  if (!is_int32(id)) {
    table.refuse_value(cluster_column, "is not an integer; ids take no decimals or separators");
  }
  return static_cast<std::int32_t>(id);
}

/// Appends the row's value. With `detect`, the first that is no int32 turns them all into floats.
void append_value(ClusterItems& items, NumberTable& table, ClusterValues type) {
  if (auto* integers = std::get_if<std::vector<std::int32_t>>(&items.values)) {
    const double value = table.as_double(value_column);
    if (is_int32(value)) return integers->push_back(static_cast<std::int32_t>(value));
    if (type == ClusterValues::i32) {
      table.refuse_value(value_column, "is not an int32; try type=f32");
    }
    std::vector<float> floats;
    floats.reserve(table.most_rows());
    for (const std::int32_t integer : *integers) {
      table.note_if_rounded(integer);
      floats.push_back(static_cast<float>(integer));
    }
    items.values = std::move(floats);
  }
  const float value = table.as_float(value_column);
  if (!std::isfinite(value)) table.refuse_value(value_column, "is not finite");
  std::get<std::vector<float>>(items.values).push_back(value);
}

}  // namespace

std::vector<std::vector<double>> parse_columns(Input input, const std::vector<std::string>& names) {
  if (names.empty()) throw std::invalid_argument("name at least one column to read");
  std::vector<std::string> lower_names(names.size());
  std::ranges::transform(names, lower_names.begin(), lower_case);
  const auto table = open_numbers(input, ColumnNames(lower_names.begin(), lower_names.end()));
  std::vector<std::vector<double>> columns(names.size());
  while (table->next()) {
    for (std::size_t i = 0; i < columns.size(); ++i) columns[i].push_back(table->as_double(i));
  }
  return columns;
}

std::vector<std::vector<double>> read_columns(const std::filesystem::path& path,
                                              const std::vector<std::string>& names) {
  return parse_columns(load(path), names);
}

Points parse_points(Input input) {
  const std::unique_ptr<NumberTable> table = open_numbers(input, {"x", "y", "z"});
  Points points;
  for (auto* axis : {&points.x, &points.y, &points.z}) axis->reserve(table->most_rows());
  while (table->next()) {
    points.x.push_back(table->as_float(0));
    points.y.push_back(table->as_float(1));
    points.z.push_back(table->as_float(2));
  }
  return points;
}

Table read_points_as_stored(const std::filesystem::path& path, std::span<const std::int64_t> rows) {
  Input input = load(path);
  const ColumnNames names{"x", "y", "z"};
  const std::unique_ptr<NumberTable> table = open_numbers(input, names);
  std::vector<std::vector<double>> axes(names.size());
  std::int64_t rows_read = 0;
  for (const std::int64_t row : rows) {
    for (; rows_read <= row; ++rows_read) {
      if (!table->next()) refuse(input.name, "the file has only {} points", rows_read);
    }
    for (std::size_t i = 0; i < axes.size(); ++i) axes[i].push_back(table->as_double(i));
  }
  Table points;
  for (std::size_t i = 0; i < axes.size(); ++i) {
    Column& column = points.emplace_back(Column{std::string(names[i]), {}});
    if (table->holds_floats(i)) {
      column.values = std::vector<float>(axes[i].begin(), axes[i].end());
    } else {
      column.values = std::move(axes[i]);
    }
  }
  return points;
}

ClusterItems parse_cluster_items(Input input, std::optional<std::int64_t> k, ClusterValues values) {
  if (k && (*k < 1 || *k > max_cluster_count)) {
    refuse(input.name, "k is {}, and must be from 1 to {}", *k, max_cluster_count);
  }
  const std::unique_ptr<NumberTable> table = open_numbers(input, {"cluster", "value"});
  const bool reads_values = values != ClusterValues::ignore;
  ClusterItems items{.clusters = {}, .values = {}, .k = k.value_or(1)};
  items.clusters.reserve(table->most_rows());
  if (values == ClusterValues::f32) items.values = std::vector<float>();
  if (reads_values) std::visit([&](auto& all) { all.reserve(table->most_rows()); }, items.values);
  while (table->next()) {
    items.clusters.push_back(read_id(*table, k));
    items.k = std::max<std::int64_t>(items.k, items.clusters.back() + 1);
    if (reads_values) append_value(items, *table, values);
  }
  return items;
}

}  // namespace warpgauge::formats
