// Turns finished declarations into LLVM IR, after the parse and as often as needed.
#pragma once

#include "compiler_server/worker/fingerprints.hpp"

namespace clang {
class CodeGenerator;
}

namespace ara::worker {

enum class Flavor : std::uint8_t { plain, optimized, ship };

class Generator {
 public:
  /// `wanted` says which functions to generate although nothing that was parsed uses them.
  Generator(Session& session, Flavor flavor, std::function<bool(const clang::FunctionDecl*)> wanted = {});
  ~Generator();

  /// Feeds all that the session has finished, from an index on.
  void feed_from(std::size_t first);
  void feed(Finished item);
  /// Generates a function that may have been deferred as unused.
  void require(const clang::FunctionDecl* function);
  /// Null after an error.
  llvm::Module* finish();

  Flavor flavor() const { return flavor_; }

  /// What a name in the module came from, before any renaming. Null for vtables, guards and the like.
  const clang::NamedDecl* origin(llvm::StringRef name) const;

  struct Initialized {
    const clang::VarDecl* variable = nullptr;
    std::uint64_t order = 0;
  };
  /// The variable that an entry of llvm.global_ctors initializes, if any.
  Initialized initialized_at(std::uint64_t priority) const;

 private:
  void feed_declaration(clang::Decl* decl);
  void feed_function(clang::FunctionDecl* function);
  void tag(clang::VarDecl* variable);

  Session& session_;
  Flavor flavor_;
  std::function<bool(const clang::FunctionDecl*)> wanted_;
  std::vector<Initialized> variables_;
  std::vector<std::string> required_;
  llvm::DenseSet<const clang::Decl*> fed_;
  clang::CodeGenOptions options_;
  llvm::LLVMContext context_;
  std::unique_ptr<llvm::Module> module_;
  std::unique_ptr<clang::CodeGenerator> generator_;  // Last: it refers to all of the above.
};

}  // namespace ara::worker
