// What the server asks of a worker process, and what comes back.
#pragma once

#include <variant>

#include "compiler_server/unit/unit.hpp"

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
  ARA_FIELDS(root, source, module, unit, arguments, watched, module_folders, precompiled_header)
};

/// Precompiles `setup.source`, a list of #include <...> lines, into `output`. It fails if one of the headers
/// is the project's or cannot be included twice.
struct PrecompileJob {
  CompileSetup setup;
  std::string output;
  ARA_FIELDS(setup, output)
};

/// Parses the file. After a success the worker stays, to take EditJobs.
struct ParseJob {
  CompileSetup setup;
  Unit previous;       // The result is a change to this. Its objects are left out.
  bool whole = false;  // Skip no body, and compile again whatever has moved to other lines.
  ARA_FIELDS(setup, previous, whole)
};

/// Compiles only the definitions in which `text` differs from the worker's. The worker outlives any result.
struct EditJob {
  std::string text;
  ARA_FIELDS(text)
};

/// Builds the optimized stand-ins for a unit's functions.
struct OptimizeJob {
  CompileSetup setup;
  Unit current;  // Its objects are left out.
  ARA_FIELDS(setup, current)
};

/// Builds an ordinary optimized object, thunks included, for a program with no JIT.
struct ShipJob {
  CompileSetup setup;
  ARA_FIELDS(setup)
};

using Job = std::variant<PrecompileJob, ParseJob, EditJob, OptimizeJob, ShipJob>;

enum class JobStatus : std::uint8_t {
  done,
  failed,    // See the diagnostics. `change.inputs` has the files that were read.
  declined,  // An EditJob that needs a ParseJob; a job whose precompiled header or inputs are out of date.
};

struct JobResult {
  JobStatus status = JobStatus::done;
  std::string why_declined;
  std::vector<Diagnostic> diagnostics;
  UnitChange change;  // An OptimizeJob fills in only the inputs and the object; a ShipJob also the schema
                      // and, as declarations, the exports.
  std::vector<std::string> optimized_functions;
  ARA_FIELDS(status, why_declined, diagnostics, change, optimized_functions)
};

std::string encode(const Job& job);
std::string encode(const JobResult& result);
Job decode_job(std::string_view bytes);
JobResult decode_result(std::string_view bytes);

}  // namespace ara::server
