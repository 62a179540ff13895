#include "core/ingest/bundles/sysfs_visitor.h"

#include "core/base/text.h"

#include <re2/re2.h>

namespace faultline::ingest {
namespace {

struct SysfsPath {
    /// With its slash.
    std::string root;
    std::string inner;
    /// It is in a copy of /sys.
    bool isWhole = false;
};

/// In /sys itself, and so in an sos report, class/infiniband has only links to the folders of PCI devices.
/// Elsewhere a folder must be named as a driver names an adapter, and the file as the kernel does.
std::optional<SysfsPath> sysfsPathOf(std::string_view path) {
    static const RE2 inSys(R"((|.*/)sys/(?:class|devices/.*)/infiniband/([^/]+/.+))");
    static const RE2 copied(
        R"((|.*/)((?:mlx\d_\w+|hfi1_\d+|qib\d+|(?:ib|roce)[Pp]\d\w+)/)"
        R"((?:ports/\d+/.+|(?:device|power|subsystem|mr_cache|tc)/.+|fw_(?:ver|pages)|hca_type|hw_rev|)"
        R"(board_id|node_(?:desc|guid|type)|sys_image_guid|reg_pages|uevent)))");
    SysfsPath found;
    if (!containsAny(path, {"infiniband/", "mlx", "hfi1_", "qib", "ibp", "ibP", "roce"})) {
        return std::nullopt;
    }
    found.isWhole = RE2::FullMatch(path, inSys, &found.root, &found.inner);
    return found.isWhole || RE2::FullMatch(path, copied, &found.root, &found.inner) ? std::optional(found)
                                                                                    : std::nullopt;
}

} // namespace

void SysfsVisitor::visit(const Origin& origin, ByteStream& content) {
    static const RE2 wanted(
        R"([^/]+/(?:fw_ver|hca_type|node_guid|ports/\d+/(?:state|phys_state|rate|lid|link_layer|counters/\w+)))");
    constexpr std::size_t longestValue = 200;
    const auto path = sysfsPathOf(origin.path);
    if (path ? path->root != root_ : !origin.path.starts_with(root_)) {
        finish();
    }
    if (!path) {
        next_->visit(origin, content);
        return;
    }
    if (values_.empty()) {
        const auto whole = [&](const std::string& file) {
            const auto root = sysfsPathOf(file).value_or(SysfsPath()).root;
            if (path->isWhole || !root.ends_with("infiniband/")) {
                return root + (path->isWhole ? "sys/class/infiniband" : "infiniband");
            }
            return root.substr(0, root.size() - 1);
        };
        root_ = path->root;
        origin_ = origin;
        origin_.path = whole(origin.path);
        origin_.location = origin.location.empty() ? "" : whole(origin.location);
        origin_.outerLength = std::min(origin.outerLength, origin_.path.rfind('/') + 1);
    }
    std::string value;
    while (RE2::FullMatch(path->inner, wanted) && value.size() < longestValue && content.appendTo(value)) {
    }
    if (const auto line = trim(std::string_view(value).substr(0, std::min(value.find('\n'), longestValue)));
        !line.empty()) {
        values_[path->inner] = line;
    }
}

void SysfsVisitor::reject(const Origin& origin, SourceStatus status, std::string_view cause) {
    // The folder has links, and files that the kernel refuses to read.
    if (!sysfsPathOf(origin.path)) {
        next_->reject(origin, status, cause);
    }
}

void SysfsVisitor::finish() {
    std::string text;
    for (const auto& [path, value] : std::exchange(values_, {})) {
        text.append(path).append(":").append(value).append("\n");
    }
    if (!text.empty()) {
        PieceStream content(std::move(text));
        next_->visit(origin_, content);
    }
}

} // namespace faultline::ingest
