// perfquery, with or without -x: the counters of ports, each known only by its LID and its number.
#include "core/base/number.h"
#include "core/base/text.h"
#include "core/ingest/fabric/node_listing.h"
#include "core/ingest/formats/registry.h"

#include <re2/re2.h>

#include <set>

namespace faultline::ingest {
namespace fabric::perfquery {
namespace {

const RE2 heading(R"(# Port (?:extended )?counters: Lid (\d+).* port (\d+)(?: \(.*)?)");

bool detect(const Sample& sample) {
    return contains(sample.text(), "counters: Lid ") && RE2::PartialMatch(sample.text(), heading);
}

class Reader {
public:
    explicit Reader(const Transcript& transcript) : transcript_(&transcript) {}

    void read(std::string_view text, LineNumber line) {
        if (text.starts_with("# Port ")) {
            readHeading(text, line);
        } else if (const auto colon = text.find(":."); colon != std::string_view::npos && port_) {
            const auto counter = counterNamed(text.substr(0, colon));
            const auto value = parseNumber(text.substr(text.find_last_of('.') + 1));
            if (counter && value) {
                addCount(*listing_,
                         {.port = *port_, .counter = *counter, .value = *value, .line = shortLine(line)});
            }
        } else if (!text.empty()) {
            above_ = text;
        }
    }

    void finish() {
        if (listing_) {
            if (listing_->counted.empty()) {
                transcript_->file->warn(listing_->evidence.line,
                                        "it has no counters of errors: run perfquery without -x too");
            }
            for (auto& device : listing_->devices) {
                device.subject =
                    switches_.contains(device.lid) ? Subject{Kind::networkSwitch} : device.subject;
            }
            transcript_->file->records.fabric.push_back(std::move(*listing_));
        }
        listing_.reset();
        port_.reset();
        seen_.clear();
    }

private:
    void readHeading(std::string_view text, LineNumber line) {
        constexpr int allPorts = 255;
        constexpr int mostPortsOfAdapter = 2;
        std::uint16_t lid = 0;
        int number = 0;
        port_.reset();
        if (!RE2::FullMatch(text, heading, &lid, &number)) {
            return;
        }
        if (number >= allPorts) {
            transcript_->file->warn(
                line, "the sum over all ports names no cable: run perfquery with -l as well as -a");
            return;
        }
        const auto time = timeOnLine(std::exchange(above_, {}), transcript_->file->options().timeContext());
        const auto key = std::tuple(lid, number, contains(text, "extended"));
        if (time || seen_.contains(key)) {
            finish();
        }
        seen_.insert(key);
        if (!listing_) {
            listing_ = listingOf(*transcript_, Listing::Tool::perfquery, line, time);
        }
        port_ = addAdapterPort(*transcript_, *listing_, "", static_cast<std::uint8_t>(number),
                               {.lid = lid, .line = shortLine(line)});
        // It may have been asked about any device of the fabric, and not about its own node's.
        if (number > mostPortsOfAdapter) {
            switches_.insert(lid);
        }
    }

    const Transcript* transcript_;
    std::optional<Listing> listing_;
    std::optional<Listing::Port> port_;
    std::set<std::tuple<std::uint16_t, int, bool>> seen_;
    std::set<std::uint16_t> switches_;
    /// The last line of another program.
    std::string_view above_;
};

} // namespace
} // namespace fabric::perfquery

const Format perfqueryFormat =
    transcriptFormat("perfquery", "the output of perfquery", fabric::perfquery::detect,
                     readLineByLine<fabric::perfquery::Reader>);

} // namespace faultline::ingest
