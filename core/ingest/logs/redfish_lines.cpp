#include "core/base/json.h"
#include "core/base/number.h"
#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/ingest/json_items.h"
#include "core/ingest/logs/redfish.h"

#include <re2/re2.h>

#include <algorithm>
#include <set>

namespace faultline::ingest {
namespace redfish_lines {
namespace {

/// A BMC whose clock was never set counts from 1970, and some write the year 0 or 9999.
std::optional<Time> plausibleTime(std::string_view text) {
    using namespace std::chrono;
    const auto time = parseTime(text);
    return time >= sys_days(2001y / 1 / 1) && time < sys_days(2200y / 1 / 1) ? time : std::nullopt;
}

bool isTrue(const Value& value) {
    return value.as<bool>() != nullptr && *value.as<bool>();
}

std::string oneLine(std::string text) {
    std::ranges::replace_if(
        text, [](char c) { return c == '|' || static_cast<unsigned char>(c) < ' '; }, ' ');
    return std::string(trim(text));
}

/// One host's entries.
class EventLog {
public:
    void addDocument(const Value& document) {
        const auto& members = document[document["Items"].isNull() ? "Members" : "Items"];
        if (const auto& error = document["error"]; !error.isNull()) {
            const auto& details = error["@Message.ExtendedInfo"].items();
            trouble_ =
                "the BMC answered with an error: " +
                shortened(oneLine((details.empty() ? error["message"] : details[0]["Message"]).text()), 200);
            return;
        }
        if (members.isNull() && document["Members@odata.count"].number() != 0) {
            addEntry(document);
            return;
        }
        std::ranges::for_each(members.items(), [&](const Value& entry) { addEntry(entry); });
        nextPage_ =
            document[document["@odata.nextLink"].isNull() ? "Members@odata.nextLink" : "@odata.nextLink"]
                .text();
    }

    void markCut() { trouble_ = "the JSON is cut short or damaged; its whole entries were read"; }

    /// Oldest first, although many BMCs list the newest first.
    std::vector<std::string> lines() {
        std::ranges::stable_sort(rows_, {}, &Row::id);
        Time before = Time::min();
        for (auto& row : rows_) {
            row.time = before = row.time.value_or(before);
        }
        std::ranges::stable_sort(rows_, {}, &Row::time);
        auto all = mapped<std::string>(rows_, &Row::text);
        if (!trouble_.empty()) {
            all.push_back(fmt::format("-- {} --", trouble_));
        } else if (all.empty()) {
            all.emplace_back(redfishEmptyRemark);
        } else if (!nextPage_.empty()) {
            all.push_back(fmt::format("{}{} --", redfishPagingRemark, oneLine(nextPage_)));
        }
        return all;
    }

private:
    struct Row {
        std::int64_t id = 0;
        std::optional<Time> time;
        std::string text;
    };

    void addEntry(const Value& entry) {
        if (entry["Created"].isNull() && entry["Message"].isNull() && entry["EntryType"].isNull()) {
            trouble_ = entry["@odata.id"].isNull()
                           ? "it holds JSON that is no entry of a log"
                           : "it has mere links to entries. Ask the BMC for Entries?$expand=.";
            return;
        }
        // Pages overlap when the log grows between two requests.
        if (!seen_.insert(toJson(entry)).second) {
            return;
        }
        const auto& hpe = hpeFieldsOf(entry);
        const bool resolved = isTrue(entry["Resolved"]) || isTrue(hpe["Repaired"]);
        const auto updated = plausibleTime((hpe.isNull() ? entry["Modified"] : hpe["Updated"]).text());
        auto time = plausibleTime(entry["EventTimestamp"].text());
        time = time ? time : plausibleTime(entry["Created"].text());
        // iLO records a recurrence by raising the count of the first entry, so its update time is used.
        time = hpe["Count"].number() > 1 && !resolved ? std::max(time, updated) : time;
        const auto message = oneLine(messageOf(entry));
        if (entry["OemRecordFormat"].text() == "BMC Journal Entry") {
            addRow(entry, time, "(journal) " + message);
            return;
        }
        if (!resolved && addDriverEvent(entry, time, message)) {
            return;
        }
        const auto event = selEventOf(entry);
        if (!event) {
            addRow(entry, time, message);
            return;
        }
        const auto inState = [&](std::string_view state) {
            return fmt::format("{} | {} | {} | {}", event->sensor, event->event, state, message);
        };
        if (!event->ends) {
            addRow(entry, time, inState("Asserted"));
        }
        if (event->ends || resolved) {
            addRow(entry, event->ends || !time ? time : std::max(time, updated), inState("Deasserted"));
        }
    }

    static std::string messageOf(const Value& entry) {
        for (const auto* key : {"Message", "MessageId", "DiagnosticDataType", "Name"}) {
            if (auto text = entry[key].text(); !text.empty()) {
                return text;
            }
        }
        return "(no message)";
    }

    /// NVIDIA's driver reports each Xid to the HGX BMC with the host's time, which is preferred to the BMC's.
    bool addDriverEvent(const Value& entry, std::optional<Time> time, const std::string& message) {
        static const RE2 xid(
            R"((\w+) Driver Event Message .*?\[([^\]]*)\](?:\[\w*\])* (?:XID ([1-9]\d*)|SXID (\d{5})),? *(.*?)'?\.?$)");
        std::string device;
        std::string stamp;
        std::string ofGpu;
        std::string ofSwitch;
        std::string rest;
        if (!RE2::PartialMatch(message, xid, &device, &stamp, &ofGpu, &ofSwitch, &rest)) {
            return false;
        }
        const auto hostTime = plausibleTime(stamp);
        addRow(entry, hostTime ? hostTime : time,
               fmt::format("{} ({}): {}{}, {}", ofGpu.empty() ? "SXid" : "NVRM: Xid", device, ofGpu, ofSwitch,
                           rest));
        return true;
    }

    void addRow(const Value& entry, std::optional<Time> time, std::string_view says) {
        const auto id = oneLine(entry["Id"].text());
        const auto severity =
            oneLine(entry[entry["Severity"].isNull() ? "MessageSeverity" : "Severity"].text());
        rows_.push_back({parseInteger(id).value_or(0), time,
                         fmt::format("{} | {} | {} | {}", id.empty() || contains(id, " ") ? "-" : id,
                                     time ? formatTime(*time) : "-",
                                     severityNamed(severity) || severity == "OK" ? severity : "-", says)});
    }

    std::vector<Row> rows_;
    std::set<std::string> seen_;
    std::string nextPage_;
    std::string trouble_;
};

} // namespace
} // namespace redfish_lines

std::string redfishAsLines(std::string_view json) {
    std::map<std::string, redfish_lines::EventLog> logs;
    const auto addWhole = [&](const std::string& host, std::string_view object) {
        try {
            logs[host].addDocument(parseJson(object));
        } catch (const Error&) {
            logs[host].markCut();
        }
    };
    const auto addCut = [&](const std::string& host, std::string_view page) {
        logs[host].markCut();
        JsonItems([&](const std::string& key, LineNumber, std::string_view entry) {
            if (key == "Members" || key == "Items") {
                addWhole(host, entry);
            }
        }).feed(page);
    };
    forEachJsonObject(json, addWhole, addCut);
    std::string text;
    for (auto& [host, log] : logs) {
        for (const auto& line : log.lines()) {
            text += fmt::format("{}{}{}\n", host, host.empty() ? "" : ": ", line);
        }
    }
    return text;
}

} // namespace faultline::ingest
