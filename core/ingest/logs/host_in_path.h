#pragma once

#include "core/ingest/bytes/walk.h"

namespace faultline::ingest {

/// The node that a path names, as "gb047/var/log/dmesg" and "dmesg-gb047.txt" do; empty if it names none.
/// `outerLength` is as in Origin.
std::string hostInPath(std::string_view path, std::size_t outerLength);

/// The warning for a file whose content names no node. `host` is the node in its path, and may be empty.
std::string warningOfHostByPath(std::string_view host);

inline std::string hostOfPath(const Origin& origin) {
    return origin.pathHost ? *origin.pathHost : hostInPath(origin.path, origin.outerLength);
}

} // namespace faultline::ingest
