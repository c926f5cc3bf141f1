#include "compiler_server/worker/outline.hpp"

#include <clang/AST/DeclFriend.h>

namespace ara::worker {
using namespace clang;

namespace {

Hash name_hash(const NamedDecl* decl) { return hash_of(decl->getName()); }

bool is_specialization(const Decl* decl) {
  const auto* function = dyn_cast<FunctionDecl>(decl);
  return isa<ClassTemplateSpecializationDecl, VarTemplateSpecializationDecl>(decl) ||
         (function && function->getTemplateSpecializationKind() != TSK_Undeclared);
}

class Surveyor {
 public:
  Surveyor(Session& session, Fingerprints& prints, std::size_t first_token)
      : log_(session.log()), tokens_(log_.tokens), prints_(prints), next_(first_token) {
    indexes_.reserve(tokens_.size() - first_token);
    for (std::size_t i = first_token; i < tokens_.size(); ++i) indexes_[tokens_[i].location] = i;
  }

  void add(Decl* decl) {
    std::optional<std::size_t> name = index_of(decl->getLocation());
    if (!name || decl->isImplicit()) return;
    std::vector<SurveyedBody> bodies;
    find_bodies(decl, bodies);

    std::size_t last = std::max(*name, index_of(decl->getEndLoc()).value_or(0));
    if (!bodies.empty()) last = std::max(last, bodies.back().tokens.last);
    if (items_.empty() || last >= next_) {
      const FunctionDecl* function = decl->getAsFunction();
      if (!function || tokens_[last].kind != tok::r_brace) last = find(last, tok::semi);
      begin_item(decl, last);
    }
    SurveyedItem& item = items_.back();
    item.declarations.push_back(decl);
    item.bodies.insert(item.bodies.end(), bodies.begin(), bodies.end());
    const auto* pattern = dyn_cast<TemplateDecl>(decl);
    if (const auto* named = dyn_cast<NamedDecl>(decl);
        named && named->getIdentifier() &&
        (isa<TypeDecl>(decl) || (pattern && !isa<FunctionTemplateDecl>(decl)))) {
      type_names_.insert(name_hash(named));
    }
  }

  Survey finish() {
    if (next_ < tokens_.size()) items_.push_back({.tokens = {next_, tokens_.size() - 1}});
    for (SurveyedItem& item : items_) {
      read_tokens(item);
      for (const Decl* decl : item.declarations) name(item, decl);
    }
    return std::move(items_);
  }

 private:
  std::optional<std::size_t> index_of(SourceLocation location) const {
    auto found = location.isValid() ? indexes_.find(location) : indexes_.end();
    return found == indexes_.end() ? std::nullopt : std::optional(found->second);
  }

  /// The next token of a kind that is not inside brackets opened on the way; failing that, the last.
  std::size_t find(std::size_t from, tok::TokenKind kind) const {
    int depth = 0;
    for (std::size_t i = from; i < tokens_.size(); ++i) {
      tok::TokenKind here = tokens_[i].kind;
      if (depth == 0 && here == kind) return i;
      if (here == tok::l_paren || here == tok::l_brace || here == tok::l_square) ++depth;
      if (depth > 0 && (here == tok::r_paren || here == tok::r_brace || here == tok::r_square)) --depth;
    }
    return tokens_.size() - 1;
  }

  void begin_item(const Decl* decl, std::size_t last) {
    SurveyedItem item{.tokens = {next_, last}, .context = decl->getLexicalDeclContext()};
    for (std::size_t i = next_, begin = index_of(decl->getBeginLoc()).value_or(0); i < begin; ++i) {
      if (tokens_[i].kind == tok::l_brace) item.opening_brace = i;
      if (tokens_[i].kind == tok::r_brace) item.opening_brace.reset();
    }
    items_.push_back(std::move(item));
    next_ = last + 1;
  }

