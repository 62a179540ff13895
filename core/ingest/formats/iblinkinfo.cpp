// iblinkinfo: each port of each switch and adapter, with the state of its link. With --line, each line names
// its own device.
#include "core/base/scanner.h"
#include "core/base/text.h"
#include "core/ingest/fabric/link_line.h"
#include "core/ingest/fabric/subnet_reader.h"
#include "core/ingest/formats/registry.h"

#include <re2/re2.h>

namespace faultline::ingest {
namespace fabric::iblinkinfo {
namespace {

/// The far end has no GUID, and without a subnet manager no device has a LID.
SubnetBuilder::Key keyOf(const LinkLine::End& end) {
    return {end.lid != 0 ? end.lid : std::hash<std::string_view>()(end.description), 0};
}

class Reader : public SubnetReader {
public:
    using SubnetReader::SubnetReader;

    bool read(std::string_view text, LineNumber line) override {
        if (readHeading(text)) {
            return true;
        }
        if (!contains(text, "==(")) {
            return false;
        }
        // The rows of --diff begin with a mark, and are of two moments.
        if (auto link = linkOnLine(text)) {
            if (!add(*link, line)) {
                // The command was run again.
                endRun();
                add(*link, line);
            }
        } else {
            file().skip(line, "not a whole line of a port");
        }
        return true;
    }

private:
    /// "Switch: 0x0002c90300001234 leaf1:", "CA: gpu01 mlx5_0:". Older versions put no colon after "Switch".
    bool readHeading(std::string_view text) {
        std::uint64_t guid = 0;
        if (!text.ends_with(':')) {
            return false;
        }
        if (take(text, "CA: ")) {
            kind_ = Kind::adapter;
        } else if (take(text, "Router: ")) {
            kind_ = Kind::router;
        } else if ((take(text, "Switch: ") || take(text, "Switch ")) && takeHex(text, guid)) {
            kind_ = Kind::networkSwitch;
        } else {
            return false;
        }
        guid_ = guid;
        description_ = trim(text.substr(0, text.size() - 1));
        return true;
    }

    bool add(LinkLine link, LineNumber line) {
        auto& own = link.own;
        const bool isUnderHeading = own.description.empty();
        if (isUnderHeading) {
            own.description = description_;
            own.portGuid = own.portGuid != 0 ? own.portGuid : guid_;
        }
        auto& listed = run(Listing::Tool::iblinkinfo, line);
        const auto portOf = [&](const LinkLine::End& end, std::optional<Kind> kind) {
            return Listing::Port{
                listed.device(
                    keyOf(end),
                    {.kind = kind, .description = end.description, .portGuid = end.portGuid, .lid = end.lid},
                    line),
                end.port};
        };
        listsAdapters_ = listsAdapters_ || !isUnderHeading || kind_ == Kind::adapter;
        return listed.link({.port = portOf(own, isUnderHeading ? kind_ : std::nullopt),
                            .peer = link.peer ? std::optional(portOf(*link.peer, {})) : std::nullopt,
                            .state = link.state,
                            .rate = link.rate,
                            .best = link.best,
                            .line = shortLine(line)});
    }

    void conclude(SubnetBuilder& run) override {
        // With --switches-only, an adapter has no line of its own.
        run.listing.isWhole = run.hasBothEnds(!std::exchange(listsAdapters_, false));
        if (!run.listing.isWhole) {
            file().warn(
                0,
                "it shows only part of its fabric, or is cut short. A cable that is not in it is not taken "
                "for missing");
        }
    }

    /// Of the last heading.
    std::optional<Kind> kind_;
    std::uint64_t guid_ = 0;
    std::string description_;
    bool listsAdapters_ = false;
};

bool detect(const Sample& sample) {
    static const RE2 port(R"((?m)^\s*(?:0x[0-9a-f]{16} +(?:"[^"\n]*" +)?)?\d+ +\d+\[[ \d]*\] ==\()");
    return contains(sample.text(), ")==>") && RE2::PartialMatch(sample.text(), port);
}

} // namespace
} // namespace fabric::iblinkinfo

std::unique_ptr<fabric::SubnetReader> fabric::iblinkinfoReader(Parse& file) {
    return std::make_unique<iblinkinfo::Reader>(file);
}

const Format iblinkinfoFormat{"iblinkinfo", "the output of iblinkinfo", fabric::iblinkinfo::detect,
                              fabric::parseSubnets};

} // namespace faultline::ingest
