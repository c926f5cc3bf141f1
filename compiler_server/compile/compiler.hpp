// Chooses how each unit is brought up to date: from the cache, by an edit in its resident worker, or by a
// parse. When all are, chooses the chores that make the next save or the game faster.
#pragma once

#include "compiler_server/compile/jobs.hpp"

namespace ara::server {

class Compiler {
 public:
  Compiler(Build& build, JobEvents events) : build_(build), jobs_(build, std::move(events)) {}

  /// Starts what the stale sources need, as far as there is room.
  void advance();
  /// Whether a source is stale, or is being compiled for anything but a chore.
  bool is_busy() const;

  /// Does or starts the most useful chore. False if there is none left. One runs at a time.
  bool start_chore();
  bool has_chore() const;
  void cancel_chore();

  void cache_all_units();
  /// Ends residents, those edited longest ago first, until all fits in the memory limit.
  void evict_residents();

 private:
  bool attend_to(SourceState& source);
  bool optimize_for_first_load(SourceState& source);
  bool compile_in_full(SourceState& source);
  bool has_free_slot() const;

  bool start_better_header(SourceState& source);
  bool should_cache(const SourceState& source) const;
  bool should_parse(const SourceState& source) const;
  bool should_optimize(const SourceState& source) const;
  bool has_room_for_resident() const;

  Build& build_;
  Jobs jobs_;
};

}  // namespace ara::server
