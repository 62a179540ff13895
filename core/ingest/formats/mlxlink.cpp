// mlxlink and mstlink, as text or with --json: one port's state, its cable and its bit error rate. The output
// does not name the port, so a line above it or the file's name must.
#include "core/base/number.h"
#include "core/base/scanner.h"
#include "core/base/text.h"
#include "core/ingest/fabric/node_listing.h"
#include "core/ingest/formats/registry.h"
#include "core/ingest/json_document.h"

#include <re2/re2.h>

namespace faultline::ingest {
namespace fabric::mlxlink {
namespace {

constexpr std::string_view firstHeading = "Operational Info";

bool detect(const Sample& sample) {
    return contains(sample.text(), firstHeading) && contains(sample.text(), "Physical state");
}

/// The port that a command, a title or a file's name speaks of.
struct Target {
    std::string adapter;
    std::uint16_t lid = 0;
    int port = 1;

    static std::optional<Target> in(std::string_view text) {
        static const RE2 named(R"((mlx\d_(?:[a-z]+_?)?\d+|mt\d{4}_pci\w*?\d+(?:\.\d)?))");
        static const RE2 inBand(R"(lid-(0x[[:xdigit:]]+|\d+))");
        static const RE2 numbered(R"([ _](?:-p|--port)[ _](\d{1,2}))");
        Target target;
        RE2::PartialMatch(text, numbered, &target.port);
        return RE2::PartialMatch(text, inBand, RE2::CRadix(&target.lid)) ||
                       RE2::PartialMatch(text, named, &target.adapter)
                   ? std::optional(target)
                   : std::nullopt;
    }
};

/// The fields of one run.
class Report {
public:
    Report(Target target, LineNumber line) : target_(std::move(target)), line_(line) {}

    /// Later sections have a "State" too.
    void add(std::string_view key, std::string_view value, LineNumber line) {
        fields_.try_emplace(std::string(trim(key)), trim(value) == "N/A" ? "" : trim(value), shortLine(line));
    }

    void addTo(const Transcript& transcript) {
        const auto [state, line] = fields_["State"];
        if (state.empty()) {
            transcript.file->skip(line_, "mlxlink's report is cut short before the port's state");
            return;
        }
        auto listing = listingOf(transcript, Listing::Tool::mlxlink, line_);
        const auto port =
            addAdapterPort(transcript, listing, target_.adapter, static_cast<std::uint8_t>(target_.port),
                           {.lid = target_.lid, .line = shortLine(line_)});
        if (target_.lid != 0) {
            listing.devices[0].subject = {Kind::networkSwitch};
        }
        std::string_view speed = fields_["Speed"].first;
        const LinkRate rate{rateIn(fields_["Width"].first).lanes,
                            take(speed, "IB-") ? linkSpeedNamed(speed) : LinkSpeed::unknown};
        listing.links.push_back({.port = port,
                                 .state = state == "Active" ? State::active : State::down,
                                 .rate = rate,
                                 .line = line});
        addCounts(listing, port);
        addNotes(listing, port);
        transcript.file->records.fabric.push_back(std::move(listing));
    }

private:
    void addCounts(Listing& listing, Listing::Port port) {
        // Where a link retransmits, only the symbol BER says what is lost in the end.
        const auto* rate = fields_["Symbol BER"].first.empty() ? "Effective Physical BER" : "Symbol BER";
        for (const auto& [key, counter] : {std::pair(rate, PortCounter::bitErrorRate),
                                           {"Link Down Counter", PortCounter::linkDowns},
                                           {"Link Error Recovery Counter", PortCounter::recoveries}}) {
            if (const auto value = parseNumber(fields_[key].first)) {
                addCount(listing,
                         {.port = port, .counter = counter, .value = *value, .line = fields_[key].second});
            }
        }
    }

    void addNotes(Listing& listing, Listing::Port port) {
        static const RE2 noFault("(?i)no issue|unplugged|closed by command|^$");
        if (const auto& [serial, line] = fields_["Vendor Serial Number"]; !serial.empty()) {
            listing.notes.push_back({port, Listing::Note::Kind::serial, serial, line});
        }
        // A port that has no cable fails to negotiate too.
        const bool hasCable = !listing.notes.empty() || listing.links[0].state == State::active;
        if (const auto& [advice, line] = fields_["Recommendation"];
            hasCable && !RE2::PartialMatch(advice, noFault)) {
            listing.notes.push_back({port, Listing::Note::Kind::complaint, shortened(advice, 160), line});
        }
    }

    Target target_;
    LineNumber line_;
    std::map<std::string, std::pair<std::string, std::uint32_t>> fields_;
};

using Rows = std::span<const Transcript::Row>;

/// `rows` start with the document, and the result is how many of them it takes.
std::size_t readJson(const Transcript& transcript, Rows rows, const Target& target) {
    std::string text;
    std::size_t taken = 0;
    for (int depth = 0; taken < rows.size() && (taken == 0 || depth > 0); ++taken) {
        const auto& row = rows[taken].text;
        forEachOutsideStrings(row, [&](std::size_t at) {
            depth += depthChange(row[at]);
            return true;
        });
        text.append(row).append("\n");
    }
    if (!contains(text, firstHeading)) {
        return taken;
    }
    Report report(target, rows[0].number);
    const auto document = readJsonDocument(text).root;
    const auto& output = document["result"]["output"];
    for (const auto* section :
         {"Operational Info", "Troubleshooting Info", "Physical Counters and BER Info", "Module Info"}) {
        for (const auto& [key, value] : output[section].fields()) {
            const auto lines = linesOfKey(text, key);
            report.add(key, value.text(), rows[lines.empty() ? 0 : lines[0] - 1].number);
        }
    }
    report.addTo(transcript);
    return taken;
}

void read(const Transcript& transcript) {
    const Rows rows(transcript.rows);
    if (std::ranges::none_of(rows, [](const auto& row) { return contains(row.text, firstHeading); })) {
        return;
    }
    const auto ofFile = Target::in(transcript.file->source().name()).value_or(Target());
    auto target = ofFile;
    std::optional<Report> report;
    const auto finish = [&] {
        if (report) {
            report->addTo(transcript);
        }
        report.reset();
    };
    for (std::size_t at = 0; at < rows.size(); ++at) {
        const auto text = trim(rows[at].text);
        if (text.starts_with('{')) {
            finish();
            at += readJson(transcript, rows.subspan(at), std::exchange(target, ofFile)) - 1;
        } else if (text == firstHeading) {
            finish();
            report.emplace(std::exchange(target, ofFile), rows[at].number);
        } else if (const auto named = Target::in(text)) {
            target = *named;
        } else if (const auto colon = text.find(": "); report && colon != std::string_view::npos) {
            report->add(text.substr(0, colon), text.substr(colon + 1), rows[at].number);
        }
    }
    finish();
}

} // namespace
} // namespace fabric::mlxlink

const Format mlxlinkFormat =
    transcriptFormat("mlxlink", "the output of mlxlink", fabric::mlxlink::detect, fabric::mlxlink::read);

} // namespace faultline::ingest
