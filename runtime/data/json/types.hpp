// Descriptions of types as JSON: a snapshot carries them, so that it can be read without the code that wrote
// it.
#pragma once

#include "runtime/data/json/json.hpp"

namespace ara {

/// Describes `root` and every type reachable from it, as an object keyed by type name.
Json describe_types(const Layout& root);
/// Parses the output of describe_types. The layouts serve only for reading Values: they have no offsets or
/// thunks. Throws if a description is invalid.
Layouts read_types(const Json& descriptions);

const char* name_of(TypeKind kind);

}  // namespace ara
