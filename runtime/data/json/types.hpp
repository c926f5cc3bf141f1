// Descriptions of types as JSON: a snapshot carries them, so that it can be read without the code that wrote
// it.
#pragma once

#include "runtime/data/json/json.hpp"

namespace ara {

/// The type and all that its data leads to, by name.
Json describe_types(const Layout& root);
/// Layouts to read values by. They have no offsets and no code. Throws.
Layouts read_types(const Json& descriptions);

const char* name_of(TypeKind kind);

}  // namespace ara
