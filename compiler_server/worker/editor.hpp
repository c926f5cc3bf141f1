// The fast path: applies an edit to a file that is already parsed, by parsing only the bodies that changed
// and the declarations that are new.
#pragma once

#include "compiler_server/worker/live_functions.hpp"
#include "compiler_server/worker/outline.hpp"
#include "compiler_server/worker/symbols.hpp"
#include "compiler_server/worker/visibility.hpp"

namespace ara::worker {

class Editor {
 public:
  Editor(Session& session, Fingerprints& prints, const Survey& items);

  /// Throws Declined for whatever it cannot prove equal to a full parse, errors included. The session is then
  /// in no known state, and this process must not be used again.
  UnitChange edit(std::string text, const Unit& unit);
  /// Finishes an edit, once its result is on its way.
  void settle();

 private:
  /// Where a buffer's offsets lie in the file.
  struct Window {
    SourceText& source;
    clang::FileID buffer;
    std::ptrdiff_t shift = 0;
  };

  Window open(const Stretch& stretch);
  std::optional<std::size_t> piece_at(clang::SourceLocation location, const Window& window) const;
  void mark(const Survey& items, const Window& window, std::optional<Order> order);
  void mark_line_uses(std::size_t first, const Window& window);
  void check_names(const Stretch& stretch, std::size_t first_token, std::size_t first_macro);
  void insert(const Stretch& stretch, const std::set<std::string_view>& fresh,
              std::vector<clang::Decl*>& added, UnitChange& change);
  void replace_body(const Stretch& stretch);
  void compile(const std::vector<clang::FunctionDecl*>& edited, std::size_t first_finished, const Unit& unit,
               UnitChange& change);

  Session& session_;
  Fingerprints& prints_;
  LiveFunctions& live_;
  Visibility visibility_;
  SourceText whole_;
  Revision revision_;                         // Of the edit in progress.
  std::vector<clang::Decl*> always_inlined_;  // Never live, so having them at hand saves a round.
  bool reads_positions_;
};

}  // namespace ara::worker
