// slurmd.log, with slurmstepd's lines. It does not name its node.
#include "core/ingest/formats/registry.h"
#include "core/ingest/logs/log_line.h"

#include <re2/re2.h>

namespace faultline::ingest {
namespace slurmd_log {
namespace {

bool detect(const Sample& sample) {
    static const RE2 telling(
        R"((?i)\] (?:\[\d+\.\w+\]|.*(?:slurm|launch(?:ing)? (?:batch job|task)|task/|prolog|epilog)))");
    return fitsSample(sample, readSlurmLine) && RE2::PartialMatch(sample.text(), telling) &&
           !slurmctldFormat.detect(sample);
}

} // namespace
} // namespace slurmd_log

const Format slurmdLogFormat{.name = "slurmd",
                             .title = "slurmd's log",
                             .detect = slurmd_log::detect,
                             .log = {fixedParser<readSlurmLine>}};

} // namespace faultline::ingest
