#pragma once

#include "core/present/section.h"
#include "views/widgets/paper/flow.h"

namespace faultline::views {

/// Lays out the blocks of one section of a report.
class BlockLayout {
public:
    /// The summary has larger type, and each of its figures is a strip across the page.
    BlockLayout(Flow& flow, bool inSummary) : flow_(&flow), inSummary_(inSummary) {}

    void add(std::span<const Block> blocks);
    /// The room that must follow a heading on its page, so that it does not stand alone at the foot.
    double roomToStart(std::span<const Block> blocks) const;
    void addSentence(const Remark& remark, const Flow::Type& type);

private:
    void place(const Remark& remark);
    void place(const Tally& tally);
    void place(const Facts& facts);
    void place(const Table& table);
    void place(const Figure& figure);
    void place(const Quote& quote);
    void place(const Listing& listing);
    void addHeading(const std::string& title);
    double heightOf(const Figure& figure) const;

    Flow* flow_;
    bool inSummary_;
    /// The free right half of the page beside the last figure, if there is one.
    std::optional<QRectF> beside_;
};

} // namespace faultline::views
