#include "pipeline/link.hpp"

#include <cstring>

namespace warpgauge::pipelining {
namespace {

/// The `cpu` path in chunks: the same pipeline, with no GPU.
class HostLink final : public Link {
 public:
  void upload(std::span<const Copy> copies, int /*lane*/, cudaStream_t /*stream*/) override {
    for (const Copy& copy : copies) std::memcpy(copy.to, copy.from, copy.bytes);
  }
  void download(std::span<const Copy> copies, int lane, cudaStream_t stream) override {
    upload(copies, lane, stream);
  }
};

class DirectLink : public Link {
 public:
  void upload(std::span<const Copy> copies, int /*lane*/, cudaStream_t stream) override {
    for (const Copy& copy : copies) queue_copy(copy, stream);
  }
  void download(std::span<const Copy> copies, int lane, cudaStream_t stream) override {
    DirectLink::upload(copies, lane, stream);
  }
};

/// One thread queues all uploads on one stream. Side by side they would share the link, finish
/// together, and leave it idle while all lanes compute and download.
class QueuedLink final : public DirectLink {
 public:
  void upload(std::span<const Copy> copies, int lane, cudaStream_t stream) override {
    DirectLink::upload(copies, lane, uploads_.get());
    arrived_.record(uploads_.get());
    arrived_.hold(stream);
  }
  void download(std::span<const Copy> copies, int lane, cudaStream_t stream) override {
    for (const Copy& copy : copies) DirectLink::download(split_at_cache_line(copy), lane, stream);
  }

 private:
  Stream uploads_;
  Event arrived_{cudaEventDisableTiming};
};

/// Each lane stages its own chunks; a single lane has all the threads stage for it.
class StagedLink final : public Link {
 public:
  StagedLink(Stager& stager, int lanes) : stager_(stager), alone_(lanes == 1) {}

  void upload(std::span<const Copy> copies, int lane, cudaStream_t stream) override {
    if (alone_) return upload_shared(copies, stream);
    for (const Copy& copy : copies) stager_.ring(lane).upload(copy, stream);
  }
  void download(std::span<const Copy> copies, int lane, cudaStream_t stream) override {
    if (!alone_) return stager_.ring(lane).download_all(copies, stream);
    check(cudaStreamSynchronize(stream), "waiting for the variant");
    for (const Copy& copy : copies) stager_.download(copy);
  }
  void upload_shared(std::span<const Copy> copies, cudaStream_t /*stream*/) override {
    for (const Copy& copy : copies) stager_.upload(copy);
  }

 private:
  Stager& stager_;
  bool alone_;
};

}  // namespace

void Link::upload_shared(std::span<const Copy> copies, cudaStream_t stream) {
  upload(copies, 0, stream);
  if (stream != nullptr) check(cudaStreamSynchronize(stream), "uploading the shared inputs");
}

std::array<Copy, 2> split_at_cache_line(Copy download) {
  constexpr std::uintptr_t alignment = 256;  // a whole number of lines on any host
  constexpr std::int64_t bytes_worth_a_second_copy = 1 << 20;
  const auto address = reinterpret_cast<std::uintptr_t>(download.to);
  const auto head = static_cast<std::int64_t>(download.bytes < bytes_worth_a_second_copy
                                                  ? 0
                                                  : (alignment - address % alignment) % alignment);
  return {{{download.to, download.from, head},
           {download.to + head, download.from + head, download.bytes - head}}};
}

std::unique_ptr<Link> make_link(const PathKind& path, const Chunking& chunking, Stager* stager) {
  if (!path.on_gpu) return std::make_unique<HostLink>();
  if (path.is_staged()) return std::make_unique<StagedLink>(*stager, chunking.lanes);
  if (chunking.lanes > 1) return std::make_unique<QueuedLink>();
  return std::make_unique<DirectLink>();
}

}  // namespace warpgauge::pipelining
