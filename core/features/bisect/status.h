#pragma once

#include "core/features/bisect/runs.h"
#include "core/present/section.h"

namespace faultline::bisect {

/// Where a bisection stands, in the user's terms.
struct Status {
    struct Test {
        Hosts hosts;
        std::string command;
    };
    struct Node {
        std::string name;
        Term standing;
        std::string reason;
        /// None if the case knows it only from the bisection.
        Ref ref;
    };

    Bisection bisection;
    std::vector<Test> open;
    /// Worst first.
    std::vector<Node> nodes;
    std::vector<std::pair<std::string, std::string>> links;
    bool verified = false;
    /// The result so far, then anything that needs the user's attention.
    std::vector<Remark> remarks;
    /// For each of the bisection's outcomes, its run if it has one.
    std::vector<Ref> runs;

    bool done() const { return open.empty(); }
    /// `key` is "bad", "good" or "suspect".
    Hosts with(std::string_view key) const;
};
using StatusPtr = std::shared_ptr<const Status>;

Status statusOf(Bisection bisection, const nccl::Judgement& judgement, const Settings& settings);

Table openTestTable(const StatusPtr& status);
Table nodeTable(const StatusPtr& status);
/// A row for each round, each test under the failed one that it came from.
Figure roundTree(const StatusPtr& status);

Section describe(const StatusPtr& status, bool withFigures);
Value::Record toValue(const Status& status);

} // namespace faultline::bisect
