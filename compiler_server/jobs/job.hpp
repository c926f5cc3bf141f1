// What the server asks of a worker process, and what comes back.
//
// A whole parse is one job. An edit is two: the first gives the file's new outline, from which the server
// works out what is out of date, and a GenerateJob compiles that.
#pragma once

#include <variant>

#include "compiler_server/jobs/unit.hpp"

namespace ara::server {

struct CompileSetup {
  std::string root;
  std::string source;  // Absolute, as every path here.
  std::string module;
  Hash unit = 0;                       // Sets the file's internal symbols apart from other files'.
  std::vector<std::string> arguments;  // As in compile_commands.json: the compiler first, and no file.
  std::vector<std::string> watched;    // The folders whose files are the project's.
  std::map<std::string, std::string> module_folders;  // Folder to module name.
  std::string precompiled_header;                     // Or empty.
  Precompiled precompiled;                            // What that holds.
  ARA_FIELDS(root, source, module, unit, arguments, watched, module_folders, precompiled_header, precompiled)
};

/// Precompiles `setup.source`, a list of #include <...> lines, into `output`. It fails if one of the headers
/// is the project's or cannot be included twice.
struct PrecompileJob {
  CompileSetup setup;
  std::string output;
  ARA_FIELDS(setup, output)
};

/// Compiles what an edit has made out of date, in a worker that has just given the outline.
struct GenerateJob {
  std::vector<NodeId> fresh;        // The nodes to describe and generate.
  std::vector<KnownSymbol> stale;   // To generate again, if they are still defined.
  std::vector<KnownSymbol> live;    // Sorted: the unit's other symbols.
  std::vector<SymbolId> libraries;  // Sorted: the library functions that any unit has.
  Instantiations named;             // Those among `stale` that no fresh code has to use.
  /// Sorted: the Symbol::code() of what other units have made of those in `stale`.
  std::vector<Hash> compiled;
  ARA_FIELDS(fresh, stale, live, libraries, named, compiled)
};

/// Compiles the file as a clean build does. After a success the worker stays, to take EditJobs.
struct ParseJob {
  CompileSetup setup;
  GenerateJob generate;  // Every node is fresh, so `fresh` does not count.
  ARA_FIELDS(setup, generate)
};

/// Makes a new worker a checkpoint that has loaded the precompiled header. `setup.source` does not count.
struct OpenJob {
  CompileSetup setup;
  ARA_FIELDS(setup)
};

/// Has a checkpoint load what the project's files use of the libraries, before any header of the project.
struct PreloadJob {
  LibraryUse use;
  ARA_FIELDS(use)
};

/// Takes a checkpoint further, through the directives that a source in `folder` begins with.
struct PreambleJob {
  std::string folder;
  std::string text;
  ARA_FIELDS(folder, text)
};

/// Comes with a socket. A copy of the worker serves that socket, and first sends its process id on it. The
/// worker itself gives no answer.
struct ForkJob {
  bool warm_up = false;  // The copy has time to prepare for its first job.
  bool unshare = false;  // And room for its own copy of the pages that it shares with the worker.
  ARA_FIELDS(warm_up, unshare)
};

/// Parses the rest of a source into a checkpoint. After its GenerateJob the worker stays, to take EditJobs.
struct SurveyJob {
  CompileSetup setup;
  std::string text;
  std::uint64_t preamble_size = 0;  // The bytes of `text` that the checkpoint stands for.
  std::vector<Hash> skippable;      // Sorted: the skip_key of each body that need not be parsed.
  std::vector<Hash> known_sections;
  ARA_FIELDS(setup, text, preamble_size, skippable, known_sections)
};

/// Parses only the bodies and new declarations in which `text` differs from the worker's. The worker outlives
/// any result.
struct EditJob {
  std::string text;
  ARA_FIELDS(text)
};

/// Builds the optimized stand-ins for a unit's functions.
struct OptimizeJob {
  CompileSetup setup;
  Inputs inputs;
  std::map<SymbolId, SymbolKind> symbols;
  std::set<SymbolId> entries;  // The functions that other code can enter.
  ARA_FIELDS(setup, inputs, symbols, entries)
};

/// Builds an ordinary optimized object, thunks included, for a program with no JIT.
struct ShipJob {
  CompileSetup setup;
  ARA_FIELDS(setup)
};

using Job = std::variant<PrecompileJob, ParseJob, OpenJob, PreloadJob, PreambleJob, ForkJob, SurveyJob,
                         EditJob, GenerateJob, OptimizeJob, ShipJob>;

enum class JobStatus : std::uint8_t {
  done,
  failed,      // See the diagnostics. The survey has the files that were read.
  declined,    // A shortcut that cannot be proved right; a precompiled header or inputs that are out of date.
  misordered,  // The file needs its hoisted includes in their own places.
};

/// What a parse has read.
struct Survey {
  Inputs inputs;
  Inputs outside_inputs;  // After a checkpoint, without those of the precompiled header.
  std::set<std::string> tested;
  std::vector<Hash> section_ids;  // The whole outline.
  std::vector<Section> sections;  // Those of it that the server lacks.
  std::vector<NodeId> skipped;    // Bodies that the worker has not parsed, and so cannot generate.
  std::vector<LineShift> line_shifts;
  std::vector<std::string> hoistable;  // From a whole parse.
  ARA_FIELDS(hoistable, inputs, outside_inputs, tested, section_ids, sections, skipped, line_shifts)
};

struct Generated {
  std::vector<CompiledSymbol> symbols;  // One that is as the server knows it has no object.
  std::vector<SymbolId> borrowed;       // Library functions that they use, and that only other units have.
  std::vector<Facts> facts;
  Declarations instances;
  std::vector<NodeId> positional;
  std::optional<LibraryUse> library_use;  // From a whole parse.
  ARA_FIELDS(symbols, borrowed, facts, instances, positional, library_use)
};

struct JobResult {
  JobStatus status = JobStatus::done;
  std::string why_declined;
  std::vector<Diagnostic> diagnostics;
  Survey survey;
  Generated generated;                 // A ShipJob fills in only the facts.
  std::shared_ptr<CodeObject> object;  // Of an OptimizeJob or a ShipJob.
  std::vector<std::string> optimized_functions;
  ARA_FIELDS(status, why_declined, diagnostics, survey, generated, object, optimized_functions)
};

/// What their `id` is to be.
Hash content_hash(const Section& section);
Hash content_hash(const Facts& facts);

std::string encode(const Job& job);
std::string encode(const JobResult& result);
Job decode_job(std::string_view bytes);
JobResult decode_result(std::string_view bytes);

}  // namespace ara::server
