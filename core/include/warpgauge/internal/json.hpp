#pragma once

#include <nlohmann/json_fwd.hpp>

#include "warpgauge/core/results.hpp"

// The parts of the results as JSON: docs/reference/results-format.md describes the fields. Each
// decoder throws a UsageError that names the field which it cannot read.

namespace warpgauge::core {

/// Ordered, because the order of parameters is part of a case's name.
using Json = nlohmann::ordered_json;

/// A record as results.json holds it. A Row also gets the figures that follow from its samples.
Json encode(const Params& params);
Json encode(const CaseId& id);
Json encode(const Ceilings& ceilings);
Json encode(const Machine& machine);
Json encode(const Row& row);
Json encode(const Failure& failure);
Json encode(const Skip& skip);
/// The file's `context`: everything but the rows, failures and skipped cases.
Json encode_context(const Results& results);

/// The reverse of `encode`. Unknown fields are ignored, and missing ones keep their defaults.
Params decode_params(const Json& json);
CaseId decode_id(const Json& json);
Machine decode_machine(const Json& json);
Row decode_row(const Json& json);
Failure decode_failure(const Json& json);
Skip decode_skip(const Json& json);
Results decode_context(const Json& json);

/// The JSON library calls these for a record inside another value. They are declared here because
/// its templates must find the same ones in every file.
void to_json(Json& json, const CaseId& id);
void to_json(Json& json, const Machine& machine);
void to_json(Json& json, const Row& row);
void from_json(const Json& json, CaseId& id);
void from_json(const Json& json, Machine& machine);
void from_json(const Json& json, Row& row);

}  // namespace warpgauge::core
