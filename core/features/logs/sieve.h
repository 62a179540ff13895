#pragma once

#include "core/features/logs/selection.h"

#include <algorithm>
#include <array>

namespace faultline::logs {

/// A query's filters, laid out to be asked of every row. Time is left to the caller, as rows are in its
/// order.
struct Sieve {
    explicit Sieve(const Query& query);

    struct Kind {
        std::uint32_t phrase = 0;
        /// 0 below warning, 1 for it, 2 above.
        std::uint8_t level = 0;
        /// It passes all but the choice of templates.
        bool counted = false;
        bool shown = false;
    };
    std::vector<Kind> kinds;

    /// noNode wraps round to 0.
    static std::uint32_t slotOf(NodeId node) { return static_cast<std::uint32_t>(node) + 1U; }
    /// By slot: 1 if chosen, or else 0.
    std::vector<std::uint8_t> nodes;
    bool everyNode = true;
    bool everyLine = true;

    /// Calls `visit` with each row of the chosen nodes that is counted, its kind and its node's slot.
    template <typename Visitor>
    void sift(RowRange range, Visitor visit) const {
        for (const auto block : log_->blocks(range)) {
            siftBlock(block, visit);
        }
    }

private:
    template <typename Visitor>
    void siftBlock(RowBlock block, Visitor visit) const {
        // In locals, since the compiler must assume that `visit` changes any member.
        const auto range = block.rows();
        const auto* allKinds = kinds.data();
        const auto* chosen = nodes.data();
        const auto* hits = hits_.get();
        const auto offer = [&](LogRow row) {
            const auto kind = allKinds[block.kindIndex(row)];
            if ((hits == nullptr || hits->has(block.ordinal(row))) && kind.counted) {
                visit(row, kind, slotOf(block.node(row)));
            }
        };
        if (everyNode) {
            for (const auto row : range) {
                offer(row);
            }
            return;
        }
        // Neighbouring rows are of any node, so a branch on the node would often be guessed wrong. Instead
        // every row is written to a batch, and the next writes over it unless its node is chosen.
        std::array<LogRow, RowBlock::mostRows> batch; // NOLINT(cppcoreguidelines-pro-type-member-init)
        LogRow* end = batch.data();
        for (const auto row : range) {
            *end = row;
            end += chosen[slotOf(block.node(row))];
        }
        for (const LogRow* at = batch.data(); at != end; ++at) {
            offer(*at);
        }
    }

    const Log* log_;
    /// The lines that have the text and are in the file. Null if neither is asked for.
    std::shared_ptr<const Hits> hits_;
};

/// The rows of a selection, without all that is counted of them.
Rows rowsOf(const Query& query);

/// The first row of each bin, and then the end, all within `range`. The outer bins take what lies beyond
/// them.
std::vector<LogRow> edgesOf(const Log& log, const TimeBins& bins, RowRange range);

} // namespace faultline::logs
