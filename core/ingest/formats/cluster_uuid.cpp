// Each node's NVLink ClusterUUID, from `nvidia-smi -q` run through parallel-ssh, pdsh, clush or dshbak.
// Nodes with one UUID are one rack. Whether all zeros is a fault depends on the GPUs, so the analysis
// decides.
#include "core/base/text.h"
#include "core/cluster/hostlist.h"
#include "core/ingest/formats/registry.h"

#include <re2/re2.h>

#include <algorithm>
#include <set>

namespace faultline::ingest {
namespace cluster_uuid {
namespace {

const std::string answerPattern =
    R"(\s*(?:Cluster ?UUID\s*:\s*)?([[:xdigit:]]{8}(?:-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}|N/A)\s*)";
const RE2 answerAlone("(?i)" + answerPattern);
const RE2 hostAndAnswer(R"((?i)\s*([^\s:]+)(?::|\s))" + answerPattern);
const RE2 psshHeading(R"(\s*\[\d+\] +[\d:]+ +\[(SUCCESS|FAILURE)\] +(?:[^\s@]+@)?([^\s:]+).*)");
const RE2 dshbakHeading(R"(\s*([\w.,\[\]-]+)(?: \(\d+\))?\s*)");

bool isRule(std::string_view line) {
    return trim(line).starts_with("----");
}

/// Whether a line can be ignored. grep often prints the other lines of the Fabric section too.
bool isAside(std::string_view line) {
    static const RE2 neighbour(R"((?:\S+:)?\s*(?:CliqueId\s+:.*|--)\s*)");
    return trim(line).empty() || isRule(line) || RE2::FullMatch(line, neighbour);
}

bool detect(const Sample& sample) {
    if (std::ranges::count(sample.text(), '-') < 4) {
        return false;
    }
    std::size_t answers = 0;
    std::size_t others = 0;
    bool underHeading = false;
    std::string host;
    std::string answer;
    for (const auto& line : sample.lines()) {
        const bool named =
            RE2::FullMatch(line, hostAndAnswer, &host, &answer) && !contains(lower(host), "uuid");
        if ((named || (underHeading && RE2::FullMatch(line, answerAlone, &answer))) && answer.size() > 3) {
            ++answers;
        } else if (!isAside(line) && !RE2::FullMatch(line, psshHeading)) {
            ++others;
        }
        underHeading = isRule(line) || RE2::FullMatch(line, psshHeading) || (underHeading && isAside(line));
    }
    return answers > 0 && answers * 3 >= others;
}

class Listing {
public:
    explicit Listing(Parse& file) : file_(&file) {}

    void read(const Line& line) {
        std::string host;
        std::string word;
        if (RE2::FullMatch(line.text, psshHeading, &word, &host)) {
            expectAnswerFrom({host}, line.number);
        } else if (RE2::FullMatch(line.text, answerAlone, &word) && !asked_.empty()) {
            for (const auto& name : asked_) {
                place(name, lower(word), line.number);
            }
            answered_ = true;
        } else if (RE2::FullMatch(line.text, hostAndAnswer, &host, &word)) {
            place(host, lower(word), line.number);
        } else if (afterRule_ && RE2::FullMatch(line.text, dshbakHeading, &host)) {
            expectAnswerFrom(expandHostlist(host), line.number);
        } else if (!isAside(line.text) && !trim(line.text).starts_with('#')) {
            file_->skip(line.number, "no ClusterUUID: " + shortened(line.text, 80));
        }
        afterRule_ = isRule(line.text);
    }

    void finish() {
        expectAnswerFrom({}, 0);
        if (!outcomes_.empty()) {
            file_->readings({.name = std::string(fabricTest),
                             .kind = Metric::Kind::outcome,
                             .direction = Direction::lowerIsBetter}) = outcomes_;
        }
    }

private:
    void expectAnswerFrom(std::vector<std::string> hosts, LineNumber line) {
        for (const auto& silent : answered_ ? std::vector<std::string>() : asked_) {
            place(silent, "n/a", askedAt_);
        }
        asked_ = std::move(hosts);
        askedAt_ = line;
        answered_ = false;
    }

    void place(const std::string& host, const std::string& answer, LineNumber line) {
        const auto node = file_->node(host);
        // Each GPU of a node gives its own line.
        if (!seen_.emplace(node, answer).second) {
            return;
        }
        const bool known = answer != "n/a";
        const bool isZero = answer.find_first_not_of("0-") == std::string::npos;
        file_->records.placements.push_back(
            {node, std::string(nvlinkLevel), known && !isZero ? answer : "", file_->at(line)});
        if (known) {
            outcomes_.push_back({node, GpuId::none, isZero ? 1 : 0, std::nullopt, file_->at(line)});
        } else {
            file_->warn(line, host + " gave no ClusterUUID, so its rack is unknown");
        }
    }

    Parse* file_;
    std::vector<std::string> asked_;
    LineNumber askedAt_ = 0;
    bool answered_ = false;
    bool afterRule_ = false;
    std::set<std::pair<NodeId, std::string>> seen_;
    std::vector<Reading> outcomes_;
};

void parse(Parse& file) {
    Listing listing(file);
    while (const auto line = file.lines().next()) {
        listing.read(*line);
    }
    listing.finish();
}

} // namespace
} // namespace cluster_uuid

const Format clusterUuidFormat{"cluster-uuid", "a listing of ClusterUUIDs", cluster_uuid::detect,
                               cluster_uuid::parse};

} // namespace faultline::ingest
