#include "compiler_server/programs/server/compile_server.hpp"

#include <algorithm>
#include <filesystem>
#include <utility>

#include "compiler_server/project/agent_edits/agent_files.hpp"
#include "compiler_server/project/model/compile_commands.hpp"
#include "runtime/base/project_paths/ara_folder.hpp"
#include "runtime/base/project_paths/install.hpp"
#include "runtime/base/project_paths/project_layout.hpp"
#include "runtime/base/support/files.hpp"
#include "runtime/base/trace/trace.hpp"

namespace ara::server {
namespace {

/// How long after the last edit the chores begin.
constexpr std::chrono::seconds idle_after{2};

/// Differs between builds of Ara, whose cached code must not be mixed.
Hash version_of(const Toolchain& toolchain) {
  return Hasher()
      .add(file_stamp(toolchain.worker))
      .add(file_stamp(toolchain.compiler))
      .add(file_stamp(own_program()))
      .value();
}

Hash hash_if_there(const std::optional<std::string>& contents) { return contents ? hash_of(*contents) : 0; }

}  // namespace

CompileServer::CompileServer(Loop& loop, const Start& start, Send send)
    : send_(std::move(send)),
      toolchain_(installed_toolchain(start.include_dirs, start.defines)),
      workspace_(real_path(start.root)),
      watcher_(workspace_.root()),
      libraries_(workspace_.root(), toolchain_.compiler),
      project_{.root = workspace_.root()},
      planner_(workspace_.root()),
      cache_(workspace_.root(), version_of(toolchain_)),
      headers_(workspace_, cache_),
      workers_(loop, toolchain_.worker, [this] { scheduler_.evict(); }),
      checkpoints_(workspace_, planner_, workers_, [this] { advance(); }),
      header_edits_([this](const std::string& source) { return planner_.unit(source); }),
      sources_(workspace_, project_, planner_),
      build_{workspace_,
             project_,
             planner_,
             sources_,
             workers_,
             cache_,
             headers_,
             checkpoints_,
             header_edits_,
             !start.once,
             start.debugger_attached},
      scheduler_(build_, {.task_ended = [this] { advance(); },
                          .first_read = [this](const std::string& file) { watcher_.watch_file(file); },
                          .compiled = [this](const std::string& source) { send_progress(source); },
                          .late_errors =
                              [this](const std::vector<Diagnostic>& errors) { send_late_errors(errors); }}),
      reloader_(build_, {.send = send_,
                         .reported =
                             [this](RequestId request, const ReloadReport& report) {
                               WriteReply reply = std::move(code_writes_.extract(request).mapped());
                               reply.report = report;
                               send_(reply);
                             }}),
      assets_(
          loop, workspace_, [this](AssetChanged change) { send_(std::move(change)); }, [this] { advance(); }),
      file_events_(loop, watcher_.descriptor(), [this] { advance(); }),
      timer_(loop) {
  for (const std::string& entry : start.journal) {
    if (!entry.empty()) planner_.confirm(entry);
  }
  const Instant now = Clock::now();
  for (const FileChange& change : watcher_.changes(now)) workspace_.admit(change);
  reload_project();
  begin_change(planner_.is_loaded() ? Origin::save : Origin::load, "", now);
  if (planner_.is_loaded()) pass_on_recent_assets(std::chrono::milliseconds(start.unwatched_ms));
  advance();
}

void CompileServer::receive(ToServer message) {
  std::visit([this](auto& each) { handle(std::move(each)); }, message);
  advance();
}

void CompileServer::prepare_to_exit() { scheduler_.cache_all_units(); }

void CompileServer::handle(const Sync& sync) { syncs_.push_back(sync.token); }

void CompileServer::handle(Pulse pulse) { send_(pulse); }

void CompileServer::handle(Verdict verdict) {
  // Nothing below level 3 turns a module hot.
  if (verdict.report.level == Level::load || verdict.report.level >= Level::swap) status_is_stale_ = true;
  reloader_.take_verdict(std::move(verdict));
}

void CompileServer::handle(const ReadRequest& request) {
  ReadReply reply{.token = request.token};
  try {
    reply.text = read_for_agent(project_, request.path);
    reply.hash = hash_text(reply.text);
  } catch (const std::runtime_error& error) {
    reply.error = error.what();
  }
  send_(reply);
}

void CompileServer::handle(const WriteRequest& request) {
  advance();  // Earlier saves first, or they would seem to come later and absorb this.
  WriteReply reply{.token = request.token};
  std::vector<PlannedWrite> writes;
  try {
    writes = plan_writes(project_, request.files);
    perform_writes(writes);
  } catch (const std::runtime_error& error) {
    reply.error = error.what();
    send_(reply);
    return;
  }

  // The watcher is not asked again until this returns, so the claims are in time.
  Batch batch;
  for (const PlannedWrite& write : writes) {
    reply.hashes.push_back(write.after ? hash_text(*write.after) : "");
    const Module* module = project_.module_of(write.path);
    if (module == nullptr && !is_code(write.path)) continue;
    queue_.claim(write.path, hash_if_there(write.after));
    batch.modules.insert(module != nullptr ? module->name : "");
    batch.changes.push_back({write.path, !write.after});
  }
  if (!request.wait) {
    send_(reply);
  } else if (batch.changes.empty()) {
    asset_writes_.push_back(std::move(reply));
  } else {
    batch.waiting.push_back(request.token);
    code_writes_[request.token] = std::move(reply);
  }
  if (!batch.changes.empty()) queue_.add(std::move(batch), Clock::now());
}

void CompileServer::handle(const DebuggerChanged& change) {
  build_.debugger = change.attached;
  scheduler_.cancel_chore();
  reloader_.note_chore();
  chores_due_ = Clock::now();
}

void CompileServer::advance() {
  const Instant now = Clock::now();
  take_saves(now);
  if (!reloader_.has_change()) take_batch(queue_.take_due(now), Origin::agent, now);
  if (!planner_.is_loaded()) assets_.advance();  // The first load waits for them.
  if (!reloader_.is_applying() && !is_code_unsettled()) build();
  assets_.advance();
  if (std::exchange(status_is_stale_, false)) send_status();
  send_problems();
  answer_waiting();
  do_chores(now);
  set_timer(now);
}

void CompileServer::take_saves(Instant now) {
  for (const FileChange& change : watcher_.changes(now)) {
    if (queue_.is_claimed(change.path) && queue_.is_echo(change.path, hash_if_there(read_file(change.path))))
      continue;
    if (!admit(change, Origin::save, now)) continue;
    if (const Module* module = project_.module_of(change.path))
      take_batch(queue_.absorb(module->name), Origin::save, now);
  }
}

void CompileServer::take_batch(const Batch& batch, Origin origin, Instant now) {
  if (batch.changes.empty()) return;
  begin_change(origin, "", now);
  for (const FileChange& change : batch.changes)
    admit({change.path, file_stamp(change.path) == 0}, origin, now);
  for (const RequestId request : batch.waiting) reloader_.add_waiter(request);
}

// True if it bears on the code.
bool CompileServer::admit(const FileChange& change, Origin origin, Instant now) {
  const Admitted admitted = workspace_.admit(change);
  libraries_.forget(change.path);
  Effect effect = note_file(build_, change.path, admitted);
  const bool is_library = project_.library_files.contains(change.path);
  const bool is_listed =
      is_manifest(change.path) || (is_source(change.path) && project_.module_of(change.path) != nullptr);
  if (is_library || (is_listed && admitted.listing_changed) ||
      (is_manifest(change.path) && admitted.contents_changed)) {
    project_is_stale_ = true;
    effect = Effect::change;
  } else if (effect == Effect::none && is_code(change.path) &&
             (reloader_.has_change() || !reloader_.is_up_to_date())) {
    // Saving again is how a user asks for another try, after installing a package, say.
    project_is_stale_ = project_is_stale_ || has_errors(project_.diagnostics);
    effect = Effect::retry;
  }
  if (admitted.listing_changed && (is_source(change.path) || is_header(change.path))) status_is_stale_ = true;
  pass_on_asset(change);
  if (effect == Effect::none) return false;
  begin_change(origin, effect == Effect::change ? change.path : "", now);
  return true;
}

void CompileServer::begin_change(Origin origin, const std::string& file, Instant now) {
  if (!file.empty()) trace::note("saved", file);
  scheduler_.cancel_chore();
  workers_.postpone_measuring();
  chores_due_ = now + idle_after;
  reloader_.note_change(origin, file, now);
}

void CompileServer::pass_on_asset(const FileChange& change) {
  if (is_scratch_name(file_name(change.path))) return;
  assets_.file_changed(change);
  if (!is_inside(change.path, project_.root) || is_code(change.path) || !build_.expects_edits) return;
  const std::string name = shown_path(project_.root, change.path);
  if (settings_ && name == settings_->scene) {
    send_(SceneChanged{name});
  } else if (!assets_.makes(name)) {
    send_(AssetChanged{.name = name});
  }
}

// Those saved while the server before this one was dying.
void CompileServer::pass_on_recent_assets(Clock::duration unwatched) {
  constexpr std::chrono::seconds margin{2};
  const auto recent = std::filesystem::file_time_type::clock::now() - unwatched - margin;
  for (const std::string& path : workspace_.files()) {
    std::error_code error;
    if (std::filesystem::last_write_time(path, error) > recent) pass_on_asset({path});
  }
}

void CompileServer::reload_project() {
  project_is_stale_ = false;
  project_ = load_project(workspace_, toolchain_, libraries_);
  if (project_.manifest_is_good) {
    watcher_.set_extra_folders(project_.extra_folders);
    workers_.set_limits(project_.manifest.limits);
    Settings settings = settings_of(project_);
    if (settings_ != settings) send_(*(settings_ = std::move(settings)));
    assets_.set_rules(project_.manifest.asset_rules);
  }
  for (const std::string& file : project_.library_files) watcher_.watch_file(file);
  // What the watcher has only now been told of is no news, but must be known before anything is compiled.
  for (const FileChange& change : watcher_.take_newly_watched()) workspace_.admit(change);
  send_status();
  if (has_errors(project_.diagnostics)) return;
  sources_.follow_project();
  try {
    write_compile_commands(project_);
    write_file_if_changed(resolve(project_.root, ara_folder::gitignore), "*\n");
  } catch (const std::system_error& error) {
    warn(error.what());
  }
}

void CompileServer::build() {
  if (project_is_stale_) reload_project();
  const bool first_load = !planner_.is_loaded();
  if (!has_errors(project_.diagnostics)) {
    scheduler_.advance();
    if (scheduler_.is_busy()) return;
  }
  if (scheduler_.has_chore() || (first_load && assets_.is_busy())) return;

  // Where nobody can mend it, an asset that cannot be built fails the load.
  const bool assets_decide = !build_.expects_edits && !has_errors(project_.diagnostics);
  reloader_.conclude(assets_decide ? assets_.errors() : project_.diagnostics, Clock::now());
  if (!has_errors(project_.diagnostics)) scheduler_.advance();  // It may have asked for whole parses.
  if (!first_load || !reloader_.has_offer()) return;
  scheduler_.cache_all_units();  // Now, because a short session never gets to its chores.
  trim_cache();
}

void CompileServer::do_chores(Instant now) {
  if (!build_.expects_edits) return;
  if (reloader_.has_change() || !queue_.empty()) {
    chores_due_ = now + idle_after;
    return;
  }
  if (reloader_.has_offer()) return;
  workers_.end_retired();
  checkpoints_.fork_ahead();
  if (scheduler_.has_chore() || checkpoints_.building(Checkpoints::Need::idle) > 0) return;
  workers_.keep_one_ready();
  if (!reloader_.takes_chores()) chores_due_.reset();
  if (chores_due_ && is_code_unsettled()) chores_due_ = now + idle_after;
  if (!chores_due_ || now < *chores_due_) return;
  if (scheduler_.start_chore()) {
    reloader_.note_chore();
    chores_due_ = now;
  } else {
    chores_due_.reset();
    trim_cache();
  }
}

void CompileServer::trim_cache() {
  cache_.trim(static_cast<std::uint64_t>(project_.manifest.limits.cache_mb) << 20);
}

void CompileServer::answer_waiting() {
  if ((syncs_.empty() && asset_writes_.empty()) || !is_settled()) return;
  for (const WriteReply& reply : std::exchange(asset_writes_, {})) send_(reply);
  for (const RequestId token : std::exchange(syncs_, {})) {
    send_(Synced{token, reloader_.is_up_to_date(), reloader_.diagnostics()});
  }
}

// A deadline that has passed waits for something else, which will call advance() itself.
void CompileServer::set_timer(Instant now) {
  const auto ahead = [&](Deadline deadline) { return deadline > now ? deadline : std::nullopt; };
  Deadline next =
      earliest(watcher_.deadline(), earliest(ahead(queue_.deadline()), ahead(reloader_.deadline())));
  if (!reloader_.has_change()) next = earliest(next, queue_.deadline());
  if (!reloader_.has_change() && queue_.empty() && !reloader_.has_offer() && !scheduler_.has_chore() &&
      checkpoints_.building(Checkpoints::Need::idle) == 0) {
    next = earliest(next, build_.expects_edits ? chores_due_ : std::nullopt);
  }
  if (next) {
    timer_.start(std::chrono::ceil<std::chrono::milliseconds>(*next - Clock::now()), [this] { advance(); });
  } else {
    timer_.cancel();
  }
}

bool CompileServer::is_code(const std::string& path) const {
  return sources_.uses(path) || is_manifest(path) || project_.library_files.contains(path) ||
         (is_source(path) && project_.module_of(path) != nullptr);
}

bool CompileServer::is_code_unsettled() const {
  const auto matters = [this](const std::string& path) { return is_code(path); };
  return watcher_.any_open(matters) || watcher_.any_missing(matters);
}

bool CompileServer::is_settled() const {
  // Any file that has gone may have been an asset.
  return !reloader_.has_change() && queue_.empty() && !assets_.is_busy() &&
         !watcher_.any_missing(
             [this](const std::string& path) { return !is_scratch_name(file_name(path)) || is_code(path); });
}

void CompileServer::send_status() {
  std::vector<ModuleStatus> modules;
  for (const Module& module : project_.modules) {
    ModuleStatus& status =
        modules.emplace_back(ModuleStatus{module.name, module.manifest.hot || planner_.is_hot(module.name)});
    for (auto [file, end] = entries_below(workspace_.files(), module.folder); file != end; ++file) {
      if ((is_source(*file) || is_header(*file)) && project_.module_of(*file) == &module) {
        status.files.push_back(shown_path(project_.root, *file));
      }
    }
  }
  if (status_ != modules) send_(ModulesStatus{*(status_ = std::move(modules))});
}

void CompileServer::send_progress(const std::string& source) {
  if (planner_.is_loaded()) return;
  send_(Progress{static_cast<std::uint32_t>(sources_.unconfirmed().size()),
                 static_cast<std::uint32_t>(sources_.all().size()), shown_path(project_.root, source)});
}

void CompileServer::send_problems() {
  for (std::string& problem : watcher_.take_problems()) warn(std::move(problem));
  if (std::optional<std::string> problem = cache_.take_problem()) warn(std::move(*problem));
}

void CompileServer::send_late_errors(const std::vector<Diagnostic>& errors) {
  for (const Diagnostic& error : errors) send_(Notice{error});
  warn("this code is running, but a clean build would refuse it");
}

void CompileServer::warn(std::string message) {
  send_(Notice{{.severity = Severity::warning, .message = std::move(message)}});
}

}  // namespace ara::server
