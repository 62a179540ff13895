// The files under /sys/class/infiniband, as `grep -r .` prints them: a path, a colon and a value. A copy of
// the folder itself is turned into this before it is read.
#include "core/base/number.h"
#include "core/base/text.h"
#include "core/cluster/port_checks.h"
#include "core/ingest/checks/ports.h"
#include "core/ingest/fabric/node_listing.h"
#include "core/ingest/formats/registry.h"

#include <re2/re2.h>

namespace faultline::ingest {
namespace fabric::sysfs {
namespace {

bool detect(const Sample& sample) {
    static const RE2 own(R"((?m)(?:^|[ /])[\w.-]+/ports/\d+/(?:counters/\w+|state|rate):\d)");
    return contains(sample.text(), "/ports/") && RE2::PartialMatch(sample.text(), own);
}

struct File {
    std::string_view value;
    LineNumber line = 0;
};
/// By their paths below an adapter's or a port's folder.
using Files = std::map<std::string_view, File>;

struct Adapter {
    Files files;
    std::map<std::uint8_t, Files> ports;
};

File fileIn(const Files& files, std::string_view name) {
    const auto found = files.find(name);
    return found == files.end() ? File() : found->second;
}

/// "ACTIVE" of "4: ACTIVE".
std::string wordOfState(std::string_view value) {
    return std::string(trim(value.substr(value.find(':') + 1)));
}

class Reader {
public:
    explicit Reader(const Transcript& transcript) : transcript_(&transcript) {}

    void read(std::string_view text, LineNumber line) {
        static const RE2 path(
            R"((?:\S*/)?([\w.-]+)/(?:ports/(\d{1,2})/([\w/]+)|(fw_ver|hca_type|node_guid)):(.*))");
        std::array<re2::StringPiece, 5> parts;
        if (!containsAny(text, {"/ports/", "/fw_ver:", "/hca_type:", "/node_guid:"}) ||
            !RE2::FullMatch(text, path, parts.data(), &parts[1], &parts[2], &parts[3], &parts[4])) {
            above_ = text.empty() ? above_ : text;
            return;
        }
        const auto part = [&](std::size_t at) {
            return std::string_view(parts.at(at).data(), parts.at(at).size());
        };
        const auto name = part(part(1).empty() ? 3 : 2);
        const auto folder = [&]() -> Files& {
            auto& adapter = adapters_[part(0)];
            return part(1).empty() ? adapter.files
                                   : adapter.ports[static_cast<std::uint8_t>(*parseInteger(part(1)))];
        };
        const auto time = timeOnLine(std::exchange(above_, {}), transcript_->file->options().timeContext());
        if (time || folder().contains(name)) {
            // The command was run again.
            finish();
            time_ = time;
        }
        firstLine_ = firstLine_ == 0 ? line : firstLine_;
        folder()[name] = {trim(part(4)), line};
    }

    void finish() {
        auto listing = listingOf(*transcript_, Listing::Tool::sysfs, firstLine_, time_);
        ports::Listing checked{.tool = sysfsTool, .line = firstLine_};
        for (const auto& [name, adapter] : adapters_) {
            const auto firmware = fileIn(adapter.files, "fw_ver");
            const auto model = fileIn(adapter.files, "hca_type").value;
            if (firmware.line > 0) {
                transcript_->file->describe(
                    {Kind::adapter, transcript_->node, transcript_->file->text(name)},
                    {{Attribute::model, model}, {Attribute::firmware, firmware.value}}, listing.time,
                    listing.at(shortLine(firmware.line)));
            }
            for (const auto& [number, files] : adapter.ports) {
                addPort(listing, name, adapter, number, files);
                if (const auto state = fileIn(files, "state");
                    state.line > 0 && files.contains("link_layer")) {
                    const auto rate = fileIn(files, "rate").value;
                    checked.ports.push_back({.adapter = std::string(name),
                                             .number = std::to_string(number),
                                             .model = std::string(model),
                                             .line = state.line,
                                             .state = wordOfState(state.value),
                                             .physicalState = wordOfState(fileIn(files, "phys_state").value),
                                             .rate = parseNumber(rate.substr(0, rate.find(' '))).value_or(0),
                                             .linkLayer = fileIn(files, "link_layer").value == "Ethernet"
                                                              ? "Ethernet"
                                                              : "InfiniBand"});
                }
            }
        }
        ports::report(*transcript_, std::move(checked));
        if (!listing.devices.empty()) {
            transcript_->file->records.fabric.push_back(std::move(listing));
        }
        adapters_.clear();
        firstLine_ = 0;
    }

private:
    void addPort(Listing& listing, std::string_view name, const Adapter& adapter, std::uint8_t number,
                 const Files& files) const {
        if (files.empty()) {
            return;
        }
        const bool isEthernet = fileIn(files, "link_layer").value == "Ethernet";
        const auto port =
            addAdapterPort(*transcript_, listing, name, number,
                           {.guid = guidIn(fileIn(adapter.files, "node_guid").value),
                            .lid = static_cast<std::uint16_t>(guidIn(fileIn(files, "lid").value)),
                            .line = shortLine(files.begin()->second.line)});
        if (const auto state = fileIn(files, "state"); state.line > 0) {
            const auto word = wordOfState(state.value);
            const auto ifUp = word == "ACTIVE" ? State::active : State::idle;
            // "400 Gb/sec (4X NDR)". An Ethernet port has such words too, which mean nothing.
            const auto rate = fileIn(files, "rate");
            listing.links.push_back(
                {.port = port,
                 .state = word == "DOWN" ? State::down : ifUp,
                 .rate = isEthernet ? LinkRate() : rateIn(rate.value.substr(rate.value.find('(') + 1)),
                 .line = shortLine(rate.line > 0 && word == "ACTIVE" ? rate.line : state.line)});
        }
        constexpr std::string_view folder = "counters/";
        for (const auto& [path, file] : files) {
            const auto counter =
                path.starts_with(folder) ? counterNamed(path.substr(folder.size())) : std::nullopt;
            if (const auto value = parseNumber(file.value); counter && value) {
                addCount(listing,
                         {.port = port, .counter = *counter, .value = *value, .line = shortLine(file.line)});
            }
        }
    }

    const Transcript* transcript_;
    std::map<std::string_view, Adapter> adapters_;
    LineNumber firstLine_ = 0;
    std::optional<Time> time_;
    /// The last line of another program.
    std::string_view above_;
};

} // namespace
} // namespace fabric::sysfs

const Format infinibandSysfsFormat =
    transcriptFormat("infiniband-sysfs", "the files under /sys/class/infiniband", fabric::sysfs::detect,
                     readLineByLine<fabric::sysfs::Reader>);

} // namespace faultline::ingest
