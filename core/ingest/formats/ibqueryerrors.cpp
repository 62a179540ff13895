// ibqueryerrors: the counters above their thresholds, port by port. With --report-port, each port's link
// follows.
#include "core/base/ranges.h"
#include "core/base/scanner.h"
#include "core/base/text.h"
#include "core/ingest/fabric/link_line.h"
#include "core/ingest/fabric/subnet_reader.h"
#include "core/ingest/formats/registry.h"

#include <re2/re2.h>

namespace faultline::ingest {
namespace fabric::ibqueryerrors {
namespace {

class Reader : public SubnetReader {
public:
    using SubnetReader::SubnetReader;

    bool read(std::string_view text, LineNumber line) override {
        if (take(text, "Errors for ")) {
            readHeading(text);
        } else if (take(text, "GUID ")) {
            readCounts(text, line);
        } else if (take(text, "Link info:")) {
            readLink(text, line);
        } else if (take(text, "##")) {
            readSummary(trim(text), line);
        } else {
            return false;
        }
        return true;
    }

private:
    SubnetBuilder& query(LineNumber line) {
        const bool isNew = !isInRun();
        auto& started = run(Listing::Tool::ibqueryerrors, line);
        if (isNew) {
            std::fill_n(started.listing.counters.begin(), indexOf(PortCounter::bitErrorRate), true);
        }
        return started;
    }

    /// Only a switch has its GUID before its description.
    void readHeading(std::string_view text) {
        if (hasSummary_) {
            endRun();
        }
        const auto open = text.find('"');
        const auto close = text.rfind('"');
        kind_ = text.starts_with("0x") ? Kind::networkSwitch : Kind::adapter;
        description_ = close > open ? text.substr(open + 1, close - open - 1) : "";
    }

    /// "0x2c90300001234 port 7: [SymbolErrorCounter == 12] [PortXmitWait == 1833 (1.790K)]"
    void readCounts(std::string_view text, LineNumber line) {
        std::uint64_t guid = 0;
        std::uint8_t number = 0;
        port_.reset();
        // The row for port ALL repeats the others.
        if (!takeHex(text, guid) || !take(text, " port ") || !takePortNumber(text, number) ||
            !take(text, ':')) {
            return;
        }
        auto& run = query(line);
        port_ = {run.device({guid, 0}, {.kind = kind_, .description = description_, .portGuid = guid}, line),
                 number};
        run.listing.counted.push_back(*port_);
        for (auto field : split(text, '[')) {
            const auto counter = counterNamed(takeWord(field));
            if (std::uint64_t value = 0;
                counter && take(field, "== ") && takeDecimal(field, value) && contains(field, "]")) {
                addCount(run.listing, {.port = *port_,
                                       .counter = *counter,
                                       .value = static_cast<double>(value),
                                       .line = shortLine(line)});
            }
        }
    }

    void readLink(std::string_view text, LineNumber line) {
        const auto link = linkOnLine(text);
        if (!link || !port_) {
            return;
        }
        auto& run = query(line);
        run.listing.devices[port_->device].lid = link->own.lid;
        std::optional<Listing::Port> peer;
        if (const auto& end = link->peer) {
            peer = {run.device({end->portGuid, 0},
                               {.description = end->description, .portGuid = end->portGuid, .lid = end->lid},
                               line),
                    end->port};
        }
        run.link({*port_, peer, link->state, link->rate, link->best, shortLine(line)});
    }

    void readSummary(std::string_view text, LineNumber line) {
        std::uint64_t number = 0;
        if (take(text, "Summary:") && takeDecimal(text, number)) {
            if (hasSummary_) {
                endRun();
            }
            query(line).listing.devicesAsked = static_cast<std::uint32_t>(number);
            hasSummary_ = true;
        } else if (hasSummary_ && take(text, "Suppressed:")) {
            for (const auto counter : mappedIfPresent(words(text), counterNamed)) {
                query(line).listing.counters.at(indexOf(counter)) = false;
            }
        } else if (hasSummary_ && takeDecimal(text, number) && take(text, " ports checked")) {
            query(line).listing.portsAsked = static_cast<std::uint32_t>(number);
        } else if (hasSummary_ && take(text, " PMA query failures")) {
            file().warn(line, "the tool could not read counters {}, so it may have missed errors",
                        counted(number, "time"));
        }
    }

    void conclude(SubnetBuilder& /*run*/) override {
        port_.reset();
        if (!std::exchange(hasSummary_, false)) {
            file().skip(
                0, "it is cut short before its summary, so a port that is not in it may have errors too");
        }
    }

    /// Of the last heading.
    std::optional<Kind> kind_;
    std::string description_;
    std::optional<Listing::Port> port_;
    bool hasSummary_ = false;
};

bool detect(const Sample& sample) {
    static const RE2 own(
        R"((?m)^Errors for (?:0x\w+ )?".*\s+GUID 0x|^## Summary: \d+ nodes checked, \d+ bad nodes)");
    return containsAny(sample.text(), {"Errors for ", "## Summary: "}) &&
           RE2::PartialMatch(sample.text(), own);
}

} // namespace
} // namespace fabric::ibqueryerrors

std::unique_ptr<fabric::SubnetReader> fabric::ibqueryerrorsReader(Parse& file) {
    return std::make_unique<ibqueryerrors::Reader>(file);
}

const Format ibqueryerrorsFormat{"ibqueryerrors", "the output of ibqueryerrors",
                                 fabric::ibqueryerrors::detect, fabric::parseSubnets};

} // namespace faultline::ingest
