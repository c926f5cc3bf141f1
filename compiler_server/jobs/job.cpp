#include "compiler_server/jobs/job.hpp"

#include "runtime/base/support/binary.hpp"

namespace ara::server {

Hash content_hash(const Section& section) { return hash_of(to_binary(section)); }
Hash content_hash(const Facts& facts) { return hash_of(to_binary(facts)); }

std::string encode(const Job& job) { return to_binary(job); }
std::string encode(const JobResult& result) { return to_binary(result); }
Job decode_job(std::string_view bytes) { return from_binary<Job>(bytes); }
JobResult decode_result(std::string_view bytes) { return from_binary<JobResult>(bytes); }

}  // namespace ara::server
