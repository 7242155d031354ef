#include "builtin/pitfalls/gallery.hpp"

namespace warpgauge::bench {
namespace {

/// Calls `visit(workload, exhibits)` for each part of the gallery.
template <class Visit>
void visit_gallery(const Visit& visit) {
  visit("twice", pointers::exhibits());
  visit("twice", indexing::exhibits());
  visit("group-sums", cooperation::exhibits());
  visit("twice", timing::exhibits());
  visit("twice", latent::exhibits());
  visit("row-softmax", numerics::exhibits());
}

}  // namespace

const std::vector<Pitfall>& pitfalls() {
  static const std::vector<Pitfall> all = [] {
    std::vector<Pitfall> list;
    visit_gallery([&](const char* workload, const auto& exhibits) {
      for (const auto& exhibit : exhibits) list.emplace_back(exhibit.pitfall).workload = workload;
    });
    return list;
  }();
  return all;
}

Registry pitfall_registry() {
  Registry registry;
  add_workload<Twice>(registry, "twice").variant("right", twice);
  add_workload<GroupSums>(registry, "group-sums").variant("right", group_sums);
  add_workload<RowSoftmax>(registry, "row-softmax").variant("right", row_softmax);
  visit_gallery([&]<class W>(const char*, const std::vector<Exhibit<W>>& exhibits) {
    WorkloadBuilder<W> workload(registry.workload_of(detail::Registered<W>::key(), {}));
    for (const Exhibit<W>& exhibit : exhibits) workload.variant(exhibit.pitfall.name, exhibit.code);
  });
  return registry;
}

}  // namespace warpgauge::bench