  // Goes by tokens, because a body that was skipped has left nothing in the AST.
  void find_bodies(Decl* decl, std::vector<SurveyedBody>& bodies) {
    if (auto* befriended = dyn_cast<FriendDecl>(decl); befriended && befriended->getFriendDecl()) {
      decl = befriended->getFriendDecl();
    }
    if (auto* record = dyn_cast<CXXRecordDecl>(decl);
        record && !record->isImplicit() && !record->isTemplated()) {
      for (Decl* member : record->decls()) find_bodies(member, bodies);
    }
    auto* function = dyn_cast<FunctionDecl>(decl);
    if (!function || !(function->doesThisDeclarationHaveABody() || function->hasSkippedBody()) ||
        !stands_alone(function)) {
      return;
    }
    std::optional<std::size_t> name = index_of(function->getLocation());
    if (!name) return;
    SourceLocation type_end = function->getTypeSourceInfo()->getTypeLoc().getEndLoc();
    std::size_t first = find(std::max(*name, index_of(type_end).value_or(0)), tok::l_brace);
    std::size_t last = find(first + 1, tok::r_brace);
    if (tokens_[first - 1].kind == tok::kw_try) {
      --first;
      while (last + 1 < tokens_.size() && tokens_[last + 1].kind == tok::kw_catch) {
        last = find(find(last + 1, tok::l_brace) + 1, tok::r_brace);
      }
    }
    Hasher hasher;
    for (std::size_t i = first; i <= last; ++i) hasher.add(tokens_[i].spelling);
    bodies.push_back({function, prints_.id(function), {first, last}, hasher.value()});
  }

  void read_tokens(SurveyedItem& item) const {
    Hasher hasher;
    for (const DeclContext* context = item.context; context; context = context->getLexicalParent()) {
      if (const auto* space = dyn_cast<NamespaceDecl>(context))
        hasher.add(space->getName()).add(space->isInline());
      hasher.add(context->isExternCContext());
    }
    auto body = item.bodies.begin();
    for (std::size_t i = item.tokens.first; i <= item.tokens.last; ++i) {
      if (body != item.bodies.end() && i == body->tokens.first) {
        hasher.add(tok::l_brace);
        i = (body++)->tokens.last;
        continue;
      }
      hasher.add(tokens_[i].spelling);
      if (tokens_[i].kind == tok::identifier) item.mentions.push_back(tokens_[i].spelling);
      if (tokens_[i].kind == tok::unknown) item.outline.unnamed_effect = true;  // A pragma.
    }
    item.outline.tokens = hasher.value();
  }

  void name(SurveyedItem& item, const Decl* decl) const {
    std::vector<Hash>& names = item.outline.names;
    if (isa<StaticAssertDecl, EmptyDecl>(decl)) return;
    const auto* named = dyn_cast<NamedDecl>(decl);
    const IdentifierInfo* identifier = named ? named->getIdentifier() : nullptr;
    if (identifier) names.push_back(name_hash(named));
    if (const auto* enumeration = dyn_cast<EnumDecl>(decl)) {
      for (const EnumConstantDecl* enumerator : enumeration->enumerators())
        names.push_back(name_hash(enumerator));
      return;
    }
    if (isa<UsingDirectiveDecl, UsingEnumDecl, DecompositionDecl>(decl) || !named ||
        (isa<RecordDecl>(decl) && cast<RecordDecl>(decl)->isAnonymousStructOrUnion())) {
      item.outline.unnamed_effect = true;
      return;
    }
    if (isa<RecordDecl>(decl) && !identifier) return;  // Reached through the variable or typedef beside it.

    // Operators, specializations and the functions that libraries look up by argument are reached through
    // the types in their declarations. So are members that are defined outside their class.
    const FunctionDecl* function = decl->getAsFunction();
    bool member = decl->getDeclContext()->isRecord();
    if (member && function && stands_alone(function)) return;
    bool looked_up = function && identifier &&
                     (identifier->isFromAST() || log_.library_names.contains(name_hash(named)) ||
                      identifier->isStr("begin") || identifier->isStr("end") || identifier->isStr("get"));
    bool unnamed = !identifier || is_specialization(decl);
    if (!unnamed && !looked_up && !member) return;
    std::size_t before = names.size();
    std::ranges::copy_if(item.mentions, std::back_inserter(names),
                         [&](Hash word) { return type_names_.contains(word); });
    if (unnamed && names.size() == before) item.outline.unnamed_effect = true;
  }

