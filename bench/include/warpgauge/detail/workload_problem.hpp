#pragma once

#include <any>
#include <functional>

#include "warpgauge/bench/formats/column.hpp"
#include "warpgauge/bench/parameters.hpp"
#include "warpgauge/bench/random.hpp"
#include "warpgauge/bench/suite.hpp"
#include "warpgauge/detail/problem.hpp"
#include "warpgauge/reference/checker.hpp"

namespace warpgauge {

struct InputFile;  // in input_file.hpp

/// A workload with its parameters fixed and its types erased. A virtual function calls the
/// workload's hook of that name, on host memory, or does what is done without that hook.
class WorkloadProblem : public Problem {
 public:
  WorkloadProblem();
  ~WorkloadProblem() override;

  /// Sets the parameters and describes the buffers. With an `input`, the workload's `load` reads
  /// it.
  void open(const ParamTexts& texts, const std::string& input);
  /// The same for a folder of .npy files, whose `sizes` the caller has worked out. `copy_arrays`
  /// fills the inputs that the folder holds. `missing_inputs` must already list the others.
  void open_folder(const ParamTexts& texts, const ParamTexts& sizes,
                   std::function<void(const RawViews&)> copy_arrays);
  /// The workload's own parameters, and `type` if it has several.
  Parameters parameters();
  virtual void describe_cases(Presets& presets, Verification& verification) const = 0;
  virtual bool reads_files() const = 0;
  /// Points to the workload's Params.
  virtual const void* typed_params() const = 0;

  virtual void generate(const RawViews& views, Random& random) const;
  /// Fills the inputs from the file or folder, and from `random` those that it lacks.
  void read_input(const RawViews& views, Random& random) const;
  virtual void check_input(const RawViews& views) const = 0;

  std::unique_ptr<bench::Answer> solve(const RawViews& inputs, const GpuTraits* gpu) const final;
  /// The reference in the precision of the outputs, as the variant `reference` runs it.
  void reference(const RawViews& views) const;
  /// The reference with double or float as its `Real`. One that has no `Real` ignores `in_double`.
  virtual void reference_in(bool in_double, const RawViews& views) const = 0;
  /// The same for the workload's `gpu_reference`, on device memory.
  virtual void gpu_reference_in(bool in_double, const RawViews& views,
                                Context<Device>& context) const;
  /// Whatever `check` needs beyond the reference's outputs, worked out once for each input.
  virtual std::any expect(const RawViews& want) const;
  virtual void check(const RawViews& got, const RawViews& want, const std::any& expected,
                     Checker& checker) const;
  virtual formats::Table answer(const RawViews& views) const;

  /// Whether the CPU reference can be expected to answer at once.
  bool is_small() const;

  std::optional<Traffic> traffic;  // if unset, the inputs and the valid part of the outputs
  bool from_file = false;
  bool outputs_are_moved = false;  // as its InputFile said
  std::vector<std::string> notes;
  bool derives_tolerance = false;
  bool demands_same_bits = false;   // It has neither that nor a `check`.
  bool reference_has_real = false;  // If not, it works in one precision.
  bool has_gpu_reference = false;
  std::vector<std::string> type_names;  // empty unless the workload is a ForTypes
  std::size_t type_position = 0;        // among those
  /// For each input that the folder lacks, what was wanted. They are generated.
  std::vector<std::string> missing_inputs;

 private:
  virtual void declare_parameters(Parameters& declared) = 0;
  virtual void load(InputFile& file) = 0;
  virtual void fill(const RawViews& views, Random& random) const = 0;
  /// Completes the parameters, and derives the buffers and the amount of work from them.
  virtual void describe() = 0;

  /// Stores what the user gave in the declared members.
  void assign(const Parameters& declared, const ParamTexts& given) const;
  /// Fills `params` and `size_params`.
  void record(const Parameters& declared);
  void finish_opening(const Parameters& declared);

  std::function<void(const RawViews&)> copy_arrays_;
};

}  // namespace warpgauge
