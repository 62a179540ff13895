#pragma once

#include "core/features/fabric/slow_runs.h"
#include "core/present/figure.h"

namespace faultline::fabric {

struct TierFigure {
    /// What a box or a line stands for. A host's box stands for its worst cable.
    struct Mark {
        bool isSwitch = false;
        /// A DeviceAt or a CableAt.
        std::uint32_t at = 0;

        bool operator==(const Mark&) const = default;
    };

    Figure figure;
    /// By the key of an Item.
    std::shared_ptr<const std::vector<Mark>> marks;
};

/// The scope's hosts, and the switches above them.
TierFigure tierFigure(const DiagnosisPtr& diagnosis, const Scope& scope,
                      std::optional<TierFigure::Mark> chosen = {});

} // namespace faultline::fabric
