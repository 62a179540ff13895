#include "core/present/short_names.h"

#include "core/base/ranges.h"

namespace faultline {
namespace {

constexpr std::string_view cutMark = "…";
constexpr std::string_view uuidForm = "xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx";

bool endsInUuid(std::string_view name) {
    return name.size() >= uuidForm.size() &&
           std::ranges::equal(
               name.substr(name.size() - uuidForm.size()), uuidForm, [](char given, char wanted) {
                   return wanted == '-' ? given == '-'
                                        : std::string_view("0123456789abcdefABCDEF").find(given) !=
                                              std::string_view::npos;
               });
}

std::string shortNameOf(const std::string& name, const Snapshot& snapshot) {
    if (!endsInUuid(name)) {
        return name;
    }
    const auto start = name.substr(0, name.size() - uuidForm.size() + uuidForm.find('-'));
    const auto alike =
        countIf(snapshot.records().hosts, [&](const std::string& host) { return host.starts_with(start); });
    return alike > 1 ? name : start + std::string(cutMark);
}

} // namespace

std::optional<NodeId> findShownNode(const Snapshot& snapshot, std::string_view name) {
    if (const auto node = snapshot.findNode(name); node || !name.ends_with(cutMark)) {
        return node;
    }
    name.remove_suffix(cutMark.size());
    const auto& hosts = snapshot.records().hosts;
    const auto found =
        std::ranges::find_if(hosts, [&](const std::string& host) { return host.starts_with(name); });
    return found == hosts.end()
               ? std::nullopt
               : std::optional(idAt<NodeId>(static_cast<std::size_t>(found - hosts.begin())));
}

Phrase withShortNames(const Phrase& phrase, const Snapshot& snapshot) {
    Phrase shorter;
    for (const auto& span : phrase.spans()) {
        shorter += span.isHost ? Phrase(Host{shortNameOf(span.text, snapshot)}) : Phrase(span.text);
    }
    return shorter;
}

} // namespace faultline
