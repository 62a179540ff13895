#pragma once

#include "core/cluster/snapshot.h"

#include <mutex>

namespace faultline {

/// Snapshot::cite() for the rows of a long table. Their lines lie all over the logs, and to unpack a block
/// for each would take minutes. So the first call reads those of all rows, in the order of their files.
class Citations {
public:
    using EvidenceOfRow = std::function<std::vector<Evidence>(std::size_t row)>;

    /// `evidenceOf` must keep the snapshot alive.
    Citations(const Snapshot& snapshot, std::size_t rows, EvidenceOfRow evidenceOf)
        : state_(std::make_shared<State>(&snapshot, rows, std::move(evidenceOf))) {}

    /// A list for all of the row's evidence, so that this can be a column's cell.
    Value operator()(std::size_t row) const;
    /// The same for some of it.
    Value of(std::span<const Evidence> evidence) const;

private:
    struct State {
        State(const Snapshot* of, std::size_t count, EvidenceOfRow find)
            : snapshot(of), rows(count), evidenceOf(std::move(find)) {}

        const Snapshot* snapshot;
        std::size_t rows;
        EvidenceOfRow evidenceOf;
        std::mutex mutex;
        std::vector<std::vector<Evidence>> ofRow;
        /// Sorted, and the text of each.
        std::vector<Evidence> places;
        std::vector<std::string> lines;
    };
    const State& read() const;

    std::shared_ptr<State> state_;
};

} // namespace faultline
