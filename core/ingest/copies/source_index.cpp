#include "core/ingest/copies/source_index.h"

#include "core/base/ranges.h"
#include "core/cluster/output_names.h"
#include "core/cluster/pods.h"
#include "core/ingest/formats/registry.h"

#include <algorithm>

namespace faultline::ingest {
namespace {

std::string openingKey(const Source& source) {
    return source.provenance.opening + source.host;
}

/// Two jobs, or two ranks of one, may well print the same. Then only their files' names tell them apart.
bool areOfTwoProcesses(const Source& a, const Source& b) {
    if (const auto podOfA = containerInPath(a.path), podOfB = containerInPath(b.path); podOfA && podOfB) {
        return podOfA->pod != podOfB->pod;
    }
    if (b.format != jobOutputFormat.name && b.format != flightRecorderFormat.name) {
        return false;
    }
    const auto ofA = outputNameOf(a.path);
    const auto ofB = outputNameOf(b.path);
    return std::tie(ofA.stem, ofA.number, ofA.process, ofA.attempt) !=
           std::tie(ofB.stem, ofB.number, ofB.process, ofB.attempt);
}

/// Prefers a copy that is certainly the same file to one that only has the same path.
template <typename Nearness>
Source* nearestCopy(const std::vector<Source*>& copies, const Source& source, Nearness nearness) {
    const auto found = std::ranges::max_element(
        copies, {}, [&](const Source* copy) { return std::pair(copy->isSameFile(source), nearness(*copy)); });
    return found == copies.end() ? nullptr : *found;
}

} // namespace

Source& SourceIndex::add(Source source) {
    auto& added = sources_.emplace_back(std::move(source));
    for (const auto& place : added.places()) {
        byPlace_[place].push_back(&added);
    }
    if (added.status == SourceStatus::duplicate) {
        duplicates_[added.hash + added.host].push_back(&added);
    }
    if (added.usable()) {
        byContent_[added.hash + added.host].push_back(&added);
        for (const auto& copy : added.provenance.earlierCopies) {
            byContent_[copy.hash + added.host].push_back(&added);
        }
        if (!added.provenance.opening.empty()) {
            byOpening_[openingKey(added)].push_back(&added);
        }
    }
    return added;
}

std::vector<Source*> SourceIndex::find(const Map& map, const std::string& key) const {
    const auto found = map.find(key);
    return found == map.end() ? std::vector<Source*>()
                              : filtered(found->second, [&](auto* each) { return holds(*each); });
}

Source* SourceIndex::twinOf(const Source& source, const std::string& hash) const {
    for (auto* other : find(byContent_, hash + source.host)) {
        // A table that reverts to earlier content has lost rows, while a log only ever gains lines.
        const bool isTwin = other->hash == hash ? other->date == source.date || !other->date || !source.date
                                                : !other->provenance.opening.empty();
        if (isTwin && !areOfTwoProcesses(source, *other)) {
            return other;
        }
    }
    return nullptr;
}

std::vector<Source*> SourceIndex::at(const Source& source) const {
    std::vector<Source*> found;
    for (const auto& place : source.places()) {
        std::ranges::copy(find(byPlace_, place), std::back_inserter(found));
    }
    std::ranges::sort(found, {}, &Source::id);
    found.erase(std::ranges::unique(found).begin(), found.end());
    return found;
}

Source* SourceIndex::earlierReadingOf(const Source& source, const std::string& hash) const {
    for (auto* other : at(source)) {
        const bool isUntouched = other->provenance.identity.empty()
                                     ? source.hasPathOf(*other) && source.modified <= other->modified
                                     : source.isSameFile(*other) && source.modified == other->modified;
        const bool isRewritten =
            source.isSameFile(*other) && source.host == other->host && !source.provenance.collected;
        if (other->usable() && other->hash == hash && (isUntouched || isRewritten)) {
            return other;
        }
    }
    return nullptr;
}

std::vector<Source*> SourceIndex::unusedAt(const Source& source) const {
    return filtered(at(source), [&](const Source* other) {
        return !other->usable() &&
               (other->path == source.path || other->hasPathOf(source) || other->isSameFile(source));
    });
}

std::vector<Source*> SourceIndex::duplicatesOf(const Source& source) const {
    auto found = find(duplicates_, source.hash + source.host);
    for (const auto& copy : source.provenance.earlierCopies) {
        std::ranges::copy(find(duplicates_, copy.hash + source.host), std::back_inserter(found));
    }
    return found;
}

std::vector<Source*> SourceIndex::usableAt(const Source& source) const {
    return filtered(at(source),
                    [&](const Source* other) { return other->usable() && other->host == source.host; });
}

Source* SourceIndex::copyBefore(const Source& source) const {
    const auto copies = filtered(usableAt(source), [&](auto* copy) { return source.isLaterCopyOf(*copy); });
    return nearestCopy(copies, source, [](const Source& copy) { return copy.imported; });
}

Source* SourceIndex::copyAfter(const Source& source) const {
    const auto copies = filtered(usableAt(source), [&](auto* copy) { return copy->isLaterCopyOf(source); });
    return nearestCopy(copies, source, [&](const Source& copy) { return source.imported - copy.imported; });
}

Source* SourceIndex::lastAt(const std::string& place) const {
    const auto found = filtered(find(byPlace_, place), &Source::usable);
    return found.empty() ? nullptr : std::ranges::max(found, {}, &Source::imported);
}

std::vector<Source*> SourceIndex::openingLike(const Source& source) const {
    // If a whole fleet's logs start alike, comparing every pair would take hours.
    constexpr std::size_t most = 8;
    auto found =
        source.provenance.opening.empty() ? std::vector<Source*>() : find(byOpening_, openingKey(source));
    std::erase_if(found, [&](const Source* other) { return other->imported >= source.imported; });
    std::ranges::stable_sort(found, std::greater(), &Source::imported);
    found.resize(std::min(found.size(), most));
    return found;
}

} // namespace faultline::ingest
