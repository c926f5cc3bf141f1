// Splits the project's tokens into the nodes of an outline, and maps each declaration to its node.
#pragma once

#include "compiler_server/worker/frontend/translation_unit.hpp"

namespace ara::worker {

/// A top-level declaration, or the brace that opens or closes a namespace.
struct Item {
  std::size_t last_token = 0;
  const clang::DeclContext* context = nullptr;  // The scope that is open after this item.
  std::vector<std::pair<clang::FunctionDecl*, TokenSpan>> bodies;
};

class Outliner {
 public:
  explicit Outliner(TranslationUnit& tu) : tu_(tu), log_(tu.log()) {}

  /// Outlines everything that the translation unit has parsed since the last call.
  void extend();
  /// Call after extend(). Omits the last section, which may still grow, unless the file has ended.
  std::vector<SectionPtr> sections(bool file_has_ended);

  // For text that the body route parses after the end of the file. Its tokens run from `first_token` to the
  // end of the log. Both return the new nodes, for the caller to put into its outline.
  std::vector<Node> add_insertion(llvm::ArrayRef<clang::Decl*> parsed, std::size_t first_token);
  Node replace_body(clang::FunctionDecl* function, std::size_t first_token);

  /// The node that contains the token at `location`; 0 outside the project.
  NodeId node_at(clang::SourceLocation location) const;
  /// The body node of a function definition, or of the template that it was instantiated from. 0 if the body
  /// is not a separate node.
  NodeId body_of(const clang::FunctionDecl* definition) const;
  /// The declarations in a node. For a body node, its function.
  llvm::ArrayRef<clang::Decl*> declarations_of(NodeId node) const;
  /// Where a top-level node begins. Invalid for a member, a body or a directive.
  clang::SourceLocation start_of(NodeId node) const { return starts_.lookup(node); }
  std::vector<NodeId> skipped_bodies() const;
  std::vector<NodeId> all_nodes() const;

  struct ParsedBody {
    NodeId node = 0;
    clang::FunctionDecl* function = nullptr;
    TokenSpan tokens;
  };
  // Output queues: the caller takes their contents.
  std::vector<Item> items;
  std::vector<ParsedBody> parsed_bodies;

  llvm::DenseSet<Key> template_lookups;  // The names that the project's templates and its libraries use.

 private:
  struct Part;
  struct Body {
    NodeId node = 0;
    Hash turn = 0;  // Index among the parent node's bodies.
    TokenSpan tokens;
  };

  void index_new_tokens();
  std::optional<std::size_t> index_of(clang::SourceLocation location) const;
  std::size_t find(std::size_t from, clang::tok::TokenKind kind) const;
  std::size_t section_of(std::size_t token) const;

  void add_all(llvm::ArrayRef<clang::Decl*> decls);
  void add_scope(clang::Decl* scope);
  void add_stray_tokens(std::size_t end);
  void add_item(llvm::ArrayRef<clang::Decl*> decls, TokenSpan tokens);
  void add_members(clang::CXXRecordDecl* record, Part& owner, bool split);
  void add_body(clang::FunctionDecl* function, Part& owner);
  std::optional<TokenSpan> body_span(const clang::FunctionDecl* function) const;
  std::optional<TokenSpan> member_span(const clang::Decl* member) const;
  std::size_t end_of(const clang::Decl* decl, std::size_t name) const;
  void finish(Part& part, NodeId parent, Hash scope, std::size_t section);
  NodeId unique_id(Hash content, std::size_t section);
  std::vector<SectionPtr> build_section(std::size_t index);

  TranslationUnit& tu_;
  PreprocessorLog& log_;
  std::size_t next_token_ = 0;
  std::size_t next_written_ = 0;
  /// Location to token index. Omits the tokens inside skipped bodies.
  llvm::DenseMap<clang::SourceLocation, std::uint32_t> indexes_;
  std::vector<NodeId> owners_;                  // The node of each token.
  llvm::DenseSet<std::size_t> declared_names_;  // Tokens that declare a name, rather than look one up.
  llvm::DenseMap<clang::SourceLocation, Body> bodies_;  // Keyed by the location of the function's name.
  llvm::DenseMap<NodeId, llvm::SmallVector<clang::Decl*, 1>> declarations_;
  llvm::DenseMap<NodeId, clang::SourceLocation> starts_;
  llvm::DenseMap<Hash, std::uint32_t> occurrences_;
  /// Nodes not yet in a Section, keyed by LoggedSection index.
  std::map<std::size_t, std::vector<LoggedNode>> unbuilt_;
  std::set<std::size_t> entangled_;
  std::vector<SectionPtr> built_;
  std::size_t next_section_ = 0;
};

/// Sets a section's id, once it is complete.
SectionPtr seal(Section section);

}  // namespace ara::worker
