// A standard header may be precompiled although the project includes it only after text of its own. This
// checks that such text means what it would without the header.
#pragma once

#include "compiler_server/jobs/job.hpp"
#include "compiler_server/worker/frontend/clang.hpp"

namespace ara::worker {

class Hoisting {
 public:
  Hoisting(server::Precompiled precompiled, const clang::SourceManager& sources);

  /// For each #include <...> of the project. `token` is the index that the next token will have in the log.
  void note_include(llvm::StringRef name, std::size_t token);
  void note_macro_use(const clang::IdentifierInfo* name, const clang::MacroInfo* macro);
  void note_macro_change(const clang::IdentifierInfo* name);
  /// For a pragma, or a library that is no standard one.
  void note_unknown_effect(const std::string& what);
  /// For a top-level declaration, which begins at that token.
  void note_declaration(const clang::Decl* decl, std::size_t token);
  void note_end_of_file();

  /// Whether the project has yet to include one of them.
  bool is_pending() const { return reached_at_.size() < precompiled_.includes.size(); }
  /// Why the file needs its includes in their own places. Empty if it does not.
  const std::string& conflict() const { return conflict_; }

 private:
  class Checker;
  /// Whether it comes from a header that the project had not included at that token.
  bool is_ahead(clang::SourceLocation location, std::size_t token) const;
  void refuse(const std::string& what);

  server::Precompiled precompiled_;
  const clang::SourceManager& sources_;
  llvm::StringSet<> included_;
  /// For each include, the token by which it and all before it had been met.
  std::vector<std::size_t> reached_at_;
  std::string conflict_;
};

}  // namespace ara::worker
