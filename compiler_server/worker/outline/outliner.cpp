#include "compiler_server/worker/outline/outliner.hpp"

#include <clang/AST/DeclFriend.h>

#include "compiler_server/worker/outline/constant_reads.hpp"
#include "compiler_server/worker/outline/lookup_keys.hpp"

namespace ara::worker {
using namespace clang;

namespace {

// The source file's sections are also split before about one in this many declarations, chosen by content
// hash, so that an edit changes only a small section.
constexpr NodeId declarations_per_section = 16;

template <class Keys>
std::vector<Key> sorted(const Keys& keys) {
  std::vector<Key> list(keys.begin(), keys.end());
  std::ranges::sort(list);
  list.erase(std::ranges::unique(list).begin(), list.end());
  return list;
}

Hash scope_hash(const DeclContext* context) {
  Hasher hasher;
  for (; context; context = context->getLexicalParent()) {
    if (const auto* space = dyn_cast<NamespaceDecl>(context))
      hasher.add(space->getName()).add(space->isInline());
    hasher.add(context->isExternCContext());
  }
  return hasher.value();
}

Decl* without_template(Decl* decl) {
  if (auto* befriended = dyn_cast<FriendDecl>(decl); befriended && befriended->getFriendDecl())
    decl = befriended->getFriendDecl();
  auto* pattern = dyn_cast<TemplateDecl>(decl);
  return pattern && pattern->getTemplatedDecl() ? pattern->getTemplatedDecl() : decl;
}

/// False for an implicit declaration, an instantiation, or a `struct Name` inside another declaration.
bool is_written(const Decl* decl) {
  if (const auto* tag = dyn_cast<TagDecl>(decl); tag && !tag->isThisDeclarationADefinition() &&
                                                 !tag->isFreeStanding() &&
                                                 !isa<ClassTemplateSpecializationDecl>(tag))
    return false;
  const auto* instance = dyn_cast<ClassTemplateSpecializationDecl>(decl);
  const auto* variable = dyn_cast<VarDecl>(decl);
  const auto* record = dyn_cast<CXXRecordDecl>(decl);
  return !decl->isImplicit() && !(record && record->isLambda()) && !isa<BindingDecl>(decl) &&
         !(instance && !instance->isExplicitInstantiationOrSpecialization()) &&
         !(variable && !variable->isTemplated() &&
           isTemplateInstantiation(variable->getTemplateSpecializationKind()));
}

}  // namespace

SectionPtr seal(Section section) {
  section.id = 0;
  section.id = content_hash(section);
  return std::make_shared<const Section>(std::move(section));
}

/// A node under construction. Its tokens are those in its span that are not in a child's.
struct Outliner::Part {
  Node node;
  TokenSpan tokens;
  llvm::SmallVector<Decl*, 1> declarations;
  std::vector<Part> children;
  Hash extra = 0;  // Hashed into the id with the tokens: a member's access and class, or a body's index.
};

void Outliner::index_new_tokens() {
  std::map<std::size_t, std::size_t> skipped;
  for (const auto& [function, span] : tu_.skipped_bodies) {
    if (span.first >= owners_.size()) skipped[span.first] = span.last;
  }
  auto next = skipped.begin();
  for (std::size_t i = owners_.size(); i < log_.tokens.size(); ++i) {
    indexes_[log_.tokens[i].location] = i;
    if (next != skipped.end() && next->first == i) i = (next++)->second - 1;
  }
  owners_.resize(log_.tokens.size());
}

std::optional<std::size_t> Outliner::index_of(SourceLocation location) const {
  auto found = location.isValid() ? indexes_.find(location) : indexes_.end();
  return found == indexes_.end() ? std::nullopt : std::optional<std::size_t>(found->second);
}

/// The index of the next token of `kind`, skipping nested brackets. The last token if there is none.
std::size_t Outliner::find(std::size_t from, tok::TokenKind kind) const {
  int depth = 0;
  for (std::size_t i = from; i < log_.tokens.size(); ++i) {
    tok::TokenKind here = log_.tokens[i].kind;
    if (depth == 0 && here == kind) return i;
    if (here == tok::l_paren || here == tok::l_brace || here == tok::l_square) ++depth;
    if (depth > 0 && (here == tok::r_paren || here == tok::r_brace || here == tok::r_square)) --depth;
  }
  return log_.tokens.size() - 1;
}

std::size_t Outliner::section_of(std::size_t token) const {
  return std::ranges::upper_bound(log_.sections, token, {}, &LoggedSection::first_token) -
         log_.sections.begin() - 1;
}

void Outliner::extend() {
  index_new_tokens();
  add_all(llvm::ArrayRef(tu_.written).drop_front(std::exchange(next_written_, tu_.written.size())));
  add_stray_tokens(log_.tokens.size());
}

void Outliner::add_all(ArrayRef<Decl*> decls) {
  for (std::size_t i = 0; i < decls.size();) {
    Decl* decl = decls[i++];
    if (isa<NamespaceDecl, LinkageSpecDecl>(decl)) {
      add_scope(decl);
      continue;
    }
    std::optional<std::size_t> name = is_written(decl) ? index_of(decl->getLocation()) : std::nullopt;
    if (!name || *name < next_token_) continue;
    const std::size_t begin = std::clamp(index_of(decl->getBeginLoc()).value_or(*name), next_token_, *name);
    const std::size_t last = end_of(decl, *name);

    // As in `struct Ship {...} first, second;`
    llvm::SmallVector<Decl*> group{decl};
    for (; i < decls.size() && !isa<NamespaceDecl, LinkageSpecDecl>(decls[i]); ++i) {
      std::optional<std::size_t> next =
          is_written(decls[i]) ? index_of(decls[i]->getLocation()) : std::nullopt;
      if (!next) continue;
      if (*next > last) break;
      group.push_back(decls[i]);
    }
    // Attributes and the like come before Clang's begin location, so extend the span backwards.
    std::size_t first = begin;
    while (first > next_token_ && section_of(first - 1) == section_of(begin) &&
           !llvm::is_contained({tok::semi, tok::unknown}, log_.tokens[first - 1].kind))
      --first;
    add_stray_tokens(first);
    add_item(group, {first, last});
  }
}

std::size_t Outliner::end_of(const Decl* decl, std::size_t name) const {
  const FunctionDecl* function = decl->getAsFunction();
  if (auto skipped = tu_.skipped_bodies.find(function); function && skipped != tu_.skipped_bodies.end())
    return skipped->second.last;
  const std::size_t last = std::max(name, index_of(decl->getEndLoc()).value_or(0));
  const bool ends_in_body = function && function->doesThisDeclarationHaveABody() && !function->isDefaulted();
  return ends_in_body ? last : find(last, tok::semi);
}

void Outliner::add_scope(Decl* scope) {
  const auto* space = dyn_cast<NamespaceDecl>(scope);
  const auto* linkage = dyn_cast<LinkageSpecDecl>(scope);
  const bool has_braces = space || linkage->hasBraces();
  const std::optional<std::size_t> name = has_braces ? index_of(scope->getLocation()) : std::nullopt;
  auto* inside = cast<DeclContext>(scope);
  // `namespace a::b` is two declarations with one brace.
  if (name && *name >= next_token_) {
    const std::size_t first = std::clamp(index_of(scope->getBeginLoc()).value_or(*name), next_token_, *name);
    add_stray_tokens(first);
    Part part{.tokens = {first, find(*name, tok::l_brace)}};
    for (std::size_t i = first; i < part.tokens.last; ++i) {
      const LoggedToken& token = log_.tokens[i];
      declared_names_.insert(i);
      if (token.kind == tok::identifier && !token.name->isStr("std"))
        part.node.provides.push_back(name_key(token.spelling));
      part.node.affects_all |= token.kind == tok::l_paren || token.kind == tok::l_square;  // An attribute.
    }
    part.node.name = space ? "namespace " + space->getNameAsString() : "an extern block";
    finish(part, 0, scope_hash(scope->getLexicalDeclContext()), section_of(first));
    items.push_back({part.tokens.last, inside});
    next_token_ = part.tokens.last + 1;
  } else if (name && !items.empty()) {
    items.back().context = inside;
  }
  add_all(llvm::to_vector(inside->decls()));
  std::optional<std::size_t> last = name ? index_of(scope->getEndLoc()) : std::nullopt;
  if (last && *last >= next_token_) {
    add_stray_tokens(*last);
    items.push_back({*last});
    next_token_ = *last + 1;
  }
  if (last && items.back().last_token == *last) items.back().context = scope->getLexicalDeclContext();
}

/// Makes nodes of the tokens before `end` that produced no declaration, such as a function's explicit
/// instantiation.
void Outliner::add_stray_tokens(std::size_t end) {
  while (next_token_ < end) {
    if (llvm::is_contained({tok::semi, tok::unknown}, log_.tokens[next_token_].kind)) {
      ++next_token_;
      continue;
    }
    const std::size_t section = section_of(next_token_);
    Part part{.node = {.name = "a declaration with no name", .affects_all = true},
              .tokens = {next_token_, next_token_}};
    while (part.tokens.last + 1 < end && section_of(part.tokens.last + 1) == section) ++part.tokens.last;
    finish(part, 0, 0, section);
    next_token_ = part.tokens.last + 1;
  }
}

void Outliner::add_item(ArrayRef<Decl*> decls, TokenSpan tokens) {
  Part part{.tokens = tokens};
  items.push_back({tokens.last, decls.front()->getLexicalDeclContext()});
  // `extern "C" int f();` has no braces, so whatever follows is in the enclosing scope.
  if (const auto* linkage = dyn_cast<LinkageSpecDecl>(items.back().context); linkage && !linkage->hasBraces())
    items.back().context = linkage->getLexicalDeclContext();
  for (Decl* decl : decls) {
    describe_lookup(log_, decl, part.node);
    log_.hoisting.note_declaration(decl, tokens.first);
    part.declarations.push_back(decl);
    Decl* inner = without_template(decl);
    if (auto* function = dyn_cast<FunctionDecl>(inner)) add_body(function, part);
    if (auto* record = dyn_cast<CXXRecordDecl>(inner);
        record && record->isThisDeclarationADefinition() &&
        !isTemplateInstantiation(record->getTemplateSpecializationKind()))
      add_members(
          record, part,
          record->getIdentifier() && !record->isTemplated() && !isa<ClassTemplateSpecializationDecl>(record));
  }
  Hasher docs;
  auto doc = std::ranges::partition_point(log_.docs,
                                          [&](const DocComment& each) { return each.token < tokens.first; });
  for (; doc != log_.docs.end() && doc->token <= tokens.last; ++doc) docs.add(doc->text);
  part.node.docs = docs.value();

  const std::size_t section = section_of(tokens.first);
  if (const std::size_t last_section = section_of(tokens.last); last_section != section) {
    for (std::size_t i = section; i <= last_section; ++i) entangled_.insert(i);
  }
  finish(part, 0, scope_hash(decls.front()->getLexicalDeclContext()), section);
  next_token_ = tokens.last + 1;
}

void Outliner::add_members(CXXRecordDecl* record, Part& owner, bool split) {
  llvm::SmallVector<Decl*> members;
  std::ranges::copy_if(record->decls(), std::back_inserter(members), is_written);
  for (std::size_t i = 0; i < members.size(); ++i) {
    Decl* inner = without_template(members[i]);
    std::optional<std::size_t> name = index_of(inner->getLocation());
    if (name && isa<FieldDecl>(inner)) declared_names_.insert(*name);
    if (auto* nested = dyn_cast<CXXRecordDecl>(inner); nested && nested->isThisDeclarationADefinition())
      add_members(nested, owner, split && !nested->isTemplated());
    if (!isa<FunctionDecl, VarDecl>(inner)) continue;

    std::optional<TokenSpan> span =
        split && is_separate_member(members[i]) ? member_span(members[i]) : std::nullopt;
    for (std::size_t neighbour : {i - 1, i + 1}) {  // As in `int count, size();`
      std::optional<std::size_t> at =
          span && neighbour < members.size() ? index_of(members[neighbour]->getLocation()) : std::nullopt;
      if (at && *at >= span->first && *at <= span->last) span.reset();
    }
    Part* home = &owner;
    if (span) {
      home = &owner.children.emplace_back(
          Part{.tokens = *span, .extra = Hasher().add(inner->getAccess()).add(record->getName()).value()});
      describe_lookup(log_, members[i], home->node);
      home->declarations.push_back(members[i]);
    }
    if (auto* function = dyn_cast<FunctionDecl>(inner)) add_body(function, *home);
  }
}

std::optional<TokenSpan> Outliner::member_span(const Decl* member) const {
  std::optional<std::size_t> first = index_of(member->getBeginLoc());
  std::optional<std::size_t> name = index_of(member->getLocation());
  if (!first || !name) return std::nullopt;
  while (!llvm::is_contained({tok::semi, tok::l_brace, tok::r_brace, tok::colon, tok::unknown},
                             log_.tokens[*first - 1].kind))
    --*first;
  return TokenSpan{*first, end_of(member, *name)};
}

void Outliner::add_body(FunctionDecl* function, Part& owner) {
  for (const ParmVarDecl* parameter : function->parameters()) {
    if (auto name = parameter->getIdentifier() ? index_of(parameter->getLocation()) : std::nullopt)
      declared_names_.insert(*name);
  }
  if (auto name = index_of(function->getLocation());
      name && isa<CXXMethodDecl>(function) && function->getIdentifier())
    declared_names_.insert(*name);
  std::optional<TokenSpan> span = body_span(function);
  if (!span) return;
  items.back().bodies.emplace_back(function, *span);
  const Hash turn =
      std::ranges::count(owner.children, NodeKind::body, [](const Part& each) { return each.node.kind; });
  Part& body = owner.children.emplace_back(Part{.tokens = *span, .declarations = {function}, .extra = turn});
  body.node = {.kind = NodeKind::body, .is_template = function->isTemplated()};
}

std::optional<TokenSpan> Outliner::body_span(const FunctionDecl* function) const {
  if (auto skipped = tu_.skipped_bodies.find(function); skipped != tu_.skipped_bodies.end())
    return skipped->second;
  if (!function->doesThisDeclarationHaveABody() || !has_separate_body(function)) return std::nullopt;
  const Stmt* body = function->getBody();
  std::optional<std::size_t> name = index_of(function->getLocation());
  std::optional<std::size_t> first = index_of(body->getBeginLoc());
  std::optional<std::size_t> last = index_of(body->getEndLoc());
  if (!name || !first || !last) return std::nullopt;
  const auto* constructor = dyn_cast<CXXConstructorDecl>(function);
  if (constructor && std::ranges::any_of(constructor->inits(), &CXXCtorInitializer::isWritten))
    first = std::min(*first, find(*name, tok::colon));
  return TokenSpan{*first, *last};
}

NodeId Outliner::unique_id(Hash content, std::size_t section) {
  Hasher hasher;
  hasher.add(content).add(log_.sections[section].file);
  return hasher.add(occurrences_[hasher.value()]++).value();
}

void Outliner::finish(Part& part, NodeId parent, Hash scope, std::size_t section) {
  const std::vector<LoggedToken>& tokens = log_.tokens;
  std::ranges::sort(part.children, {}, [](const Part& child) { return child.tokens.first; });
  auto for_each_own_token = [&](auto visit) {
    auto child = part.children.begin();
    for (std::size_t i = part.tokens.first; i <= part.tokens.last; ++i) {
      if (child == part.children.end() || i != child->tokens.first) {
        visit(i);
      } else {
        i = (child++)->tokens.last;
      }
    }
  };

  Node& node = part.node;
  Hasher hasher;
  if (part.declarations.size() == 1 && is_numeric_constant(part.declarations.front())) {
    const auto* constant = cast<VarDecl>(part.declarations.front());
    node.constant = Hasher()
                        .add(parent)
                        .add(scope)
                        .add(part.extra)
                        .add(constant->getName())
                        .add(constant->isInline())
                        .add(constant->isExternallyVisible())
                        .add(constant->getType()->castAs<BuiltinType>()->getKind())
                        .value();
  }
  hasher.add(parent).add(scope).add(part.extra).add(node.constant);
  const bool looks_up = part.declarations.empty() || !names_only_a_namespace(part.declarations.front());
  for_each_own_token([&](std::size_t i) {
    hasher.add(tokens[i].spelling);
    if (!looks_up || !tokens[i].name) return;
    if (tokens[i].kind != tok::identifier) {
      if (tok::isLiteral(tokens[i].kind)) node.uses.push_back(name_key(hash_of(tokens[i].name->getName())));
      return;
    }
    if (node.kind != NodeKind::body && declared_names_.contains(i)) return;
    const bool member = i > 0 && (tokens[i - 1].kind == tok::period || tokens[i - 1].kind == tok::arrow) &&
                        i + 1 < tokens.size() && tokens[i + 1].kind != tok::coloncolon;
    node.uses.push_back(member ? member_key(tokens[i].spelling) : name_key(tokens[i].spelling));
    if (node.is_template && tokens[i].location != part.declarations.front()->getLocation())
      template_lookups.insert(node.uses.back());
  });
  node.uses = sorted(node.uses);
  node.id = node.kind == NodeKind::body ? hasher.value() : unique_id(hasher.value(), section);
  node.parent = parent;
  for_each_own_token([&](std::size_t i) { owners_[i] = node.id; });

  const SourceManager& sources = tu_.sources();
  const SourceLocation begin = sources.getExpansionLoc(tokens[part.tokens.first].location);
  const SourceLocation end = sources.getExpansionRange(tokens[part.tokens.last].location).getEnd();
  auto [file, offset] = sources.getDecomposedLoc(begin);
  if (sources.getFileID(end) == file)
    node.text = hash_of(sources.getBufferData(file).slice(offset, sources.getFileOffset(end) + 1));
  const PresumedLoc place = sources.getPresumedLoc(begin);
  node.place = Hasher().add(place.getLine()).add(place.getColumn()).value();

  if (node.kind == NodeKind::body) {
    auto* function = cast<FunctionDecl>(part.declarations.front());
    if (!function->hasSkippedBody()) parsed_bodies.push_back({node.id, function, part.tokens});
    bodies_[function->getLocation()] = {node.id, part.extra, part.tokens};
    if (!node.is_template) node.skip_key = skip_key(function, log_, part.tokens);
  }
  if (parent == 0) starts_[node.id] = begin;
  if (!part.declarations.empty()) declarations_[node.id] = std::move(part.declarations);
  const NodeId id = node.id;
  unbuilt_[section].push_back({part.tokens.first, std::move(node)});
  for (Part& child : part.children) finish(child, id, 0, section);
}

std::vector<SectionPtr> Outliner::build_section(std::size_t index) {
  LoggedSection& logged = log_.sections[index];
  std::vector<LoggedNode> placed = std::move(logged.directives);
  for (LoggedNode& directive : placed) directive.node.id = unique_id(directive.node.id, index);
  std::ranges::move(unbuilt_[index], std::back_inserter(placed));
  unbuilt_.erase(index);
  std::multimap<std::size_t, Node*> in_order;
  for (LoggedNode& each : placed) in_order.emplace(each.token, &each.node);

  std::vector<SectionPtr> sections;
  Section section{.file = logged.file, .entangled = entangled_.contains(index)};
  if (logged.library_tokens.value() != 0 || !logged.library_provides.empty()) {
    Node& library = section.nodes.emplace_back(Node{.kind = NodeKind::library,
                                                    .name = "a library include",
                                                    .provides = sorted(logged.library_provides),
                                                    .uses = sorted(logged.library_uses)});
    template_lookups.insert_range(library.uses);
    for (Key key : library.provides) logged.library_tokens.add(key);
    library.id = library.text = unique_id(logged.library_tokens.value(), index);
  }
  for (const auto& [token, node] : in_order) {
    if (logged.file == Section::source_file && node->parent == 0 &&
        node->id % declarations_per_section == 0 && !section.nodes.empty()) {
      sections.push_back(seal(section));
      section.nodes.clear();
    }
    section.nodes.push_back(std::move(*node));
  }
  section.includes = logged.includes;
  section.macro_uses = sorted(logged.macro_uses);
  sections.push_back(seal(std::move(section)));
  return sections;
}

std::vector<SectionPtr> Outliner::sections(bool file_has_ended) {
  for (; next_section_ < log_.sections.size() - !file_has_ended; ++next_section_)
    llvm::append_range(built_, build_section(next_section_));
  return built_;
}

std::vector<Node> Outliner::add_insertion(ArrayRef<Decl*> parsed, std::size_t first_token) {
  index_new_tokens();
  next_token_ = first_token;
  add_all(parsed);
  add_stray_tokens(log_.tokens.size());
  std::vector<Node> nodes;
  for (auto& [section, placed] : std::exchange(unbuilt_, {})) {
    for (LoggedNode& each : placed) nodes.push_back(std::move(each.node));
  }
  return nodes;
}

Node Outliner::replace_body(FunctionDecl* function, std::size_t first_token) {
  index_new_tokens();
  const Body old = bodies_.lookup(function->getLocation());
  declarations_.erase(old.node);
  for (std::size_t i = old.tokens.first; i <= old.tokens.last; ++i) owners_[i] = 0;
  Part body{.node = {.kind = NodeKind::body},
            .tokens = {first_token, log_.tokens.size() - 1},
            .declarations = {function},
            .extra = old.turn};
  const std::size_t section = section_of(first_token);
  finish(body, node_at(function->getLocation()), 0, section);
  return std::move(std::exchange(unbuilt_, {}).at(section).front().node);
}

NodeId Outliner::node_at(SourceLocation location) const {
  std::optional<std::size_t> index = index_of(location);
  return index ? owners_[*index] : 0;
}

NodeId Outliner::body_of(const FunctionDecl* definition) const {
  return bodies_.lookup(definition->getLocation()).node;
}

ArrayRef<Decl*> Outliner::declarations_of(NodeId node) const {
  auto found = declarations_.find(node);
  return found == declarations_.end() ? ArrayRef<Decl*>() : ArrayRef<Decl*>(found->second);
}

std::vector<NodeId> Outliner::skipped_bodies() const {
  std::vector<NodeId> nodes;
  for (const auto& [function, span] : tu_.skipped_bodies) nodes.push_back(body_of(function));
  return nodes;
}

std::vector<NodeId> Outliner::all_nodes() const {
  std::vector<NodeId> nodes;
  for (const SectionPtr& section : built_) {
    for (const Node& node : section->nodes) nodes.push_back(node.id);
  }
  return nodes;
}

}  // namespace ara::worker
