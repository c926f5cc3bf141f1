// The rules by which a compiled change ends in a patch or a refusal. These are pure functions: Reloader
// carries them out.
#pragma once

#include "compiler_server/pipeline/plan/plan.hpp"
#include "runtime/base/support/clock.hpp"

namespace ara::server {

/// When to stop waiting for more files to join a change whose saves came between `first` and `latest`.
Instant quiet_at(Instant first, Instant latest, std::size_t files);

enum class Conclusion : std::uint8_t {
  wait,  // The rest of a multi-file save may yet fix the error, or join the costly reload.
  refuse,
  offer,
  offer_revert,      // The code is what already runs, but the player still shows an error.
  report_unchanged,  // The code is what already runs.
};

/// For a build that failed in any way, pass a plan that holds its errors.
Conclusion conclusion_for(const Plan& plan, bool is_quiet, bool follows_refusal);

/// What to do about a patch that the player could not apply.
enum class Recovery : std::uint8_t {
  restart,        // Offer it again as an L4.
  rebuild_as_l3,  // Parse its files whole, and offer it as an L3.
  recheck,        // If a fast route made its code, parse those files whole. Otherwise refuse.
  refuse,
};

/// `tried` are the options that the patch was planned with.
Recovery recovery_from(Outcome outcome, Level level, const PlanOptions& tried);

}  // namespace ara::server
