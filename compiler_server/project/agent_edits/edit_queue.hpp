// Decides when an edit may be built. A save is built at once. An agent's edits are batched, and saves take
// priority. Does no file I/O, and takes the time as an argument.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <vector>

#include "compiler_server/project/model/file_change.hpp"
#include "runtime/base/support/hash.hpp"

namespace ara::server {

using RequestId = std::uint64_t;

/// Agent edits that will be built as one.
struct Batch {
  std::set<std::string> modules;
  std::vector<FileChange> changes;
  std::vector<RequestId> waiting;  // The writes that want its report.
};

class EditQueue {
 public:
  static constexpr std::chrono::milliseconds batch_period{150};

  /// Records that Ara itself wrote the file, with this content hash (0 for a deletion).
  void claim(const std::string& path, Hash contents) { claims_[path] = contents; }
  bool is_claimed(const std::string& path) const { return claims_.contains(path); }
  /// Whether a change that the watcher saw is just the claimed write. If not, the claim is dropped.
  bool is_echo(const std::string& path, Hash contents);

  /// Merges the edit with the batches of the modules that it touches, and restarts their wait.
  void add(Batch edit, Instant now);
  /// Takes the waiting edits to `module`, so that they are built together with a save to that module.
  Batch absorb(const std::string& module);
  /// Takes the batches whose wait is over. Call it only when no save is being built.
  Batch take_due(Instant now);

  bool empty() const { return batches_.empty(); }
  Deadline deadline() const;

 private:
  struct Waiting {
    Batch batch;
    Instant due;
  };

  template <class Predicate>
  Batch take_if(Predicate wanted);

  std::vector<Waiting> batches_;
  std::map<std::string, Hash> claims_;
};

}  // namespace ara::server
