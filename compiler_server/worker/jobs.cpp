#include "compiler_server/worker/jobs.hpp"

#include "compiler_server/worker/backend.hpp"
#include "compiler_server/worker/closures.hpp"
#include "compiler_server/worker/declarations.hpp"
#include "compiler_server/worker/editor.hpp"
#include "compiler_server/worker/lowering.hpp"
#include "compiler_server/worker/precompile.hpp"
#include "compiler_server/worker/reflection.hpp"

namespace ara::worker {
using clang::FunctionDecl;

namespace {

using FunctionIds = std::unordered_set<DeclarationId>;

/// A file that has been parsed and reflected. Never freed: the process ends sooner than Clang can clean up.
struct Parsed {
  Parsed(const CompileSetup& setup, Purpose purpose, const FunctionIds& skipped = {})
      : session(
            setup, purpose,
            skipped.empty() ? Session::SkipRule() : [&](Session& parsing, const FunctionDecl* function) {
              if (!parsing.log().in_project(function) || !stands_alone(function)) return false;
              if (!prints) prints.emplace(parsing);
              return skipped.contains(prints->id(function));
            }) {
    if (session.failed()) return;
    prints.emplace(session);
    std::size_t numbered = session.types.size();
    if (purpose == Purpose::play) number_closures(session, *prints, session.types);
    items = survey(session, *prints, session.written, 0);
    outline = outline_of(session, items);
    reflection = reflect(session, *prints);
    if (purpose == Purpose::play)
      number_closures(session, *prints, llvm::ArrayRef(session.types).drop_front(numbered));
  }

  /// Null after an error.
  llvm::Module* generate(Generator& generator) {
    generator.feed_from(0);
    for (const FunctionDecl* function : reflection.functions) generator.require(function);
    return generator.finish();
  }

  JobResult result() {
    JobResult result{.status = session.failed() ? JobStatus::failed : JobStatus::done,
                     .diagnostics = std::exchange(session.diagnostics, {})};
    if (session.has_log()) result.change.inputs = session.log().inputs;
    return result;
  }

