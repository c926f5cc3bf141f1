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

  /// Whether this worker holds a compiled file, and so can take a BodyParseJob after settle().
  bool is_resident() const;
  /// Gets ready for the next job, while there is none.
  void prepare();
  /// Does the work that the last job put off until its result was sent.
  void settle();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace ara::worker
