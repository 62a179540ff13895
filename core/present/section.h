#pragma once

#include "core/cluster/quote.h"
#include "core/present/figure.h"
#include "core/present/table.h"

#include <string>
#include <variant>
#include <vector>

namespace faultline {

/// A labelled number or word, such as "Median: 1,849.2".
struct Fact {
    std::string label;
    std::string value;
    Tone tone = Tone::plain;
    std::string detail = {};
};

/// Numbers shown large, side by side.
struct Tally {
    std::vector<Fact> counts;
};

struct Facts {
    enum class Layout : std::uint8_t { inLine, list };

    std::string title;
    std::vector<Fact> items;
    Layout layout = Layout::inLine;
};

/// Text to be copied unchanged, such as commands.
struct Listing {
    std::string title;
    std::string text;
};

/// Facts and tables with nothing in them are left out when a section is shown.
using Block = std::variant<Remark, Tally, Facts, Table, Figure, Quote, Listing>;

/// A titled part of a report, of the terminal's output or of the inspector.
struct Section {
    std::string title;
    std::vector<Block> blocks;
};

} // namespace faultline
