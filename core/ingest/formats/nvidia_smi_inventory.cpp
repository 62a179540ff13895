// nvidia-smi --query-gpu=... --format=csv, where the query asks for no reading: only for each GPU's serial,
// versions and settings. The node stands before each line, as pdsh puts it, or in a column.
#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/ingest/checks/nvidia_inventory.h"
#include "core/ingest/formats/registry.h"
#include "core/ingest/logs/host_in_path.h"
#include "core/ingest/logs/scanner.h"
#include "core/ingest/tables/vocabulary.h"

#include <re2/re2.h>

namespace faultline::ingest {
namespace smi_inventory {
namespace {

using Cells = std::vector<std::string>;

/// A spreadsheet may have saved it with another separator.
char separatorOf(std::string_view header) {
    const auto at = header.find_first_of(",;\t");
    return at == std::string_view::npos ? ',' : header[at];
}

/// As nvidia-smi spells them: in lower case, but for their units.
Cells headingsOf(std::string_view line) {
    Cells cells;
    splitCells(line, separatorOf(line), cells);
    for (auto& cell : cells) {
        const auto unit = std::min(cell.find(" ["), cell.size());
        cell = lower(cell.substr(0, unit)) + cell.substr(unit);
    }
    return cells;
}

bool isHeader(const Cells& cells) {
    static const RE2 setting(
        R"(timestamp|count|(?:compute|persistence|display)_[a-z_]+|(?:pci|inforom|(?:ecc|mig)\.mode)\.[a-z_.]+|)"
        R"(memory\.total \[MiB\]|(?:enforced\.)?power\.(?:\w+_)?limit \[W\])");
    const auto own = countIf(cells, NvidiaInventory::isColumn);
    // A table of the site's own may have a column "serial" too, but no GPU's index, bus or driver.
    return own >= 2 && NvidiaInventory(cells).identifiesOrSetsUp() &&
           std::ranges::any_of(cells,
                               [](const auto& cell) {
                                   return NvidiaInventory::isColumn(cell) && cell != "name" &&
                                          cell != "serial" && cell != "uuid";
                               }) &&
           std::ranges::all_of(cells, [](const auto& cell) {
               return cell.empty() || NvidiaInventory::isColumn(cell) || RE2::FullMatch(cell, setting) ||
                      roleOfHeading(cell) == "node";
           });
}

Relay relayUnderComments(const Sample& sample) {
    return relayOf(filtered(sample.lines(), [](const std::string& line) { return !line.starts_with('#'); }));
}

bool detect(const Sample& sample) {
    constexpr std::size_t headerWithin = 12;
    RelayReader relay(relayUnderComments(sample));
    for (std::string_view line : firstOf(sample.lines(), headerWithin)) {
        if (relay.take(line) && isHeader(headingsOf(line))) {
            // With times and a limit of power, it is a series to plot.
            return sample.options().map.empty() && !(contains(line, "timestamp") && contains(line, "[W]"));
        }
    }
    return false;
}

class Reader {
public:
    explicit Reader(Parse& file) : file_(&file), relay_(relayUnderComments(file.sample())) {}

    void read(const Line& line) {
        auto text = line.text;
        if (isRelaysRemark(text) || !relay_.take(text) || trim(text).empty() || text.starts_with('#')) {
            return;
        }
        if (text == headerLine_) {
            return;
        }
        splitCells(text, separator_, cells_);
        if ((!inventory_ || std::ranges::any_of(cells_, NvidiaInventory::isColumn)) &&
            std::ranges::any_of(headingsOf(text), NvidiaInventory::isColumn)) {
            headerLine_ = text;
            separator_ = separatorOf(text);
            header_ = headingsOf(text);
            inventory_ = NvidiaInventory(header_);
            nodeColumn_ = columnWhere([](const auto& cell) { return roleOfHeading(cell) == "node"; });
            timeColumn_ = columnWhere([](const auto& cell) { return cell == "timestamp"; });
        } else if (!inventory_ || cells_.size() != header_.size()) {
            file_->skip(line.number, "not a row of a GPU: " + shortened(text, 80));
        } else if (!line.ended && isLastCellCut()) {
            file_->skip(line.number, "the listing is cut short inside this row");
        } else {
            const auto time =
                timeColumn_ ? parseTime(cells_[*timeColumn_], file_->options().timeContext()) : std::nullopt;
            inventory_->add(*file_, nodeOfRow(), cells_, line.number, time ? time : file_->source().date);
            lastCell_ = cells_.back();
        }
    }

private:
    std::optional<std::size_t> columnWhere(auto test) const {
        const auto found = std::ranges::find_if(header_, test);
        return found == header_.end() ? std::nullopt : std::optional<std::size_t>(found - header_.begin());
    }

    /// Half a version would be taken for another version. An editor may only have dropped the line end.
    bool isLastCellCut() const {
        const auto& last = cells_.back();
        return last.size() < lastCell_.size() && !last.ends_with(']') && !last.ends_with(" W") &&
               !last.ends_with("abled");
    }

    NodeId nodeOfRow() {
        // Since driver 590 a GPU has a host name of its own, which is seldom set.
        if (nodeColumn_ && isHostName(cells_[*nodeColumn_]) && relay_.hosts().empty()) {
            return file_->node(cells_[*nodeColumn_]);
        }
        if (!relay_.hosts().empty() && !relay_.namesSeveral()) {
            return file_->node(relay_.hosts());
        }
        if (!own_) {
            own_ = file_->givenHost();
        }
        if (!own_) {
            const auto& host = file_->source().host = file_->pathHost();
            file_->warn(0, warningOfHostByPath(host));
            own_ = host.empty() ? noNode : file_->node(host);
        }
        return *own_;
    }

    Parse* file_;
    RelayReader relay_;
    std::string headerLine_;
    char separator_ = ',';
    Cells header_;
    Cells cells_;
    std::string lastCell_;
    std::optional<NvidiaInventory> inventory_;
    std::optional<std::size_t> nodeColumn_;
    std::optional<std::size_t> timeColumn_;
    std::optional<NodeId> own_;
};

void parse(Parse& file) {
    Reader reader(file);
    while (const auto line = file.lines().next()) {
        reader.read(*line);
    }
}

} // namespace
} // namespace smi_inventory

const Format nvidiaSmiInventoryFormat{"nvidia-smi-inventory", "an inventory from nvidia-smi --query-gpu",
                                      smi_inventory::detect, smi_inventory::parse};

} // namespace faultline::ingest
