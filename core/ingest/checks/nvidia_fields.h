#pragma once

#include "core/ingest/checks/gpu_listing.h"

#include <map>

namespace faultline::ingest {

/// Checks one GPU by the fields of nvidia-smi -q. The XML and CSV readers translate to the same names.
class NvidiaFields {
public:
    explicit NvidiaFields(ListedGpu gpu) : gpu_(std::move(gpu)) {}

    /// `path` is a key with the headings above it, joined by slashes. A heading has no value.
    void read(std::string_view path, std::string_view value, LineNumber line);

    /// With one result for each illness that it shows.
    ListedGpu judged() const;
    const std::string& bus() const { return gpu_.bus; }
    bool hasJoinedFabric() const { return fabricState_ == "Completed"; }

private:
    struct Complaint {
        CheckResult result;
        /// The index of the rule that gave its fault. The lowest wins.
        std::size_t rank = 0;
    };

    void readIdentity(std::string_view path, std::string_view value);
    void readMeasures(std::string_view path, std::string_view value);
    bool counts(std::string_view path) const;
    void applyRule(std::size_t place, std::string_view path, std::string_view value, LineNumber line);

    ListedGpu gpu_;
    std::string fabricState_;
    bool isGone_ = false;
    bool hasHwSlowdown_ = false;
    std::string clock_;
    std::string fullClock_;
    std::map<std::string_view, Complaint> byIllness_;
};

} // namespace faultline::ingest
