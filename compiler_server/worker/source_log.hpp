// What the preprocessor read: the files, the project's tokens, and the directives that later edits must
// allow for.
#pragma once

#include "compiler_server/unit/job.hpp"
#include "compiler_server/worker/clang.hpp"
#include "runtime/support/paths.hpp"

namespace ara::worker {

using namespace server;

/// Thrown where a shortcut cannot be proved right.
struct Declined {
  std::string why;
};

struct LoggedToken {
  clang::SourceLocation location;
  clang::tok::TokenKind kind = clang::tok::unknown;  // Stays `unknown` for a pragma.
  Hash spelling = 0;
  const clang::IdentifierInfo* name = nullptr;
};

class SourceLog {
 public:
  SourceLog(const CompileSetup& setup, clang::Preprocessor& preprocessor);

  /// Whether this was written in a watched file, rather than in a library.
  bool in_project(clang::SourceLocation location);
  bool in_project(const clang::Decl* decl) { return in_project(decl->getLocation()); }
  Location place(clang::SourceLocation location) const;
  std::string module_at(clang::SourceLocation location) const;

  std::map<std::string, Hash> inputs;
  std::map<std::string, Hash> outside_inputs;
  std::vector<LoggedToken> tokens;
  Hasher library_tokens;
  std::unordered_set<Hash> library_names;
  std::vector<clang::SourceLocation> line_uses;
  std::vector<clang::SourceLocation> includes_and_pragmas;
  std::vector<std::pair<const clang::IdentifierInfo*, clang::SourceLocation>> macro_changes;
  std::vector<const clang::IdentifierInfo*> expanded_macros;
  std::vector<clang::FileEntryRef> direct_includes;  // Of the main file.
  bool uses_counter = false;

  void note_outside_input(const std::string& path);

 private:
  class Callbacks;
  void note_token(const clang::Token& token);
  void note_file(clang::FileEntryRef file, std::string_view contents);
  bool is_watched(std::string_view path) const;

  const CompileSetup& setup_;
  clang::Preprocessor& preprocessor_;
  llvm::DenseMap<clang::FileID, bool> project_files_;
};

/// Absolute, and of the file that the system would open.
std::string normal_path(std::string_view path, const std::string& root);
Location place_of(const clang::SourceManager& sources, clang::SourceLocation location,
                  const std::string& root);

}  // namespace ara::worker
