// Drafts for Azure's Guest Health Reporting: the body of a PUT to Microsoft.Impact/workloadImpacts.
#include "core/base/text.h"
#include "core/features/verdicts/actions.h"
#include "core/features/verdicts/describe.h"

#include <algorithm>

namespace faultline::verdicts {
namespace {

/// All that the case says of the GPU that was in the slot at the time of the fault. Never of one fitted
/// since.
Gpu gpuAtFault(const Verdicts& verdicts, const findings::Observation& failure) {
    const auto& [node, slot, serial, uuid] = failure.subject;
    auto gpu = failure.account().gpu;
    const auto& slots = verdicts.context->gpus;
    const auto* occupant = slots.occupant(node, slot, failure.when);
    gpu.serial = serial;
    gpu.bus = occupant != nullptr ? occupant->gpu.bus : (allDigits(slot.name) ? gpu.bus : slot.name);
    gpu.model = gpu.model.empty() ? verdicts.context->signs().kinds.of(node).gpuModel : gpu.model;
    return gpu;
}

} // namespace

Actions::HealthReport draftHealthReport(const Verdicts& verdicts, const Verdict& verdict) {
    // Of several faults, the one that Azure has a category for.
    const auto& generic = verdicts.context->faults().at("other").category;
    const Episode* chosen = nullptr;
    for (const auto* reason : verdict.reasons()) {
        if (chosen == nullptr || (reason->action == chosen->action && chosen->fault().category == generic &&
                                  reason->fault().category != generic)) {
            chosen = reason;
        }
    }
    Actions::HealthReport draft{verdicts.hostOf(verdict).name,
                                chosen != nullptr ? chosen->fault().category : generic};
    const auto field = [&](const char* name, const Value& value) {
        if (value.text().empty()) {
            draft.toFillIn.emplace_back(name);
        }
        return std::pair<std::string, Value>(name, value.text().empty() ? Value() : value);
    };
    Value::Record properties{
        field("startDateTime", chosen != nullptr ? chosen->first().when.time : std::nullopt),
        field("reportedTimeUtc", {}), field("impactCategory", draft.category),
        field("impactDescription", Phrase(verdicts.hostOf(verdict)) + ": " + summaryOf(verdicts, verdict)),
        field("impactedResourceId", {})};
    Value::Record additional{field("PhysicalHostName", {}), field("VmUniqueId", {})};
    if (chosen != nullptr && chosen->subject().part.kind == faultline::Part::Kind::gpu) {
        const auto gpu = gpuAtFault(verdicts, chosen->last());
        additional.push_back(field("SerialNumber", gpu.serial));
        additional.push_back(field("Location", gpu.bus));
        if (!gpu.model.empty()) {
            additional.emplace_back("ModelNumber", gpu.model);
        }
    }
    properties.emplace_back("additionalProperties", std::move(additional));
    draft.body = Value::Record{{"properties", std::move(properties)}};
    return draft;
}

} // namespace faultline::verdicts
