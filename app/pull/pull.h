#pragma once

#include "app/pull/size.h"
#include "app/pull/wanted.h"
#include "core/workbench/workbench.h"

namespace faultline::pull {

class Feed;

struct Outcome {
    /// As an import gives them. A source that the case already held in full is listed as a duplicate.
    std::vector<Source> sources;
    /// Why the pull stopped early or brought nothing, and what the case has kept; empty if it is done.
    std::string failure;
    bool wasCancelled = false;
};

/// Brings a slice of a server's metrics or logs into a case. This is the only code that uses the network.
class Pull {
public:
    /// Asks the server what it has that `held` lacks, and how much that is.
    Pull(Wanted wanted, std::span<const Source> held, Progress& progress);
    Pull(const Pull&) = delete;
    Pull& operator=(const Pull&) = delete;
    ~Pull();

    const Size& size() const { return size_; }
    /// Each million samples or lines is a source and a transaction of its own, so a failure keeps what came
    /// before it, and the next pull goes on from there.
    Outcome run(Workbench& workbench);

private:
    struct Task;
    void plan(Feed& feed, const Slice& wanted, std::span<const Source> held);

    Progress* progress_;
    std::vector<std::unique_ptr<Feed>> feeds_;
    std::vector<Task> tasks_;
    std::vector<Source> complete_;
    Size size_;
};

} // namespace faultline::pull
