// Carries out the server's jobs.
#pragma once

#include <memory>

#include "compiler_server/unit/job.hpp"

namespace ara::worker {

class Worker {
 public:
  Worker();
  ~Worker();

  server::JobResult run(server::Job job);

  /// Whether it holds a parsed file, and can take an EditJob.
  bool is_resident() const { return resident_ != nullptr; }
  /// Gets ready for an EditJob, while there is none.
  void prepare();
  /// Does what the last job left until its result was on its way.
  void settle(server::JobResult result);

 private:
  struct Resident;
  server::JobResult parse(server::ParseJob job);

  std::unique_ptr<Resident> resident_;
};

}  // namespace ara::worker
