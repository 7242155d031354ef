#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string_view>
#include <type_traits>
#include <vector>

#include "warpgauge/core/buffers.hpp"
#include "warpgauge/core/context.hpp"
#include "warpgauge/detail/chunking.hpp"

namespace warpgauge {

/// Runs GPU variants on host memory. It sees whether that memory is pinned, takes the path that
/// suits its size, and cuts an input that is larger than the GPU into chunks. Keep it between
/// calls: it holds the streams and buffers, so that only the first call allocates.
///
/// It works on the device that is current at its first call, and serves one call at a time. Errors
/// are exceptions that name the cause. It stays usable after any but a fault inside a kernel, which
/// ends CUDA for the whole process.
class HostRunner {
 public:
  using ChunkOrder = pipelining::ChunkOrder;

  /// Chunks are sized to fit `device_bytes`, which by default is most of what is free.
  explicit HostRunner(std::int64_t device_bytes = 0);
  ~HostRunner();
  HostRunner(HostRunner&&) noexcept;
  HostRunner& operator=(HostRunner&&) noexcept;

  /// Calls a variant of your workload `W`, and returns once the outputs are in `io`. Each view must
  /// have the length that `W` declares for these parameters, or this throws UsageError. What a
  /// variant keeps with `context.state` lasts as long as the runner. A variant that carries such
  /// state from one chunk to the next needs `ChunkOrder::sequential`.
  template <class W>
  void run(void (*variant)(typename W::template Io<Device>, const typename W::Params&,
                           Context<Device>&),
           typename W::template Io<Host> io, typename W::Params params,
           ChunkOrder order = ChunkOrder::any) {
    if constexpr (requires { W::complete(params); }) W::complete(params);
    std::vector<BufferSpec> buffers;
    RawViews views;
    detail::declare_buffers<W>(io, params, Describer{&buffers, &views});
    const auto call = [&](const RawViews& chunk, Context<Device>& context) {
      variant(detail::bound_io<W, Device>(params, buffers, chunk), params, context);
    };
    add_counts(buffers, views);
    run_erased({buffers, items_of<W>(params), split_unit_of<W>(params)}, views, call, order);
  }

  /// The path that the latest call took, such as "pageable-pipelined", and its number of chunks.
  std::string_view path() const;
  std::int64_t chunks() const;

 private:
  using Call = std::function<void(const RawViews&, Context<Device>&)>;
  struct Resources;

  /// The `declare` that collects the caller's views.
  struct Describer {
    std::vector<BufferSpec>* buffers;
    RawViews* views;

    template <class T>
    void operator()(const char* name, View<T, Host>& view, const Shape& shape) const {
      using Element = std::remove_const_t<T>;
      add_buffer(*buffers, name, shape, std::is_const_v<T>, detail::element_layout<Element>());
      views->push_back({reinterpret_cast<std::byte*>(writable(view).data()), view.size()});
    }
  };

  template <class W>
  static std::int64_t items_of(const typename W::Params& params) {
    if constexpr (requires { W::items(params); }) {
      return W::items(params);
    } else {
      return params.n;
    }
  }

  template <class W>
  static std::int64_t split_unit_of([[maybe_unused]] const typename W::Params& params) {
    if constexpr (requires { W::split_unit(params); }) {
      return W::split_unit(params);
    } else {
      return 1;
    }
  }

  static void add_counts(std::vector<BufferSpec>& buffers, RawViews& views);
  void run_erased(const BufferLayout& layout, const RawViews& views, const Call& call,
                  ChunkOrder order);

  std::int64_t device_bytes_;
  std::unique_ptr<Resources> resources_;  // null until the first call
};

}  // namespace warpgauge
