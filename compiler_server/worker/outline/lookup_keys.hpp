// Says how other code can find a declaration: by its names, or by the types of its operands.
#pragma once

#include "compiler_server/worker/frontend/preprocessor_log.hpp"

namespace ara::worker {

/// Adds a declaration to the node that holds it: its name, kind, keys and operands.
void describe_lookup(PreprocessorLog& log, const clang::Decl* decl, Node& node);

/// Whether a member can come, go or change with no effect on code that does not name it.
bool is_separate_member(const clang::Decl* member);

/// True for `using namespace game`, which means the same whatever is declared in `game`.
bool names_only_a_namespace(const clang::Decl* decl);

}  // namespace ara::worker
