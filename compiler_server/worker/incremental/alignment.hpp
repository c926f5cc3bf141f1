// Lines up two versions of a source file token by token. It succeeds only if they differ in nothing but
// function bodies, whole declarations inserted between others, comments and spacing.
#pragma once

#include "compiler_server/worker/incremental/lexed_text.hpp"

namespace ara::worker {

/// Pieces of the new text, `last` included, that have to be parsed.
struct Stretch {
  std::size_t first = 0;
  std::size_t last = 0;
  clang::FunctionDecl* body_of = nullptr;       // Null for an insertion.
  const clang::DeclContext* context = nullptr;  // Of an insertion.
  Order order = 0;
};

struct Alignment {
  std::vector<Stretch> stretches;
  std::vector<LineShift> shifts;  // In the order to apply them, and without the file's name.
};

/// Also copies what the parse found to the pieces of `after` that have not changed. Throws Declined.
Alignment align(const LexedText& before, Revision& after);

}  // namespace ara::worker
