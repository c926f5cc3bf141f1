// Makes unoptimized code read a numeric constant from its variable, where Clang would copy the value into the
// code. A new value then needs none of those functions to be parsed or compiled again.
#pragma once

#include "compiler_server/worker/frontend/translation_unit.hpp"

namespace ara::worker {

/// A constant of a built-in type, defined outside any function or template.
bool is_numeric_constant(const clang::Decl* decl);

/// Rewrites each use of the project's numeric constants that neither the meaning of the body nor its validity
/// depends on. Returns, sorted, the name keys of those that the body has no other use of.
std::vector<Key> read_constants_at_run_time(TranslationUnit& tu, clang::FunctionDecl* function,
                                            TokenSpan body);

}  // namespace ara::worker
