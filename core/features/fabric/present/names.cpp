#include "core/features/fabric/present/names.h"

#include <fmt/format.h>

namespace faultline::fabric {

Phrase nameOf(const Fabric& fabric, const Device& device) {
    return device.node != noNode ? Phrase(fabric.snapshot->host(device.node)) + " " + device.name
                                 : Phrase(device.name);
}

Phrase nameOf(const Fabric& fabric, End end) {
    const auto& device = fabric.devices[end.device];
    return device.isSwitch() || end.port > 1 ? nameOf(fabric, device) + fmt::format(" port {}", end.port)
                                             : nameOf(fabric, device);
}

Phrase nameOf(const Fabric& fabric, const Cable& cable) {
    return cable.upper ? nameOf(fabric, cable.lower) + " – " + nameOf(fabric, *cable.upper)
                       : nameOf(fabric, cable.lower);
}

std::string keyOfCable(const Fabric& fabric, CableAt cable) {
    return "cable " + nameOf(fabric, fabric.cables[cable]).text();
}

std::string keyOfSwitch(const Fabric& fabric, DeviceAt device) {
    return "switch " + fabric.devices[device].name;
}

std::string_view adviceForCable(const Reason& reason) {
    switch (reason.problem) {
    case Problem::errors:
    case Problem::flaps:
    case Problem::slowRuns: break;
    case Problem::slow:
        return "Reseat both ends. If it does not come up at its full rate, replace the cable.";
    case Problem::missing:
        return "See that both ends are plugged in and powered. If the link stays down, replace the cable.";
    case Problem::idle: return "Read the subnet manager's log for this port, and reset the port.";
    case Problem::wrongRail:
        return reason.advice.empty() ? "Move the cable to the leaf of its rail."
                                     : std::string_view(reason.advice);
    }
    if (reason.action == NodeAction::drain) {
        return "Clean and reseat both ends, and clear the counters. If they grow again, replace the cable.";
    }
    return reason.action == NodeAction::retest
               ? "Clear the counters, and read them again after a load. If they have grown, replace the "
                 "cable."
               : "Read the counters again in a day. If they have grown, reseat both ends.";
}

std::string_view adviceForSwitch(const Reason& reason) {
    switch (reason.problem) {
    case Problem::missing: return "See that it has power and has booted.";
    case Problem::flaps: return "Read its log for restarts, and check its power supplies.";
    case Problem::slowRuns: return "Read the counters and rates of its trunks, and check its routing.";
    default:
        return "Check its fans, temperature and power supplies, and clear its counters. If they grow again, "
               "replace it.";
    }
}

Phrase textOf(std::span<const Reason> reasons) {
    Phrase text;
    for (const auto& reason : reasons) {
        text += text.empty() ? reason.text : " " + reason.text;
    }
    return text;
}

} // namespace faultline::fabric
