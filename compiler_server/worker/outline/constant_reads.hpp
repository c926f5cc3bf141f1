// Makes unoptimized code read a numeric constant from its variable, where Clang would copy the value into the
// code. A new value then needs none of those functions to be parsed or compiled again.
#pragma once

#include "compiler_server/worker/frontend/translation_unit.hpp"

namespace ara::worker {

/// A constant of a built-in type, defined outside any function or template.
bool is_numeric_constant(const clang::Decl* decl);

/// Rewrites each use of the project's numeric constants into a load, unless the body's meaning or validity
/// depends on the value. Returns the sorted name keys of the constants whose every use was rewritten.
std::vector<Key> read_constants_at_run_time(TranslationUnit& tu, clang::FunctionDecl* function,
                                            TokenSpan body);

}  // namespace ara::worker
