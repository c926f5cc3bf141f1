// What the session does with a patch once the loader has linked it.
#include <algorithm>

#include "host/game/driver/commit.hpp"
#include "host/game/driver/game_driver.hpp"
#include "runtime/base/support/files.hpp"
#include "runtime/base/trace/trace.hpp"
#include "runtime/engine/scene/check.hpp"

namespace ara::host {

void GameDriver::conclude(LinkedPatch& linked) {
  const Patch& patch = linked.patch;
  Verdict& verdict = linked.verdict;
  trace::span_since(linked.linked_at, "wait for tick");
  if (verdict.outcome == Outcome::applied) {
    const trace::Span span("commit");
    if (launch_.check_only) {
      check(linked);
    } else if (game_) {
      reload(linked);
    } else {
      load(linked);
    }
  }
  ReloadReport& report = verdict.report;
  report.applied = verdict.outcome == Outcome::applied;
  const Instant started{std::chrono::nanoseconds(patch.started_ns)};
  report.ms.total = milliseconds_since(started);
  if (!patch.silent && !launch_.check_only) trace::span_since(started, "reload", report.reason);
  verdict.tick = ticks();
  if (report.applied) {
    exports_.apply(patch);
    linker_.shift_lines(patch.line_shifts);
  }
  answer(verdict);
  // A refusal comes back from the supervisor, once the compile server has completed it.
  if (report.applied && !patch.silent && hooks_.on_reload) hooks_.on_reload(report);
  if (launch_.check_only) end(report.applied ? 0 : 1);
  loader_.finish();
}

void GameDriver::check(LinkedPatch& linked) {
  if (settings_.scene.empty()) return;
  for (Diagnostic& found : check_scene(*linked.patch.schema, project_files(launch_.root), settings_.scene)) {
    if (found.severity == Severity::error) linked.verdict.outcome = Outcome::refused;
    linked.verdict.report.diagnostics.push_back(std::move(found));
  }
}

void GameDriver::load(LinkedPatch& linked) {
  const auto start = Clock::now();
  Commit(linked, guard_, fault_reporter()).load([&] { start_game(std::move(*linked.patch.schema)); });
  linked.verdict.report.ms.swap = milliseconds_since(start);
}

void GameDriver::start_game(Schema schema) {
  GameOptions options{.root = launch_.root,
                      .scene = settings_.scene,
                      .tick_rate = tick_rate(),
                      .on_fault = fault_reporter(),
                      .on_asset =
                          [this](const AssetReport& asset) {
                            report_asset({0, asset.path, asset.applied, asset.diagnostics});
                          },
                      .wake = [this] { mailbox_.post([] {}); }};
  auto game = std::make_unique<Game>(std::move(options), guard_,
                                     [this](const std::string& name) { return linker_.address(name); });
  if (launch_.restore.empty()) {
    game->start(std::move(schema));
  } else {
    restore_game(*game, std::move(schema));
  }
  game_ = std::move(game);
  if (launch_.restored_scene) game_->catch_up_scene(*launch_.restored_scene);
}

void GameDriver::restore_game(Game& game, Schema schema) {
  try {
    game.start(std::move(schema), read_needed_file(launch_.restore), launch_.restore);
  } catch (const std::runtime_error& error) {
    // No edit will mend the file, so there is nothing to wait for.
    const std::string message = std::string("cannot restore: ") + error.what();
    notify({.message = message});
    end(1);
    throw std::runtime_error(message);
  }
}

void GameDriver::reload(LinkedPatch& linked) {
  const Patch& patch = linked.patch;
  Verdict& verdict = linked.verdict;
  const auto start = Clock::now();  // The hook pauses the game too, for the automatic snapshot.
  for (std::string& objection : objections_to(patch)) {
    verdict.outcome = Outcome::refused;
    verdict.report.diagnostics.push_back({.message = std::move(objection)});
  }
  if (verdict.outcome != Outcome::applied) return;

  Commit commit(linked, guard_, fault_reporter());
  if (patch.schema) {
    commit.swap(*game_);
  } else {
    commit.patch();
    if (verdict.outcome == Outcome::applied && !patch.silent) game_->enable_all();
  }
  verdict.report.ms.swap = milliseconds_since(start);
  verdict.report.applied = verdict.outcome == Outcome::applied;
  if (!patch.silent && hooks_.after_swap) hooks_.after_swap(verdict.report);
}

std::vector<std::string> GameDriver::objections_to(const Patch& patch) const {
  std::vector<std::string> objections;
  for (const std::string& name : exports_.broken_by(patch)) {
    objections.push_back("the engine has bound " + name +
                         ", which this edit removes, or whose signature or types it changes");
  }
  if (objections.empty() && !patch.silent && hooks_.before_swap) {
    if (auto objection = hooks_.before_swap(patch)) objections.push_back(std::move(*objection));
  }
  return objections;
}

}  // namespace ara::host
