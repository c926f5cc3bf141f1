// Text that is parsed into a finished translation unit sees all of its declarations, whereas in a clean build
// it sees only the earlier ones. This class declines the text whenever the difference could matter.
#pragma once

#include "compiler_server/worker/incremental/alignment.hpp"
#include "compiler_server/worker/outline/outliner.hpp"

namespace ara::worker {

class Visibility {
 public:
  Visibility(TranslationUnit& tu, const Outliner& outliner);

  /// An insertion's order is even and existing text's is odd, so an insertion precedes the text at its
  /// offset.
  static Order gap_order(std::size_t offset) { return 2 * Order{offset}; }
  Order order_of(clang::SourceLocation location) const;
  void place_buffer(clang::FileID buffer, Order order) { buffers_[buffer] = order; }
  /// Call after the Outliner has processed the declarations.
  void note_declarations(llvm::ArrayRef<clang::Decl*> written);

  // Each check throws Declined if text at `order` could be affected by something later in the file.
  void check_name(const clang::IdentifierInfo* name, Order order) const;
  void check_macro(const clang::IdentifierInfo* name, Order order) const;
  void check_place(Order order) const;
  /// Checks what the code uses without naming it, such as operators. Ignores declarations in the buffer
  /// `own`.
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
  Order last_barrier_ = 0;  // The last #include, pragma, or declaration that code can find without naming it.
};

}  // namespace ara::worker
