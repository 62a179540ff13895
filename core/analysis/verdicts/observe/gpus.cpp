#include "core/analysis/verdicts/observe/observe.h"

#include <fmt/format.h>

namespace faultline::verdicts {

void observeGpus(const ServiceRecord& service, Observed& out) {
    std::map<std::string_view, findings::Observation> wornOut;
    for (const auto& each : out.observations) {
        if (each.effect == findings::Effect::opens &&
            each.fault->faultClass == catalog::FaultClass::wornOut && !each.subject.serial.empty()) {
            wornOut.try_emplace(each.subject.serial, each);
        }
    }
    for (const auto& [node, sightings] : service.gpus.all()) {
        for (const auto& seen : sightings) {
            const findings::Subject subject{node, seen.slot, seen.gpu.serial};
            out.observations.push_back({.subject = subject,
                                        .effect = findings::Effect::identifies,
                                        .when = seen.when,
                                        .account = [&seen] {
                                            return findings::Account{
                                                "serial " + seen.gpu.serial, {seen.evidence}, page::jobs};
                                        }});
            const auto worn = wornOut.find(seen.gpu.serial);
            if (worn == wornOut.end() || !isAfter(seen.when, worn->second.when)) {
                continue;
            }
            if (const auto& before = worn->second;
                before.subject.node != node || before.subject.part != seen.slot) {
                out.observations.push_back({.subject = subject,
                                            .when = seen.when,
                                            .fault = before.fault,
                                            .account = [&seen, fault = before.fault,
                                                        from = service.snapshot().host(before.subject.node)] {
                                                return findings::Account{
                                                    fmt::format("{} is the card {}, which wore out in ",
                                                                seen.slot.label(), seen.gpu.serial) +
                                                        Phrase(from) + ": " + fault->title,
                                                    {seen.evidence},
                                                    page::jobs};
                                            }});
            }
        }
    }
}

} // namespace faultline::verdicts
