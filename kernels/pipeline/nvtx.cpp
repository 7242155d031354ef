#include "warpgauge/internal/nvtx.hpp"

#include <algorithm>
#include <mutex>
#include <string_view>
#include <unordered_map>
#include <vector>

#include <nvtx3/nvToolsExt.h>

namespace warpgauge::pipelining {
namespace {

thread_local std::vector<std::string> open_ranges;

nvtxDomainHandle_t domain() {
  static const auto handle = nvtxDomainCreateA("warpgauge");
  return handle;
}

/// Nsight Compute's filter gives these characters meanings.
std::string filterable(std::string name) {
  std::erase(name, '+');  // only ever an exponent's sign
  std::ranges::replace_if(
      name, [](char c) { return std::string_view("/@,[]*").find(c) != std::string_view::npos; },
      '_');
  return name;
}

nvtxStringHandle_t registered(const std::string& name) {
  static std::mutex mutex;
  static std::unordered_map<std::string, nvtxStringHandle_t> handles;
  const std::scoped_lock lock(mutex);
  const auto [entry, is_new] = handles.try_emplace(name);
  if (is_new) entry->second = nvtxDomainRegisterStringA(domain(), filterable(name).c_str());
  return entry->second;
}

}  // namespace

NvtxRange::NvtxRange(const std::string& name) {
  nvtxEventAttributes_t attributes{};
  attributes.version = NVTX_VERSION;
  attributes.size = sizeof attributes;
  attributes.messageType = NVTX_MESSAGE_TYPE_REGISTERED;
  attributes.message.registered = registered(name);
  nvtxDomainRangePushEx(domain(), &attributes);
  open_ranges.push_back(name);
}

NvtxRange::~NvtxRange() {
  nvtxDomainRangePop(domain());
  open_ranges.pop_back();
}

std::string NvtxRange::outermost() { return open_ranges.empty() ? "" : open_ranges.front(); }

}  // namespace warpgauge::pipelining
