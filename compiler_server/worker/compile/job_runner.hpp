// Carries out the server's jobs.
#pragma once

#include <memory>

#include "compiler_server/jobs/job.hpp"

namespace ara::worker {

class JobRunner {
 public:
  JobRunner();
  ~JobRunner();

  server::JobResult run(server::Job job);

  /// Whether it holds a compiled file, and can take an EditJob once it has settled.
  bool is_resident() const;
  /// Gets ready for the next job, while there is none.
  void prepare();
  /// Does what the last job left until its result was on its way.
  void settle();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace ara::worker
