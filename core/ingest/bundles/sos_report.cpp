// An sos report: tens of thousands of files and commands' outputs of one node, of which a few are read.
#include "core/ingest/bundles/bundle.h"
#include "core/ingest/logs/scanner.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include <cmath>
#include <set>

namespace faultline::ingest {
namespace sos {
namespace {

/// sos names a command's file after the command, with _ for each blank.
const RE2 evidence(
    R"((?:sos_commands|sos_strings)/(?:nvidia/nvidia-smi_(?:-q|--list-gpus|nvlink_-[se])|infiniband/ibstat(?:us)?|)"
    R"(kernel/dmesg(?:_-T)?|logs/journalctl_--no-pager(?:_--catalog)?(?:_--boot(?:_-1)?)?(?:_--since_.*)?|)"
    R"(ipmitool/ipmitool_(?:-I_usb_)?sel_elist|slurm/scontrol_show_(?:node|topology))(?:\.tailed)?|)"
    R"((?:var/log/(?:slurm[^/]*/)?|sos_strings/[^/]+/var\.log\.(?:slurm[^./]*\.)?))"
    R"((?:messages|syslog|kern\.log|fabricmanager\.log|slurm(?:ctl)?d\.log|nhc\.log|faultline-health\.log)(?:[-.][^/]*)?|)"
    R"(sys/class/infiniband|(?:.*/)?nvidia-bug-report[^/]*\.log(?:\.gz)?|.*/vmcore-dmesg\.txt|(?:sys/fs|var/lib/systemd)/pstore/(?:.*/)?dmesg[^/]*)");
const RE2 hostname(R"((?:sos_commands/(?:host|general)/|proc/sys/kernel/)?hostname)");
const RE2 timedatectl(R"(date|sos_commands/(?:date|systemd)/timedatectl)");
constexpr std::string_view localDate = "sos_commands/date/date";
constexpr std::string_view utcDate = "sos_commands/date/date_--utc";

class Report : public Bundle {
public:
    explicit Report(std::string hostInName) : host_(std::move(hostInName)) {}

    Role roleOf(std::string_view path) const override {
        if (RE2::FullMatch(path, evidence)) {
            return Role::evidence;
        }
        return RE2::FullMatch(path, hostname) || RE2::FullMatch(path, timedatectl) || path == localDate ||
                       path == utcDate
                   ? Role::describes
                   : Role::passedOver;
    }

    void learn(std::string_view path, std::string_view text) override {
        static const RE2 zone(R"(Time zone: (\S+) \()");
        static const RE2 zoneInDate(R"( (?:[A-Z]{3,5}|[-+]\d+)( \d{4})$)");
        if (RE2::FullMatch(path, hostname)) {
            host_ = isHostName(trim(text)) && !trim(text).starts_with("localhost") ? trim(text) : host_;
        } else if (!RE2::PartialMatch(text, zone, &zoneName_)) {
            std::string wall(trim(text));
            RE2::Replace(&wall, zoneInDate, "\\1");
            (path == utcDate ? utc_ : wall_) = parseTime(wall);
        }
    }

    void expect(std::string_view path) override { paths_.emplace(path); }

    std::optional<FileContext> contextOf(std::string_view path) const override {
        // `dmesg -T` has the same lines with dates.
        if (path.ends_with("kernel/dmesg") && paths_.contains(std::string(path) + "_-T")) {
            return std::nullopt;
        }
        // The node may hold other nodes' logs too, but its journal is its own.
        return FileContext{
            .host = host_,
            .zone = zone(),
            .time = contains(path, "pstore/") || path.ends_with("vmcore-dmesg.txt") ? std::nullopt : utc_,
            .onlyHost = contains(path, "/journalctl_"),
            .mayBeAnything = true};
    }

private:
    std::string zone() const {
        if (isZone(zoneName_)) {
            return zoneName_;
        }
        if (!wall_ || !utc_ || std::chrono::abs(*wall_ - *utc_) > std::chrono::hours(14)) {
            return {};
        }
        constexpr int quarter = 15;
        const auto minutes = std::lround(secondsOf(Time(*wall_ - *utc_)) / 60 / quarter) * quarter;
        return fmt::format("{}{:02}:{:02}", minutes < 0 ? '-' : '+', std::abs(minutes) / 60,
                           std::abs(minutes) % 60);
    }

    std::string host_;
    std::string zoneName_;
    std::optional<Time> wall_;
    std::optional<Time> utc_;
    std::set<std::string, std::less<>> paths_;
};

} // namespace
} // namespace sos

std::optional<FoundBundle> sosReportAround(std::string_view path) {
    // A label and a ticket number may follow the host's name, so the report's own files override this name.
    static const RE2 named(
        R"(((?:.*/)?sosreport-([^/.]+?)(?:(?:-\d{6,})?-\d{4}-\d\d-\d\d-[a-z]{7}|(?:\.[^/]+)?-\d{14})/).*)");
    static const RE2 renamed(R"((.*/)sos_commands/.*)");
    std::string root;
    std::string host;
    if (!contains(path, "sos") ||
        (!RE2::FullMatch(path, named, &root, &host) && !RE2::FullMatch(path, renamed, &root))) {
        return std::nullopt;
    }
    return FoundBundle{root.size(), std::make_unique<sos::Report>(host)};
}

} // namespace faultline::ingest
