// Hoisting moves a standard header into the PCH even though the project includes it after text of its own,
// such as a configuration header. This class checks that the move does not change what that text means.
#pragma once

#include "compiler_server/jobs/job.hpp"
#include "compiler_server/worker/frontend/clang.hpp"

namespace ara::worker {

class Hoisting {
 public:
  Hoisting(server::Precompiled precompiled, const clang::SourceManager& sources);

  /// Call for each #include <...> in the project. `token` is the PreprocessorLog index of the next token.
  void note_include(llvm::StringRef name, std::size_t token);
  void note_macro_use(const clang::IdentifierInfo* name, const clang::MacroInfo* macro);
  void note_macro_change(const clang::IdentifierInfo* name);
  /// Call for a pragma, or for an #include of a non-standard library.
  void note_unknown_effect(const std::string& what);
  /// Call for each top-level declaration. `token` is the index of its first token.
  void note_declaration(const clang::Decl* decl, std::size_t token);
  void note_end_of_file();

  /// Whether the PCH holds a hoisted header that the project has not included yet.
  bool is_pending() const { return reached_at_.size() < precompiled_.includes.size(); }
  /// Why hoisting is unsafe for this file. Empty if it is safe.
  const std::string& conflict() const { return conflict_; }

 private:
  class Checker;
  /// Whether `location` is in a hoisted header that the project had not yet included at `token`.
  bool is_ahead(clang::SourceLocation location, std::size_t token) const;
  void refuse(const std::string& what);

  server::Precompiled precompiled_;
  const clang::SourceManager& sources_;
  llvm::StringSet<> included_;
  /// For each of the PCH's includes, the token index at which the project had included it and all before it.
  std::vector<std::size_t> reached_at_;
  std::string conflict_;
};

}  // namespace ara::worker
