#include "compiler_server/worker/incremental/editor.hpp"

#include <clang/AST/DeclFriend.h>
#include <clang/AST/StmtCXX.h>

#include "compiler_server/worker/identity/fingerprints.hpp"

namespace ara::worker {
using namespace clang;

namespace {

// Past this many, a parse that skips the other bodies is as fast.
constexpr std::size_t most_stretches = 32;

/// Finds what would leave a mark on the file beyond the function that holds it.
class BodyInspector : public DynamicRecursiveASTVisitor {
 public:
  explicit BodyInspector(bool numbered) : numbered_(numbered) {}

  bool VisitDecl(Decl* decl) override {
    const auto* variable = dyn_cast<VarDecl>(decl);
    const auto* record = dyn_cast<CXXRecordDecl>(decl);
    bool takes_number =
        (variable && variable->isStaticLocal()) || (isa<TagDecl>(decl) && !(record && record->isLambda()));
    if (decl->isLocalExternDecl()) problem = "a body declares something external";
    if (numbered_ && takes_number) problem = "an inline function has a static or a type of its own";
    return !problem;
  }

  bool VisitCoroutineBodyStmt(CoroutineBodyStmt*) override {
    problem = "a body is a coroutine";
    return false;
  }

  const char* problem = nullptr;

 private:
  bool numbered_;  // Sema numbers these in an inline function, and would go on from the old body's.
};

void inspect_body(FunctionDecl* function) {
  BodyInspector inspector(function->isInlined());
  inspector.TraverseStmt(function->getBody());
  if (inspector.problem) throw Declined{inspector.problem};
}

/// An addition is safe if no other code can mean it, which holds if its name is new to the file.
void inspect_addition(const Decl* decl, const std::set<std::string_view>& fresh, bool member) {
  if (decl->isImplicit() || isa<EmptyDecl, StaticAssertDecl>(decl)) return;
  if (const auto* pattern = dyn_cast<TemplateDecl>(decl); pattern && pattern->getTemplatedDecl()) {
    decl = pattern->getTemplatedDecl();
  }
  const auto* record = dyn_cast<CXXRecordDecl>(decl);
  if (decl->hasAttr<AnnotateAttr>() || (record && is_behaviour(record)))
    throw Declined{"an addition is reflected"};
  if (isa<FriendDecl>(decl)) throw Declined{"an addition has a friend"};

  const auto* named = dyn_cast<NamedDecl>(decl);
  bool is_new = named && named->getIdentifier() && fresh.contains(named->getName());
  bool reopens = isa<LinkageSpecDecl>(decl) ||
                 (isa<NamespaceDecl>(decl) && (!decl->isFirstDecl() || !named->getIdentifier()));
  if (!member && !reopens &&
      !(is_new && isa<FunctionDecl, VarDecl, TypeDecl, NamespaceDecl, EnumConstantDecl>(decl))) {
    throw Declined{"an addition has a name that the file already uses"};
  }
  if (const auto* enumeration = dyn_cast<EnumDecl>(decl);
      isa<NamespaceDecl, LinkageSpecDecl, TagDecl>(decl)) {
    bool scoped = member || record || (enumeration && enumeration->isScoped());
    for (const Decl* inner : cast<DeclContext>(decl)->decls()) inspect_addition(inner, fresh, scoped);
  }
}

/// A body in a class is parsed at the end of the outermost class around it.
SourceLocation end_of_sight(const FunctionDecl* function, SourceLocation body_end) {
  for (const DeclContext* context = function->getLexicalDeclContext(); context->isRecord();
       context = context->getLexicalParent()) {
    body_end = cast<RecordDecl>(context)->getBraceRange().getEnd();
  }
  return body_end;
}

}  // namespace

Editor::Editor(Session& session, Outliner& outliner)
    : session_(session),
      outliner_(outliner),
      sections_(outliner.sections(/*file_has_ended=*/true)),
      visibility_(session, outliner),
      whole_(lex(session.text(), session.context().getLangOpts())) {
  Window whole{whole_, session.sources().getMainFileID()};
  whole_.pieces.front().gap = whole_.pieces.back().gap = session.context().getTranslationUnitDecl();
  mark(whole, std::nullopt);
  mark_line_uses(whole);
  for (std::size_t i = 0; i < whole_.pieces.size(); ++i) {
    Piece& piece = whole_.pieces[i];
    piece.order = Visibility::gap_order(piece.offset);
    if (piece.gap && piece.kind == Piece::directive) whole_.pieces[i + 1].gap = piece.gap;
    has_line_directive_ |= piece.kind == Piece::directive && whole_.spelling(piece).starts_with("#line");
  }
}

std::optional<std::size_t> Editor::piece_at(SourceLocation location, const Window& window) const {
  if (!location.isFileID()) return std::nullopt;
  auto [file, offset] = session_.sources().getDecomposedLoc(location);
  return file == window.buffer ? window.source.piece_at(offset + window.shift) : std::nullopt;
}

/// Takes the outliner's new items.
void Editor::mark(const Window& window, std::optional<Order> order) {
  const std::vector<LoggedToken>& tokens = session_.log().tokens;
  for (const Item& item : std::exchange(outliner_.items, {})) {
    std::optional<std::size_t> before = piece_at(tokens[item.last_token].location, window);
    if (before && !window.source.pieces[*before + 1].gap) {
      window.source.pieces[*before + 1].gap = item.context;
      window.source.pieces[*before + 1].order = order.value_or(0);
    }
    for (auto [function, body] : item.bodies) {
      SourceLocation end = tokens[body.last].location;
      std::optional<std::size_t> first = piece_at(tokens[body.first].location, window);
      std::optional<std::size_t> last = piece_at(end, window);
      if (!first || !last || !stands_alone(function) || window.source.pieces[*first].kind != Piece::opening ||
          window.source.closing_brace(*first) != last)
        continue;
      window.source.pieces[*first].body_of = function;
      window.source.pieces[*first].body_order =
          order.value_or(visibility_.order_of(end_of_sight(function, end)));
    }
  }
}

void Editor::mark_line_uses(const Window& window) {
  for (SourceLocation use : llvm::ArrayRef(session_.log().line_uses).drop_front(window.first_line_use)) {
    CharSourceRange range = session_.sources().getExpansionRange(use);
    for (SourceLocation location : {range.getBegin(), range.getEnd()}) {
      if (std::optional<std::size_t> piece = piece_at(location, window))
        window.source.pieces[*piece].uses_line = true;
    }
  }
}

/// Makes a buffer with the stretch at its own line and column.
Editor::Window Editor::open(const Stretch& stretch) {
  const Piece& first = revision_.source.pieces[stretch.first];
  const Piece& last = revision_.source.pieces[stretch.last];
  std::size_t line_start = revision_.source.text.find_last_of("\r\n", first.offset) + 1;
  std::string text(first.line - 1, '\n');
  text.append(first.offset - line_start, ' ');
  std::ptrdiff_t shift = std::ptrdiff_t(first.offset) - std::ssize(text);
  text.append(revision_.source.text, first.offset, last.offset + last.length - first.offset);
  FileID buffer = session_.add_buffer(text, session_.setup().source);
  visibility_.place_buffer(buffer, stretch.order);
  const SourceLog& log = session_.log();
  return {revision_.source,    buffer, shift, log.tokens.size(), log.expanded_macros.size(),
          log.line_uses.size()};
}

/// Checks the names as written, the macros on the way, and the names that those gave.
void Editor::check_names(const Stretch& stretch, const Window& window) {
  visibility_.check_place(stretch.order);
  SourceLog& log = session_.log();
  const Preprocessor& preprocessor = session_.compiler().getPreprocessor();
  if (log.uses_counter || log.uses_include_stack)
    throw Declined{"the file uses __COUNTER__, __BASE_FILE__ or __INCLUDE_LEVEL__"};
  for (const IdentifierInfo* macro : llvm::ArrayRef(log.expanded_macros).drop_front(window.first_macro)) {
    visibility_.check_name(macro, stretch.order);
    const MacroInfo* definition = preprocessor.getMacroInfo(macro);
    for (const Token& token : definition ? definition->tokens() : ArrayRef<Token>()) {
      if (token.getIdentifierInfo()) visibility_.check_macro(token.getIdentifierInfo(), stretch.order);
    }
  }
  // A name that was a macro in the text's own place leaves no token if it is made a string here.
  for (const Piece& piece :
       ArrayRef(revision_.source.pieces).slice(stretch.first, stretch.last - stretch.first + 1)) {
    if (piece.kind == Piece::word)
      visibility_.check_macro(preprocessor.getIdentifierInfo(revision_.source.spelling(piece)),
                              stretch.order);
  }
  for (const LoggedToken& token : llvm::ArrayRef(log.tokens).drop_front(window.first_token)) {
    if (token.name) visibility_.check_name(token.name, stretch.order);
    if (token.kind == tok::unknown) throw Declined{"the new text has a pragma"};
  }
}

/// Those in the insertions that the file and its headers have never used.
std::set<std::string_view> Editor::fresh_words(const std::vector<Stretch>& stretches) {
  std::set<std::string_view> fresh;
  for (const Stretch& stretch : stretches) {
    for (std::size_t i = stretch.first; !stretch.body_of && i <= stretch.last; ++i) {
      std::string_view word = revision_.source.spelling(revision_.source.pieces[i]);
      if (revision_.source.pieces[i].kind == Piece::word && !session_.has_seen(word)) fresh.insert(word);
    }
  }
  return fresh;
}

void Editor::change_section(SectionPtr& section, const Window& window,
                            llvm::function_ref<void(std::vector<Node>&)> change) {
  Section changed = *section;
  change(changed.nodes);
  for (const IdentifierInfo* macro :
       llvm::ArrayRef(session_.log().expanded_macros).drop_front(window.first_macro))
    changed.macro_uses.push_back(macro_key(hash_of(macro->getName())));
  std::ranges::sort(changed.macro_uses);
  changed.macro_uses.erase(std::ranges::unique(changed.macro_uses).begin(), changed.macro_uses.end());
  section = seal(std::move(changed));
}

void Editor::insert(const Stretch& stretch, const std::set<std::string_view>& fresh) {
  Window window = open(stretch);
  std::vector<Decl*> parsed = session_.parse_in(stretch.context, window.buffer);
  if (session_.failed()) throw Declined{"the new text has an error"};
  check_names(stretch, window);
  for (Decl* decl : parsed) {
    inspect_addition(decl, fresh, /*member=*/false);
    visibility_.check_code(decl, window.buffer, stretch.order);
  }

  std::vector<Node> nodes = outliner_.add_insertion(parsed, window.first_token);
  visibility_.note_declarations(parsed);
  revision_.source.pieces[stretch.first].gap = stretch.context;
  revision_.source.pieces[stretch.first].order = stretch.order;
  mark(window, stretch.order);
  mark_line_uses(window);

  auto comes_later = [&](const Node& node) {
    return visibility_.order_of(outliner_.start_of(node.id)) > stretch.order;
  };
  auto section = std::ranges::find_if(sections_, [&](const SectionPtr& each) {
    return each == sections_.back() ||
           (each->file == Section::source_file && std::ranges::any_of(each->nodes, comes_later));
  });
  change_section(*section, window, [&](std::vector<Node>& all) {
    all.insert(std::ranges::find_if(all, comes_later), nodes.begin(), nodes.end());
  });
}

void Editor::replace_body(const Stretch& stretch) {
  if (isa_and_nonnull<CoroutineBodyStmt>(stretch.body_of->getBody()))
    throw Declined{"a body was a coroutine"};
  Window window = open(stretch);
  Tokens tokens = session_.preprocess(window.buffer);
  if (session_.failed() || tokens.empty() || tokens.back().isNot(tok::r_brace))
    throw Declined{"the body has an error"};
  check_names(stretch, window);
  session_.parse_body(stretch.body_of, std::move(tokens));
  if (session_.failed()) throw Declined{"the body has an error"};
  inspect_body(stretch.body_of);
  visibility_.check_code(stretch.body_of, window.buffer, stretch.order);
  mark_line_uses(window);

  const NodeId old = outliner_.body_of(stretch.body_of);
  const Node body = outliner_.replace_body(stretch.body_of, window.first_token);
  auto section = std::ranges::find_if(sections_, [&](const SectionPtr& each) {
    return each->file == Section::source_file && std::ranges::count(each->nodes, old, &Node::id) > 0;
  });
  if (section == sections_.end()) throw Declined{"the body belongs to a declaration that begins in a header"};
  change_section(*section, window,
                 [&](std::vector<Node>& all) { *std::ranges::find(all, old, &Node::id) = body; });
}

void Editor::settle() { adopt(whole_, std::move(revision_)); }

std::vector<LineShift> Editor::edit(std::string text) {
  session_.log().inputs[session_.setup().source] = hash_of(text);
  revision_ = revise(whole_, std::move(text), session_.context().getLangOpts());
  auto [stretches, shifts] = align(whole_, revision_);
  if (session_.log().rereads_source) throw Declined{"the file includes itself"};
  if (has_line_directive_) throw Declined{"the file has a #line directive"};
  if (stretches.size() > most_stretches) throw Declined{"many bodies have changed"};
  for (LineShift& shift : shifts) shift.file = shown_path(session_.setup().root, session_.setup().source);

  const std::set<std::string_view> fresh = fresh_words(stretches);
  // In the file's order, so that nothing sees an addition below it.
  for (const Stretch& stretch : stretches) stretch.body_of ? replace_body(stretch) : insert(stretch, fresh);
  return std::move(shifts);
}

}  // namespace ara::worker
