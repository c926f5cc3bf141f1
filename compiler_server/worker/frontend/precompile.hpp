// Precompiles the library headers that a source begins with.
#pragma once

#include "compiler_server/jobs/job.hpp"

namespace ara::worker {

server::JobResult precompile(const server::PrecompileJob& job);

}  // namespace ara::worker
