#include "core/ingest/detect.h"

#include "core/base/text.h"
#include "core/ingest/formats/registry.h"
#include "core/ingest/own_output.h"
#include "core/ingest/tables/vocabulary.h"

#include <algorithm>
#include <array>
#include <set>

namespace faultline::ingest {
namespace {

/// A file that starts with binary bytes is tried only as a log, since a crash can leave such bytes in one.
const Format* chooseFormat(const Sample& sample, bool binary) {
    if (trim(sample.text()).empty()) {
        return nullptr;
    }
    if (!sample.options().format.empty()) {
        const auto& named = formatNamed(sample.options());
        return binary && !named.isLog() ? nullptr : &named;
    }
    return firstFormatFor(sample, binary);
}

/// Whether a format reads the host labels of pdsh and the like, to learn which node each line is about.
bool readsRelays(const Format* format) {
    static constexpr std::array all = {&clusterUuidFormat,  &ipmiSdrFormat,    &ncclTextFormat,
                                       &nvidiaSmiCsvFormat, &patternLogFormat, &prometheusTextFormat,
                                       &thermalFormat,      &jobOutputFormat,  &nvidiaSmiInventoryFormat};
    return format != nullptr &&
           (format->readTranscript != nullptr || format->hasSections || std::ranges::count(all, format) > 0);
}

/// A table about one node has no node column, so stripping the host labels would mix up several nodes' rows.
bool mixesNodes(const Sample& marked, const Detected& bare) {
    if (bare.format->isLog() || !bare.sample.table() ||
        std::ranges::any_of(bare.sample.table()->header,
                            [](const auto& heading) { return roleOfHeading(heading) == "node"; })) {
        return false;
    }
    RelayReader reader(bare.sample.relay());
    std::set<std::string> hosts;
    for (std::string_view line : marked.lines()) {
        reader.take(line);
        hosts.insert(reader.hosts());
    }
    hosts.erase("");
    return hosts.size() > 1 || reader.namesSeveral();
}

} // namespace

const Format* firstFormatFor(const Sample& sample, bool onlyLogs) {
    if (patternLogFormat.detect(sample)) {
        return &patternLogFormat;
    }
    const auto all = formats();
    const auto found = std::ranges::find_if(
        all, [&](const Format* format) { return (!onlyLogs || format->isLog()) && format->detect(sample); });
    return found == all.end() ? nullptr : *found;
}

Detected detectFormat(std::string_view head, const ReadOptions& options, bool binary) {
    Detected marked{{head, options}};
    // Tried first, since Faultline's own reports quote lines of every other format.
    if (ownOutputFormat.detect(marked.sample)) {
        marked.format = &ownOutputFormat;
        return marked;
    }
    marked.format = chooseFormat(marked.sample, binary);
    const auto relay = relayOf(marked.sample.lines());
    if (relay == Relay::none || readsRelays(marked.format)) {
        return marked;
    }
    Detected bare{{head, options, relay}};
    bare.format = chooseFormat(bare.sample, binary);
    if (bare.format != nullptr && bare.format->readTranscript != nullptr) {
        // The labels misled a detector ("gpu07:" looks like a GEMM column), but they still name the nodes.
        marked.format = bare.format;
        return marked;
    }
    return bare.format == nullptr || mixesNodes(marked.sample, bare) ? marked : bare;
}

} // namespace faultline::ingest
