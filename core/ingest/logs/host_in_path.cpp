#include "core/ingest/logs/host_in_path.h"

#include "core/ingest/logs/scanner.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>

namespace faultline::ingest {
namespace {

/// A word that says what a file holds, or which of several it is. It is never part of a node's name.
const std::string contentWord =
    R"((?:(?:dmesg|kmsg|kern|kernel|messages|syslog|journal|journalctl|console|pstore|slurmd|ipmi|ipmitool|sel|sdr|e?list|bmc|)"
    R"(kubelet|containerd|logcli|loki|grafana|explore|redfish|fabricmanager|sos_commands|nvidia[-_]bug[-_]report|(?:nvidia|rocm|amd)?[-_]?smi|nvlink|ibstat|ibstatus|dcgmi?|)"
    R"(perfquery|m(?:lx|st)link|mlx\d_\w+|(?:sys[-_]class[-_])?infiniband|(?:port|ib)[-_]?counters|inventory|)"
    R"((?:node[-_])?exporter|prometheus|diag|(?:gpu[-_]?)?burn(?:[-_]?in)?|nhc|health|checks?|nvbandwidth|perftest|ib_\w+?_(?:bw|lat)|x?hpl|stream|)"
    R"(sensors?|power|temps?|temperatures?|thermal|telemetry|metrics?|scrapes?|stats|status|query|usage|util|load|monitor|series|)"
    R"(decode|iso|short|long|raw|full|boot|before|after|old|new|last|current|good|bad|final|out|err|stdout|stderr|output|)"
    R"(dump|logs?|results?|s?xid|run|try|round|pass|attempt|iter|retest|step|level|file|incident|day|week|reboot|batch|phase|stage|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec))"
    R"((?:[-_]?\d{1,3})?|txt|jsonl?|xml|csv|tsv|prom|gz|tgz|tar|zip|xz|bz2|zst|[LTqx]|\d+(?:ms|s|min|hz)))";
/// A word that is not a node's name by itself, but may be part of one, as in slurm-gpu-3 and rack1-n3.
const std::string groupWord =
    R"((?:(?:slurm|nvidia|data|bundle|part|test|rack|case|samples?|v)(?:[-_]?\d+)?|var|tmp|nodes|hosts|gpus?))";

/// What is left of a file's or folder's name without its endings, its dates, and the words that say what it
/// holds.
std::string withoutUsualWords(std::string_view name) {
    static const RE2 date(R"([-_.]?20\d\d-?\d\d-?\d\d(?:[-_.T]?\d\d[-:.h]?\d\d(?:[-:.m]?\d\d)?[sZ]?)?)");
    static const RE2 leading("(?i)^(?:(?:" + groupWord + "[-_])?" + contentWord + "(?:[-_. ]+|$)|" +
                             groupWord + "(?:[. ]+|$)|(?:dcgmi?[-_])?(?:diag[-_])?r[1-4][_. ]+)");
    static const RE2 leadingGroup("(?i)^" + groupWord + R"(_+([a-z]+\d))");
    static const RE2 trailing("(?i)(?:[-_. ]+" + contentWord + "|[_. ]+" + groupWord +
                              R"(|(?:dcgmi?|diag)[-_]r[1-4]|\.\d{1,3}| \(\d+\))$)");
    static const RE2 afterNumber(R"((?i)(\d)-(?:(?:test|part|v)\d*|data|gpus?|nvidia|slurm)$)");
    std::string rest(name);
    RE2::GlobalReplace(&rest, date, "");
    while (RE2::Replace(&rest, trailing, "") || RE2::Replace(&rest, afterNumber, "\\1") ||
           RE2::Replace(&rest, leading, "") || RE2::Replace(&rest, leadingGroup, "\\1")) {
    }
    const auto start = std::min(rest.find_first_not_of("-_."), rest.size());
    return rest.substr(start, rest.find_last_not_of("-_.") + 1 - start);
}

/// A word with a number may as well be a GPU's model, a job's output, or a report on a ticket.
bool mayBeNodeName(const std::string& name, std::string_view whole) {
    static const RE2 shape(R"([A-Za-z](?:[A-Za-z0-9-]*|[A-Za-z_]*_\d+)(?:\.[A-Za-z][A-Za-z0-9-]*)*)");
    static const RE2 model(
        R"((?i)(?:\dx)?(?:[ahvp]100|[ah]800|h200|h20|b[23]00|gh200|a10g|l40s|mi\d{3}[ax]?|rtx\d+|gb[23]00x\d+)(?:x\d+)?|e2e|k8s|(?:ubuntu|rhel|centos|rocky)-?\d\d?|.*-\d+b)");
    static const RE2 subject(
        R"((?i)(?:^|-)(?:capture|example|report|summary|notes|copy|untitled|attachment|issue|ticket|inc|jira|bug|job|driver|cuda)\d*(?:-|$))");
    static const RE2 jobOutput(R"([^.]*[-_][1-9]\d{3,}(?:_\d+)?\.(?:out|err)(?:\..*)?|.*\.[oe]\d+)");
    // Kubernetes ends a pod's name with five characters, none of them a vowel.
    static const RE2 pod(R"(.*-[bcdfghj-np-tv-xz24-9]{5})");
    static const RE2 staticPod("kube-(?:apiserver|controller-manager|scheduler|proxy)-.*");
    static const RE2 numbered(R"(.*-[a-z]*\d\d+)");
    if ((RE2::FullMatch(name, pod) && !RE2::FullMatch(name, numbered)) || RE2::FullMatch(name, staticPod)) {
        return false;
    }
    return RE2::FullMatch(name, shape) && !RE2::FullMatch(name, model) && !RE2::PartialMatch(name, subject) &&
           !RE2::FullMatch(whole, jobOutput);
}

} // namespace

std::string hostInPath(std::string_view path, std::size_t outerLength) {
    const auto parts = split(path, '/');
    const auto named = std::ranges::count(path.substr(std::min(outerLength + 1, path.size())), '/') + 1;
    static const RE2 address(R"(\d{1,3}(?:\.\d{1,3}){3})");
    static const RE2 device(R"((?:gpu|card|ib|nvme|port|mlx5_)\d)");
    static const RE2 kindOfThing("(?i)(?:node|host|server|machine|cluster|system|tool|command|script)s?");
    static const RE2 underNodes(R"((?:^|/)(?:nodes|hosts)/([A-Za-z][\w-]*)/)");
    if (std::string name;
        RE2::PartialMatch(path.substr(std::min(outerLength, path.size())), underNodes, &name) &&
        !withoutUsualWords(name).empty()) {
        return name;
    }
    std::string ofDevice;
    std::string withoutDigits;
    bool passedName = false;
    // Of the folders above the input that the user named, only the nearest with a distinctive name is tried.
    for (std::size_t up = 0; up < parts.size() && (std::cmp_less(up, named) || !passedName); ++up) {
        const auto part = parts[parts.size() - 1 - up];
        if (RE2::FullMatch(part, address)) {
            return std::string(part);
        }
        auto name = withoutUsualWords(part);
        passedName = passedName || (up > 0 && !name.empty());
        if (!mayBeNodeName(name, part)) {
            continue;
        }
        if (up == 0 && RE2::FullMatch(name, device)) {
            // gpu3.log may be of a node, or of one GPU of the node that its folder names.
            ofDevice = std::move(name);
        } else if (std::ranges::any_of(name.substr(0, name.find('.')), isDigit)) {
            return ofDevice.empty() || std::cmp_less(up + 1, named) ? name : ofDevice;
        } else if (withoutDigits.empty() && up > 0 && std::cmp_less(up + 1, named) &&
                   !RE2::FullMatch(name, kindOfThing)) {
            // Any word could be a host, so one without digits counts only as a folder inside the input.
            withoutDigits = std::move(name);
        }
    }
    return ofDevice.empty() ? withoutDigits : ofDevice;
}

std::string warningOfHostByPath(std::string_view host) {
    return host.empty()
               ? "it names no node, and nor does its path. --host names one"
               : fmt::format("it names no node, and was taken for {}'s by its path. --host names another",
                             host);
}

} // namespace faultline::ingest
