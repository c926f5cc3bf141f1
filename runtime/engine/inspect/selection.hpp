// The arguments that narrow `query` and `get`.
#pragma once

#include "runtime/base/json_text/json_text.hpp"

namespace ara {

/// Whether the value has all that `wanted` has. An object whose keys are comparisons, like {"<": 5}, is a
/// test. Throws std::runtime_error at an unknown comparison.
bool matches(const Json& value, const Json& wanted);

/// Leaves only the fields that are named, as "fuel" or as "Ship.fuel".
Json only_fields(const std::string& type, const Json& fields, const Json& names);

}  // namespace ara
