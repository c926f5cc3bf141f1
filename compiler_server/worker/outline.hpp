// Cuts the project's tokens into top-level declarations and function bodies, and finds which bodies an edit
// cannot have affected. A body can reach only what it names, and what those declarations name in turn.
#pragma once

#include "compiler_server/worker/fingerprints.hpp"

namespace ara::worker {

/// Indexes into SourceLog::tokens; `last` is included.
struct TokenSpan {
  std::size_t first = 0;
  std::size_t last = 0;
};

struct SurveyedBody {
  clang::FunctionDecl* function = nullptr;
  DeclarationId id = 0;
  TokenSpan tokens;
  Hash hash = 0;
};

struct SurveyedItem {
  OutlineItem outline;
  TokenSpan tokens;
  const clang::DeclContext* context = nullptr;
  std::optional<std::size_t> opening_brace;  // Of its namespace, if it is the first in there.
  std::vector<clang::Decl*> declarations;
  std::vector<SurveyedBody> bodies;  // Only those that stand alone.
  std::vector<Hash> mentions;        // The identifiers outside those bodies.
};

using Survey = std::vector<SurveyedItem>;

Survey survey(Session& session, Fingerprints& prints, llvm::ArrayRef<clang::Decl*> written,
              std::size_t first_token);
Outline outline_of(Session& session, const Survey& items);

/// The functions whose bodies compile to what they did in `previous`.
std::unordered_set<DeclarationId> unaffected_bodies(Session& session, const Survey& items,
                                                    const Unit& previous);

}  // namespace ara::worker
