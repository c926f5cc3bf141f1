// Chooses how each unit is brought up to date: from the cache, by an edit in its resident worker, by
// following other units, or by a partial or a whole parse. When all are, chooses the chores that make the
// next save or the game faster.
#pragma once

#include "compiler_server/pipeline/schedule/jobs.hpp"

namespace ara::server {

class Scheduler {
 public:
  Scheduler(Build& build, JobEvents events) : build_(build), jobs_(build, std::move(events)) {}

  /// Starts what the stale sources need, as far as there is room.
  void advance();
  /// Whether a source is stale, or is being compiled for anything but a chore.
  bool is_busy() const;

  /// Does or starts the most useful chore. False if there is none left. One runs at a time.
  bool start_chore();
  bool has_chore() const;
  void cancel_chore();

  void cache_all_units();
  /// Ends residents and then checkpoints, those used longest ago first, until all fits in the memory limit.
  void evict();

 private:
  bool attend_to(FileState& source);
  bool optimize_for_first_load(FileState& source);
  bool follow_headers(FileState& source, const std::vector<std::string>& changed);
  bool has_code_to_give(const FileState& source) const;
  bool compile_in_part(FileState& source, const std::vector<std::string>& changed);
  bool compile_in_full(FileState& source);
  void release_waiting();
  bool is_surveying() const;
  bool is_compiling() const;
  bool has_free_slot() const;

  bool start_checkpoint(FileState& source);
  bool start_better_header(FileState& source);
  bool should_cache(const FileState& source) const;
  bool should_parse(const FileState& source) const;
  bool should_optimize(const FileState& source) const;
  bool has_room() const;

  Build& build_;
  Jobs jobs_;
  // Sources that may be able to follow an edit to their headers with no parse of their own.
  std::vector<std::string> awaiting_outline_;  // Until some other source has shown what the headers are now.
  std::vector<std::string> awaiting_code_;     // Until the others have generated what they share with them.
  bool had_shared_ = false;                    // HeaderEdits::has_shared(), when last asked.
};

}  // namespace ara::server
