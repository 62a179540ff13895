#include "core/features/failures/own_classes.h"

#include "core/base/ranges.h"

#include <algorithm>
#include <map>

namespace faultline::failures {

std::string_view ownClassOf(const Outage& outage) {
    const auto record =
        std::ranges::find_if(outage.records, [](const Downtime* each) { return !each->category.empty(); });
    return outage.kind != OutageClass::unknown || outage.overruled || record == outage.records.end()
               ? std::string_view()
               : std::string_view((*record)->category);
}

std::string_view classLabelOf(const Outage& outage) {
    const auto own = ownClassOf(outage);
    return own.empty() ? termOf(outage.kind).label : own;
}

std::vector<OwnClass> ownClassesOf(const Outages& outages, std::span<const OutageAt> among) {
    std::map<std::string_view, std::size_t> counts;
    std::ranges::for_each(among, [&](OutageAt at) { ++counts[ownClassOf(outages.all[at])]; });
    counts.erase("");
    auto classes = mapped(counts, [](const auto& count) { return OwnClass{count.first, count.second}; });
    std::ranges::stable_sort(classes, std::greater(), &OwnClass::outages);
    return classes;
}

ClassTones::ClassTones(const Outages& outages) {
    constexpr std::array tones = {Tone::firstClass, Tone::secondClass, Tone::thirdClass, Tone::fourthClass};
    const auto classes =
        ownClassesOf(outages, indexesWhere<OutageAt>(outages.all.size(), [](OutageAt) { return true; }));
    for (const auto& each : firstOf(classes, tones.size())) {
        named_.emplace_back(each.name, tones.at(named_.size()));
    }
    leavesSomeOut_ = classes.size() > tones.size();
}

Tone ClassTones::of(const Outage& outage) const {
    const auto found =
        std::ranges::find(named_, ownClassOf(outage), [](const auto& each) { return each.first; });
    return found != named_.end() ? found->second : termOf(outage.kind).tone;
}

} // namespace faultline::failures
