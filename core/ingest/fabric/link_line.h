#pragma once

#include "core/ingest/fabric/fields.h"

namespace faultline::ingest::fabric {

/// A port and its link, as iblinkinfo and ibqueryerrors print them:
///   3    2[  ] ==( 1X   2.5 Gbps Active/  LinkUp)==>   10    1[  ] "gpu06 mlx5_0" (Could be 4X )
struct LinkLine {
    struct End {
        std::uint64_t portGuid = 0;
        std::uint16_t lid = 0;
        std::uint8_t port = 0;
        std::string_view description;
    };

    End own;
    std::optional<End> peer;
    State state = State::active;
    LinkRate rate;
    LinkRate best;
};

/// Absent for any other line, and for one that is cut short. The result points into `text`.
std::optional<LinkLine> linkOnLine(std::string_view text);

} // namespace faultline::ingest::fabric
