// Text that is parsed into a finished file sees all of that file. A clean build would show it only what comes
// before it. This declines the text whenever the difference could matter.
#pragma once

#include "compiler_server/worker/incremental/alignment.hpp"
#include "compiler_server/worker/outline/outliner.hpp"

namespace ara::worker {

class Visibility {
 public:
  Visibility(TranslationUnit& tu, const Outliner& outliner);

  /// An inserted declaration has an even order, and so comes before the text at the same offset.
  static Order gap_order(std::size_t offset) { return 2 * Order{offset}; }
  Order order_of(clang::SourceLocation location) const;
  void place_buffer(clang::FileID buffer, Order order) { buffers_[buffer] = order; }
  /// Call it once the outliner has taken them.
  void note_declarations(llvm::ArrayRef<clang::Decl*> written);

  // These throw Declined if text that can see only what is before `order` would be affected by the rest.
  void check_name(const clang::IdentifierInfo* name, Order order) const;
  void check_macro(const clang::IdentifierInfo* name, Order order) const;
  void check_place(Order order) const;
  /// Covers what the code reaches without naming it. What is in `own` buffer is its own.
  void check_code(clang::Decl* decl, clang::FileID own, Order order) const;

 private:
  class Checker;
  void note(const clang::Decl* decl);
  bool is_found_unnamed(const clang::Decl* decl) const;
  void note_name(const clang::IdentifierInfo* name, clang::SourceLocation location);

  TranslationUnit& tu_;
  const Outliner& outliner_;
  llvm::DenseMap<clang::FileID, Order> buffers_;
  llvm::DenseMap<const clang::IdentifierInfo*, Order> last_change_;
  llvm::DenseMap<const clang::IdentifierInfo*, Order> last_macro_change_;
  Order last_barrier_ = 0;  // An #include, a pragma, or a declaration that code can find without naming it.
};

}  // namespace ara::worker