  SourceLog& log_;
  const std::vector<LoggedToken>& tokens_;
  Fingerprints& prints_;
  std::size_t next_;
  llvm::DenseMap<SourceLocation, std::size_t> indexes_;
  std::unordered_set<Hash> type_names_;
  Survey items_;
};

/// Pairs the items that stand in both outlines in the same order, and returns which of each are left over.
std::pair<std::vector<bool>, std::vector<bool>> find_changed(const std::vector<OutlineItem>& before,
                                                             const Survey& after) {
  std::unordered_map<Hash, std::set<std::size_t>> places;
  for (std::size_t i = 0; i < before.size(); ++i) places[before[i].tokens].insert(i);
  std::vector<bool> removed(before.size(), true);
  std::vector<bool> added(after.size(), true);
  std::size_t next = 0;
  for (std::size_t i = 0; i < after.size(); ++i) {
    const std::set<std::size_t>& candidates = places[after[i].outline.tokens];
    auto match = candidates.lower_bound(next);
    if (match == candidates.end()) continue;
    removed[*match] = added[i] = false;
    next = *match + 1;
  }
  return {removed, added};
}

}  // namespace

Survey survey(Session& session, Fingerprints& prints, llvm::ArrayRef<Decl*> written,
              std::size_t first_token) {
  Surveyor surveyor(session, prints, first_token);
  for (Decl* decl : written) for_each_flattened(decl, [&](Decl* inner) { surveyor.add(inner); });
  return surveyor.finish();
}

Outline outline_of(Session& session, const Survey& items) {
  Hasher environment = session.log().library_tokens;
  for (const std::string& word : session.setup().arguments) environment.add(word);
  for (const auto& [path, stamp] : session.log().outside_inputs) environment.add(path).add(stamp);
  Outline outline{.environment = environment.value(), .includes = session.log().direct_includes.size()};
  for (const SurveyedItem& item : items) {
    outline.items.push_back(item.outline);
    for (const SurveyedBody& body : item.bodies) outline.bodies[body.id] = body.hash;
  }
  return outline;
}

std::unordered_set<DeclarationId> unaffected_bodies(Session& session, const Survey& items,
                                                    const Unit& previous) {
  if (outline_of(session, {}).environment != previous.outline.environment || session.reads_positions())
    return {};
  auto [removed, affected] = find_changed(previous.outline.items, items);

  std::unordered_set<Hash> names;
  bool everything = false;
  auto spread = [&](const OutlineItem& item) {
    names.insert(item.names.begin(), item.names.end());
    everything |= item.unnamed_effect;
  };
  for (std::size_t i = 0; i < removed.size(); ++i) {
    if (removed[i]) spread(previous.outline.items[i]);
  }
  for (std::size_t known = SIZE_MAX; known != names.size();) {
    known = names.size();
    for (std::size_t i = 0; i < items.size(); ++i) {
      affected[i] = affected[i] ||
                    std::ranges::any_of(items[i].mentions, [&](Hash word) { return names.contains(word); });
      if (affected[i]) spread(items[i].outline);
    }
  }
  if (everything) return {};

  std::unordered_set<DeclarationId> compiled;
  for (const auto& [id, symbol] : previous.symbols) compiled.insert(symbol.declaration);
  const std::vector<LoggedToken>& tokens = session.log().tokens;
  std::unordered_set<DeclarationId> unaffected;
  for (std::size_t i = 0; i < items.size(); ++i) {
    if (affected[i]) continue;
    for (const SurveyedBody& body : items[i].bodies) {
      auto before = previous.outline.bodies.find(body.id);
      const auto* method = dyn_cast<CXXMethodDecl>(body.function);
      // A virtual function's body decides where its class's vtable and thunks are generated.
      if (before == previous.outline.bodies.end() || before->second != body.hash ||
          !compiled.contains(body.id) || (method && method->isVirtual())) {
        continue;
      }
      if (std::none_of(&tokens[body.tokens.first], &tokens[body.tokens.last],
                       [&](const LoggedToken& token) { return names.contains(token.spelling); })) {
        unaffected.insert(body.id);
      }
    }
  }
  return unaffected;
}

}  // namespace ara::worker
