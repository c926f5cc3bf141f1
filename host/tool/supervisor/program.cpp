// What differs for `ara run`: the player is the user's program, whose life is its own.
#include <csignal>

#include "host/tool/supervisor/supervisor.hpp"

namespace ara::supervisor {

void Supervisor::handle(Seat& /*seat*/, ImagesLoaded& images) {
  has_images_ = true;
  server_->set_images(std::move(images));
}

void Supervisor::signal_program(int signal) {
  PlayerLink* program = seats_.front().link.get();
  if (program == nullptr) return;
  if (signal != 0) program->signal(signal);
  if (signal != SIGUSR1 && signal != SIGUSR2) program->send(Stop{});
}

void Supervisor::on_program_exit(ExitStatus status) {
  if (!has_images_ && status.signal == 0)
    notify(seats_.front(), Severity::warning,
           options_.program.front() + " has run no program that ara-cc built");
  end(stopping() ? 0 : status.signal != 0 ? -status.signal : status.code);
}

/// The offer shows that the newest code builds. The new process may load other images, so it starts afresh.
void Supervisor::restart_program() {
  if (!std::exchange(is_restart_wanted_, false)) {
    return refuse_restart("this edit needs a restart: " + restart_patch_->report.reason +
                          ". `ara ctl restart` starts the program again");
  }
  restart_patch_.reset();
  Seat& seat = seats_.front();
  seat.launch.paused = seat.state().paused;
  seat.phase = Phase::loading;
  seat.link.reset();
  server_->set_images({});
  server_->start_over();
  start_player(seat);
}

}  // namespace ara::supervisor
