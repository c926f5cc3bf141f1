// Decides when an edit may be built: a save at once, an agent's edits in batches that give way to saves.
// Touches no file, and is told the time.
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

  /// Says that the file is about to hold these contents (0 if it is about to go), by Ara's own hand.
  void claim(const std::string& path, Hash contents) { claims_[path] = contents; }
  bool is_claimed(const std::string& path) const { return claims_.contains(path); }
  /// Whether a change that the watcher saw is only the echo of a claim. If not, the claim ends.
  bool is_echo(const std::string& path, Hash contents);

  /// Joins the batches of the modules that it touches, and starts their wait again.
  void add(Batch edit, Instant now);
  /// For a save to `module`: takes the edits that it absorbs.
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
