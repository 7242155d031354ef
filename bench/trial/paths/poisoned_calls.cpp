// The calls of a Path that are made to be checked, and not to be timed.

#include "gpu/left_running.hpp"
#include "gpu/probes.hpp"
#include "trial/paths/path.hpp"

namespace warpgauge::bench {

void Path::poison(unsigned char value) {
  caller().poison_outputs(value);
  for (PathLane& lane : lanes_) {
    if (lane.working) lane.working->poison_outputs(value);
  }
  for (Scratch& scratch : variant_->scratch) scratch.poison(value);
  MemorySystem::settle(working_memory());
}

void Path::with_poison(const Poison& poison, const std::function<void()>& work) {
  this->poison(poison.in_memory);
  caller().restore();
  poison_ = poison;
  try {
    work();
  } catch (...) {
    poison_.reset();
    // What was queued around the call must not land in buffers that have been put to another use.
    if (setup_.kind.on_gpu) cudaDeviceSynchronize();
    throw;
  }
  poison_.reset();
}

void Path::queue_leftovers() const {
  if (poison_ && poison_->on_chip) dirty_on_chip_memory(stream(), *poison_->on_chip);
}

Sample Path::checked_call(const Poison& poison) {
  Sample sample;
  with_poison(poison, [&] {
    const Stopwatch watch;
    sample = time_one_call(false);
    sample.cpu_seconds = watch.seconds();
  });
  return sample;
}

/// Either is far longer than the host needs to queue a call.
double Path::delay_seconds() const {
  return setup_.framework != nullptr ? longest_head_start_seconds : 200e-6;
}

double Path::seconds_left_running(double head_start_seconds) {
  RepeatableCall call = plain_call(stream());
  if (!setup_.kind.is_resident()) call.queue = [this] { time_on_wall_clock(false); };
  return bench::seconds_left_running(call, head_start_seconds);
}

Arrays Path::call_between_neighbours(const Poison& poison, const Buffers* late_inputs) {
  Arrays copies;
  with_poison(poison, [&] {
    variant_->returned = nullptr;  // Freeing them could wait for the GPU.
    queue_spin(delay_seconds(), nullptr, stream());
    caller().queue_reset(poison.in_memory, stream());
    if (late_inputs != nullptr) caller().queue_inputs_from(*late_inputs, stream());
    queue_leftovers();
    call_on(caller().views());
    copies = queue_copy_of_outputs();
    drain_device();
  });
  return copies;
}

/// An output that does not fit is returned uncopied. The work on it is long enough to be timed.
Arrays Path::queue_copy_of_outputs() {
  std::span<std::byte> room = setup_.session.memory().spare_device_memory();
  Arrays copies = outputs();
  for (Array& output : copies) {
    const std::span<std::byte> bytes = output.footprint();
    if (output.memory != Memory::device || bytes.size() > room.size()) continue;
    queue_copy({room.data(), bytes.data(), std::ssize(bytes)}, stream());
    output = output.moved_to(room.data(), Memory::device);
    room = room.subspan(bytes.size());
  }
  return copies;
}

std::optional<std::string> Path::overrun() {
  std::optional<std::string> found = first_overrun(setup_.session.memory(), guarded_buffers());
  if (!found && variant_->allocations) found = variant_->allocations->overrun();
  return found;
}

}  // namespace warpgauge::bench
