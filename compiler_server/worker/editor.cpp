#include "compiler_server/worker/editor.hpp"

#include <clang/AST/DeclFriend.h>
#include <clang/AST/StmtCXX.h>

#include "compiler_server/worker/closures.hpp"
#include "compiler_server/worker/declarations.hpp"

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

Editor::Editor(Session& session, Fingerprints& prints, const Survey& items)
    : session_(session),
      prints_(prints),
      compiler_(session, prints),
      visibility_(session),
      whole_(lex(session.sources().getBufferData(session.sources().getMainFileID()).str(),
                 session.context().getLangOpts())),
      reads_positions_(session.reads_positions()) {
  Window whole{whole_, session.sources().getMainFileID()};
  whole_.pieces.front().gap = whole_.pieces.back().gap = session.context().getTranslationUnitDecl();
  mark(items, whole, std::nullopt);
  mark_line_uses(whole);
  for (std::size_t i = 0; i < whole_.pieces.size(); ++i) {
    Piece& piece = whole_.pieces[i];
    piece.order = Visibility::gap_order(piece.offset);
    if (piece.gap && piece.kind == Piece::directive) whole_.pieces[i + 1].gap = piece.gap;
    reads_positions_ |= piece.kind == Piece::directive && whole_.spelling(piece).starts_with("#line");
  }
}

std::optional<std::size_t> Editor::piece_at(SourceLocation location, const Window& window) const {
  if (!location.isFileID()) return std::nullopt;
  auto [file, offset] = session_.sources().getDecomposedLoc(location);
  return file == window.buffer ? window.source.piece_at(offset + window.shift) : std::nullopt;
}

void Editor::mark(const Survey& items, const Window& window, std::optional<Order> order) {
  const std::vector<LoggedToken>& tokens = session_.log().tokens;
  for (const SurveyedItem& item : items) {
    for (std::optional<std::size_t> token : {item.opening_brace, std::optional(item.tokens.last)}) {
      std::optional<std::size_t> before =
          token && item.context ? piece_at(tokens[*token].location, window) : std::nullopt;
      if (!before || window.source.pieces[*before + 1].gap) continue;
      window.source.pieces[*before + 1].gap = item.context;
      window.source.pieces[*before + 1].order = order.value_or(0);
    }
    for (const SurveyedBody& body : item.bodies) {
      SourceLocation end = tokens[body.tokens.last].location;
      std::optional<std::size_t> first = piece_at(tokens[body.tokens.first].location, window);
      std::optional<std::size_t> last = piece_at(end, window);
      if (!first || !last || window.source.pieces[*first].kind != Piece::opening ||
          window.source.closing_brace(*first) != last)
        continue;
      window.source.pieces[*first].body_of = body.function;
      window.source.pieces[*first].body_order =
          order.value_or(visibility_.order_of(end_of_sight(body.function, end)));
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
  std::size_t line_start = revision_.source.text.rfind('\n', first.offset) + 1;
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
  if (log.uses_counter) throw Declined{"the file uses __COUNTER__"};
  for (const IdentifierInfo* macro : llvm::ArrayRef(log.expanded_macros).drop_front(window.first_macro)) {
    visibility_.check_name(macro, stretch.order);
  }
  for (const LoggedToken& token : llvm::ArrayRef(log.tokens).drop_front(window.first_token)) {
    if (token.name) visibility_.check_name(token.name, stretch.order);
    if (token.kind == tok::unknown || token.kind == tok::kw___builtin_LINE ||
        token.kind == tok::kw___builtin_COLUMN) {
      throw Declined{"the new text has a pragma or reads its own position"};
    }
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

void Editor::insert(const Stretch& stretch, const std::set<std::string_view>& fresh,
                    std::vector<Decl*>& added, UnitChange& change) {
  Window window = open(stretch);
  std::vector<Decl*> parsed = session_.parse_in(stretch.context, window.buffer);
  if (session_.failed()) throw Declined{"the new text has an error"};
  check_names(stretch, window);
  for (Decl* decl : parsed) {
    inspect_addition(decl, fresh, /*member=*/false);
    visibility_.check_code(decl, window.buffer, stretch.order);
  }
  visibility_.note_declarations(parsed);
  added.insert(added.end(), parsed.begin(), parsed.end());

  Survey items = survey(session_, prints_, parsed, window.first_token);
  revision_.source.pieces[stretch.first].gap = stretch.context;
  revision_.source.pieces[stretch.first].order = stretch.order;
  mark(items, window, stretch.order);
  mark_line_uses(window);
  // With no hash, the next parse takes them for changed: it cannot know their place among the others.
  for (SurveyedItem& item : items) change.added_items.push_back({.names = std::move(item.outline.names)});
}

void Editor::replace_body(const Stretch& stretch) {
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
}

void Editor::prepare(const Unit& unit) {
  prints_.forget_local_numbers();
  compiler_.prepare(unit);
}

void Editor::settle() { adopt(whole_, std::move(revision_)); }

UnitChange Editor::edit(std::string text, const Unit& unit) {
  UnitChange change{.inputs = unit.inputs};
  change.inputs[session_.setup().source] = hash_of(text);
  revision_ = revise(whole_, std::move(text), session_.context().getLangOpts());
  auto [stretches, shifts] = align(whole_, revision_);
  if (reads_positions_) throw Declined{"the file uses std::source_location"};
  if (stretches.size() > most_stretches) throw Declined{"many bodies have changed"};
  change.exact_lines = unit.exact_lines && shifts.empty();
  change.line_shifts = std::move(shifts);
  for (LineShift& shift : change.line_shifts)
    shift.file = shown_path(session_.setup().root, session_.setup().source);

  std::set<std::string_view> fresh = fresh_words(stretches);
  // In the file's order, so that nothing sees an addition below it.
  std::size_t first_finished = session_.finished.size();
  std::size_t first_type = session_.types.size();
  std::vector<Decl*> added;
  std::vector<FunctionDecl*> edited;
  for (const Stretch& stretch : stretches) {
    if (!stretch.body_of) {
      insert(stretch, fresh, added, change);
      continue;
    }
    DeclarationId id = prints_.id(stretch.body_of);
    if (auto known = unit.declarations.find(id);
        known != unit.declarations.end() && known->second.coroutine) {
      throw Declined{"a body was a coroutine"};
    }
    replace_body(stretch);
    edited.push_back(stretch.body_of);
    change.edited_bodies.push_back(id);
  }
  if (stretches.empty()) return change;
  session_.instantiate_pending();
  if (session_.failed()) throw Declined{"an instantiation has an error"};

  std::vector<TagDecl*> types(session_.types.begin() + std::ptrdiff_t(first_type), session_.types.end());
  if (std::ranges::any_of(types, [](const TagDecl* type) { return type->hasAttr<AnnotateAttr>(); })) {
    throw Declined{"a new type is reflected"};
  }
  number_closures(session_, prints_, types);
  change.declarations = list_declarations(session_, prints_, added, types,
                                          llvm::ArrayRef(session_.finished).drop_front(first_finished));
  compiler_.compile(edited, first_finished, unit, change);
  return change;
}

}  // namespace ara::worker
