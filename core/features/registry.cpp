// Every feature.
#include "core/features/bisect/feature.h"
#include "core/features/blackholes/feature.h"
#include "core/features/comparison/feature.h"
#include "core/features/correlation/feature.h"
#include "core/features/fabric/feature.h"
#include "core/features/failures/feature.h"
#include "core/features/health/feature.h"
#include "core/features/inputs/feature.h"
#include "core/features/jobs/feature.h"
#include "core/features/logs/feature.h"
#include "core/features/nccl/feature.h"
#include "core/features/notes/feature.h"
#include "core/features/outliers/feature.h"
#include "core/features/parts/feature.h"
#include "core/features/postmortem/feature.h"
#include "core/features/prediction/feature.h"
#include "core/features/summary/feature.h"
#include "core/features/telemetry/feature.h"
#include "core/features/topology/feature.h"
#include "core/features/verdicts/feature.h"

namespace faultline {

std::span<const Feature* const> allFeatures() {
    static constexpr std::array all = {
        &summary::feature,  &verdicts::feature,    &parts::feature,      &fabric::feature,
        &notes::feature,    &comparison::feature,  &outliers::feature,   &nccl::feature,
        &bisect::feature,   &topology::feature,    &logs::feature,       &jobs::feature,
        &failures::feature, &correlation::feature, &postmortem::feature, &blackholes::feature,
        &health::feature,   &telemetry::feature,   &prediction::feature, &inputs::feature,
    };
    return all;
}

} // namespace faultline