  std::optional<Fingerprints> prints;  // Before the session, whose skip rule uses it.
  Session session;
  Survey items;
  Outline outline;
  Reflection reflection;
};

struct Skippable {
  FunctionIds bodies;
  std::map<std::string, Hash> inputs;
};

/// Parses the declarations alone, to see what has changed.
Skippable find_skippable(const ParseJob& job) {
  if (job.whole || job.previous.outline.items.empty()) return {};
  Session& session =
      *std::make_unique<Session>(job.setup, Purpose::play,
                                 [](Session& parsing, const FunctionDecl* function) {
                                   return parsing.log().in_project(function) && stands_alone(function);
                                 })
           .release();
  if (session.failed()) return {};
  Fingerprints prints(session);
  number_closures(session, prints, session.types);
  Survey items = survey(session, prints, session.written, 0);
  return {unaffected_bodies(session, items, job.previous), session.log().inputs};
}

void compare_declarations(Declarations now, const FunctionIds& skipped, const Unit& previous,
                          const std::unordered_set<DeclarationId>& still_used, UnitChange& change) {
  for (const auto& [id, before] : previous.declarations) {
    // What a skipped body declares or instantiates is not in this parse, and has not changed.
    bool in_skipped_body =
        skipped.contains(before.owner) || still_used.contains(id) ||
        (!skipped.empty() && before.implicit && before.owner == 0 && before.kind != DeclarationKind::closure);
    if (skipped.contains(id)) {
      now.erase(id);
    } else if (auto found = now.find(id); found == now.end()) {
      if (!in_skipped_body) change.removed_declarations.push_back(id);
    } else if (found->second == before) {
      now.erase(found);
    }
  }
  change.declarations = std::move(now);
}

/// Returns the lambdas that the code kept from `previous` is made of.
std::unordered_set<DeclarationId> compare_symbols(Symbols now, Parsed& parsed, const FunctionIds& skipped,
                                                  const Unit& previous, UnitChange& change) {
  // The game may hold a function's address after the code that took it has gone.
  std::unordered_set<SymbolId> held;
  for (const auto& [id, symbol] : previous.symbols) {
    held.insert(symbol.addresses.begin(), symbol.addresses.end());
    if (symbol.root && !symbol.strong) held.insert(id);
  }
  for (auto& [id, symbol] : now) {
    symbol.root |= symbol.kind == SymbolKind::function &&
                   parsed.outline.bodies.contains(symbol.declaration) && held.contains(id);
  }
  std::vector<SymbolId> roots;
  for (const FunctionDecl* function : parsed.reflection.functions) {
    roots.push_back(hash_of(parsed.prints->linker_name(function)));
    if (auto symbol = now.find(roots.back()); symbol != now.end()) symbol->second.root = true;
  }
  for (const auto& [id, symbol] : now) {
    if (symbol.root) roots.push_back(id);
  }
  for (const auto& [id, symbol] : previous.symbols) {
    if (skipped.contains(symbol.declaration) && (symbol.root || held.contains(id))) roots.push_back(id);
  }

  std::unordered_set<SymbolId> reached =
      reachable(roots, now, skipped.empty() ? Symbols() : previous.symbols);
  std::unordered_set<DeclarationId> still_used;
  for (const auto& [id, symbol] : previous.symbols) {
    if (!reached.contains(id)) {
      change.removed_symbols.push_back(id);
    } else if (!now.contains(id)) {
      still_used.insert(symbol.owners.begin(), symbol.owners.end());
    }
  }
  for (auto& [id, symbol] : now) {
    if (reached.contains(id)) add_if_changed(std::move(symbol), previous, change);
  }
  return still_used;
}

/// Throws Declined if this file cannot be compiled with bodies left out.
JobResult compile(Parsed& parsed, const FunctionIds& skipped, const Unit& previous) {
  Session& session = parsed.session;
  if (session.failed()) return parsed.result();
  Fingerprints& prints = *parsed.prints;
  Generator generator(session, Flavor::plain, [&](const FunctionDecl* function) {
    return previous.symbols.contains(hash_of(prints.linker_name(function)));
  });
  llvm::Module* module = parsed.generate(generator);
  JobResult result = parsed.result();
  if (!module) return result;

  NamedModule named(session, prints, generator, *module, previous);
  if (!skipped.empty() && named.numbers_unnamed_types()) throw Declined{"the file uses a type with no name"};
  UnitChange& change = result.change;
  auto still_used = compare_symbols(named.describe(), parsed, skipped, previous, change);
  compare_declarations(list_declarations(session, prints, session.written, session.types, session.finished),
                       skipped, previous, still_used, change);
  ObjectWriter writer(module->getTargetTriple(), /*optimized=*/false);
  change.object = named.emit(change.symbols, writer);
  change.outside_inputs = session.log().outside_inputs;
  change.schema = parsed.reflection.schema;
  change.reflected_at = parsed.reflection.reflected_at;
  change.outline = parsed.outline;
  change.exact_lines = skipped.empty();
  return result;
}

JobResult optimize(const OptimizeJob& job) {
  Parsed& parsed = *std::make_unique<Parsed>(job.setup, Purpose::play).release();
  if (parsed.session.failed()) return parsed.result();
  if (parsed.session.log().inputs != job.current.inputs) throw Declined{"the file has changed"};
  Generator generator(parsed.session, Flavor::optimized);
  llvm::Module* module = parsed.generate(generator);
  JobResult result = parsed.result();
  if (!module) return result;
  NamedModule named(parsed.session, *parsed.prints, generator, *module, job.current);
  // Such names depend on the order of generation, which differs here, so the plain code stays.
  if (named.numbers_unnamed_types()) named.forget_definitions();
  result.change.object = named.emit_optimized(result.optimized_functions);
  return result;
}

JobResult ship(const ShipJob& job) {
  Parsed& parsed = *std::make_unique<Parsed>(job.setup, Purpose::ship).release();
  Session& session = parsed.session;
  if (session.failed()) return parsed.result();
  Generator generator(session, Flavor::ship);
  llvm::Module* module = parsed.generate(generator);
  JobResult result = parsed.result();
  if (!module) return result;

  // The program's table refers to these by name, from another file.
  strip_markers(*module);
  for (const FunctionDecl* function : parsed.reflection.functions) {
    std::string name = parsed.prints->linker_name(function);
    llvm::StringRef mangled = name;
    bool internal = mangled.consume_back(parsed.prints->file_suffix());
    llvm::Function* code = module->getFunction(mangled);
    if (!code) continue;  // Named twice, and already renamed.
    if (internal) code->setName(name);
    if (code->isDiscardableIfUnused()) code->setLinkage(llvm::GlobalValue::WeakODRLinkage);
  }
  worker::optimize(*module);
  result.change.object = ObjectWriter(module->getTargetTriple(), /*optimized=*/true).write(*module);
  result.change.schema = parsed.reflection.schema;
  result.change.reflected_at = parsed.reflection.reflected_at;
  result.change.declarations = list_declarations(session, *parsed.prints, session.written, {}, {});
  return result;
}

}  // namespace

struct Worker::Resident {
  Parsed& parsed;
  Unit unit;
  std::optional<Editor> editor;
};

Worker::Worker() { initialize_backend(); }
Worker::~Worker() = default;

JobResult Worker::parse(ParseJob job) {
  auto attempt = [&](const Skippable& skippable) {
    Parsed& parsed = *std::make_unique<Parsed>(job.setup, Purpose::play, skippable.bodies).release();
    if (!skippable.bodies.empty() && parsed.session.log().inputs != skippable.inputs)
      throw Declined{"a file has changed"};
    JobResult result = compile(parsed, skippable.bodies, job.previous);
    if (result.status == JobStatus::done)
      resident_ = std::make_unique<Resident>(parsed, std::move(job.previous));
    return result;
  };
  Skippable skippable = find_skippable(job);
  try {
    if (!skippable.bodies.empty()) return attempt(skippable);
  } catch (const Declined&) {
    skippable = {};
  }
  return attempt(skippable);
}

JobResult Worker::run(Job job) {
  try {
    if (auto* edit = std::get_if<EditJob>(&job)) {
      if (!resident_ || !resident_->editor) throw Declined{"no file is parsed"};
      UnitChange change = resident_->editor->edit(std::move(edit->text), resident_->unit);
      return {.diagnostics = std::exchange(resident_->parsed.session.diagnostics, {}),
              .change = std::move(change)};
    }
    if (auto* parsing = std::get_if<ParseJob>(&job)) return parse(std::move(*parsing));
    if (auto* optimizing = std::get_if<OptimizeJob>(&job)) return optimize(*optimizing);
    if (auto* shipping = std::get_if<ShipJob>(&job)) return ship(*shipping);
    return precompile(std::get<PrecompileJob>(job));
  } catch (const Declined& declined) {
    return {.status = JobStatus::declined, .why_declined = declined.why};
  }
}

void Worker::prepare() { resident_->editor->prepare(resident_->unit); }

void Worker::settle(JobResult result) {
  result.change.object = nullptr;
  apply(resident_->unit, std::move(result.change));
  Parsed& parsed = resident_->parsed;
  if (resident_->editor) {
    resident_->editor->settle();
  } else {
    resident_->editor.emplace(parsed.session, *parsed.prints, parsed.items);
  }
}

}  // namespace ara::worker
