#pragma once

#include "core/features/bisect/runs.h"
#include "core/present/section.h"

namespace faultline::bisect {

/// The state of a bisection, with host names and sentences for the user.
struct Status {
    struct Test {
        Hosts hosts;
        std::string command;
    };
    struct Node {
        std::string name;
        Term standing;
        std::string reason;
        /// Empty if no record of the case names the node.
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
    /// The nodes whose standing has this key: "bad", "good" or "suspect".
    Hosts with(std::string_view key) const;
};
using StatusPtr = std::shared_ptr<const Status>;

Status statusOf(Bisection bisection, const nccl::Judgement& judgement, const Settings& settings);

Table openTestTable(const StatusPtr& status);
Table nodeTable(const StatusPtr& status);
/// A tree with a row for each round. Each test hangs under the failed test that led to it.
/// `chosen` are indexes into Status::open, and stand out.
Figure roundTree(const StatusPtr& status, std::span<const std::size_t> chosen = {});
/// The index in Status::open of the test that a key of that tree stands for. Absent if it is not open.
std::optional<std::size_t> openTestOfKey(const Status& status, std::uint32_t key);

Section describe(const StatusPtr& status, bool withFigures);
Value::Record toValue(const Status& status);

} // namespace faultline::bisect
