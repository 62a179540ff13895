// nvidia-smi -q -x: the fields of nvidia-smi -q, under other names.
#include "core/base/text.h"
#include "core/ingest/checks/nvidia_query.h"
#include "core/ingest/formats/registry.h"

#include <pugixml.hpp>

#include <algorithm>

namespace faultline::ingest {
namespace smi_xml {
namespace {

using Rows = std::span<const Transcript::Row>;

/// The name in nvidia-smi -q for an element. An element that is not checked keeps its own name.
std::string_view keyOf(std::string_view element) {
    static const std::map<std::string_view, std::string_view> keys = {
        {"timestamp", "Timestamp"},
        {"driver_version", "Driver Version"},
        {"kmd_version", "KMD Version"},
        {"attached_gpus", "Attached GPUs"},
        {"product_name", "Product Name"},
        {"serial", "Serial Number"},
        {"uuid", "GPU UUID"},
        {"vbios_version", "VBIOS Version"},
        {"inforom_version", "Inforom Version"},
        {"gpu_reset_status", "GPU Reset Status"},
        {"reset_required", "Reset Required"},
        {"drain_and_reset_recommended", "Drain and Reset Recommended"},
        {"gpu_recovery_action", "GPU Recovery Action"},
        {"pci", "PCI"},
        {"link_widths", "Link Width"},
        {"max_link_width", "Max"},
        {"current_link_width", "Current"},
        {"replay_counter", "Replays Since Reset"},
        {"fan_speed", "Fan Speed"},
        {"performance_state", "Performance State"},
        {"clocks_event_reasons", "Clocks Event Reasons"},
        {"clocks_throttle_reasons", "Clocks Throttle Reasons"},
        {"hw_slowdown", "HW Slowdown"},
        {"hw_thermal_slowdown", "HW Thermal Slowdown"},
        {"hw_power_brake_slowdown", "HW Power Brake Slowdown"},
        {"sw_thermal_slowdown", "SW Thermal Slowdown"},
        {"ecc_errors", "ECC Errors"},
        {"volatile", "Volatile"},
        {"double_bit", "Double Bit"},
        {"total", "Total"},
        {"sram_uncorrectable", "SRAM Uncorrectable"},
        {"sram_uncorrectable_parity", "SRAM Uncorrectable Parity"},
        {"sram_uncorrectable_secded", "SRAM Uncorrectable SEC-DED"},
        {"dram_uncorrectable", "DRAM Uncorrectable"},
        {"sram_threshold_exceeded", "SRAM Threshold Exceeded"},
        {"channel_repair_pending", "Channel Repair Pending"},
        {"tpc_repair_pending", "TPC Repair Pending"},
        {"unrepairable_memory", "Unrepairable Memory"},
        {"retired_pages", "Retired Pages"},
        {"double_bit_retirement", "Double Bit ECC"},
        // The text form gives this as the value of the enclosing field.
        {"retired_count", ""},
        {"pending_blacklist", "Pending Page Blacklist"},
        {"pending_retirement", "Pending"},
        {"remapped_rows", "Remapped Rows"},
        {"remapped_row_unc", "Uncorrectable Error"},
        {"remapped_row_pending", "Pending"},
        {"remapped_row_failure", "Remapping Failure Occurred"},
        {"temperature", "Temperature"},
        {"gpu_temp", "GPU Current Temp"},
        {"power_readings", "Power Readings"},
        {"gpu_power_readings", "GPU Power Readings"},
        {"power_draw", "Power Draw"},
        {"average_power_draw", "Average Power Draw"},
        {"power_limit", "Power Limit"},
        {"current_power_limit", "Current Power Limit"},
        {"ecc_mode", "ECC Mode"},
        {"current_ecc", "Current"},
        {"mig_mode", "MIG Mode"},
        {"current_mig", "Current"},
        {"clocks", "Clocks"},
        {"max_clocks", "Max Clocks"},
        {"sm_clock", "SM"},
        {"fabric", "Fabric"},
        {"state", "State"},
        {"status", "Status"},
        {"clusterUuid", "ClusterUUID"},
        {"health", "Health"},
        {"summary", "Summary"},
        {"bandwidth", "Bandwidth"},
        {"route_recovery_in_progress", "Route Recovery in progress"},
        {"route_unhealthy", "Route Unhealthy"},
        {"access_timeout_recovery", "Access Timeout Recovery"},
        {"incorrect_configuration", "Incorrect Configuration"}};
    for (const std::string_view prefix : {"clocks_event_reason_", "clocks_throttle_reason_"}) {
        element.remove_prefix(element.starts_with(prefix) ? prefix.size() : 0);
    }
    const auto known = keys.find(element);
    return known == keys.end() ? element : known->second;
}

class Listing : public pugi::xml_tree_walker {
public:
    Listing(const Transcript& transcript, Rows rows) : query_(transcript, rows[0].number), rows_(rows) {}

    void read() {
        std::string text;
        for (const auto& row : rows_) {
            text.append(row.text).push_back('\n');
            ends_.push_back(std::ssize(text));
        }
        // pugixml keeps the part of a document before a cut or damage.
        pugi::xml_document document;
        const auto parsed =
            document.load_buffer(text.data(), text.size(), pugi::parse_default, pugi::encoding_utf8);
        auto root = document.child("nvidia_smi_log");
        root.traverse(*this);
        query_.finish(parsed.status != pugi::status_ok || root.child("gpu").empty());
    }

    bool for_each(pugi::xml_node& node) override {
        if (node.type() != pugi::node_element) {
            return true;
        }
        const auto row =
            static_cast<std::size_t>(std::ranges::upper_bound(ends_, node.offset_debug()) - ends_.begin());
        const auto line = rows_[std::min(row, rows_.size() - 1)].number;
        if (const std::string_view name = node.name(); name == "gpu" && depth() == 0) {
            query_.startGpu(node.attribute("id").value(), line);
        } else {
            query_.readField(static_cast<std::size_t>(depth()), keyOf(name), trim(node.child_value()), line);
        }
        return true;
    }

private:
    NvidiaQuery query_;
    Rows rows_;
    /// For each row, the offset after it.
    std::vector<std::ptrdiff_t> ends_;
};

bool startsListing(std::string_view text) {
    return contains(text, "<nvidia_smi_log>");
}

bool detect(const Sample& sample) {
    return startsListing(sample.text());
}

void read(const Transcript& transcript) {
    const auto starts = [](const Transcript::Row& row) { return startsListing(row.text); };
    const auto end = transcript.rows.end();
    for (auto first = std::ranges::find_if(transcript.rows, starts); first != end;) {
        const auto next = std::find_if(first + 1, end, starts);
        const auto last = std::find_if(
            first, next, [](const auto& row) { return contains(row.text, "</nvidia_smi_log>"); });
        Listing(transcript, Rows(first, last == next ? next : last + 1)).read();
        first = next;
    }
}

} // namespace
} // namespace smi_xml

const Format nvidiaSmiXmlFormat =
    transcriptFormat("nvidia-smi-xml", "the output of nvidia-smi -q -x", smi_xml::detect, smi_xml::read);

} // namespace faultline::ingest
