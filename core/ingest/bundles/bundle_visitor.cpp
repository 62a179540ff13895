#include "core/ingest/bundles/bundle_visitor.h"

#include "core/ingest/bytes/text_stream.h"
#include "core/ingest/limits.h"
#include "core/store/compression.h"

#include <utility>

namespace faultline::ingest {

void BundleVisitor::visit(const Origin& origin, ByteStream& content) {
    const auto path = enter(origin);
    if (!path) {
        next_->visit(origin, content);
        return;
    }
    auto role = bundle_->roleOf(*path);
    if (const bool isNamedByUser = origin.innerPath().find('/', 1) == std::string_view::npos;
        isNamedByUser && role != Bundle::Role::manifest) {
        role = Bundle::Role::evidence;
    } else if (role == Bundle::Role::passedOver) {
        return;
    }
    if (role == Bundle::Role::evidence && isDescribed_) {
        pass(origin, content);
        return;
    }
    auto file = hold(origin, content);
    if (role != Bundle::Role::evidence && !file.damage) {
        auto bytes = replay(file);
        TextStream decoded(bytes);
        std::string text;
        while (text.size() < maxDocumentBytes && decoded.appendTo(text)) {
        }
        bundle_->learn(*path, text);
    }
    if (role != Bundle::Role::describes) {
        bundle_->expect(*path);
        held_.push_back(std::move(file));
    }
    if (role == Bundle::Role::manifest) {
        release();
    }
}

void BundleVisitor::reject(const Origin& origin, SourceStatus status, std::string_view cause) {
    // An sos report has thousands of links, which are not worth listing. The bundle is looked up anew because
    // a folder's entries are rejected while it is listed, before any file is read.
    const auto found = find_(origin.path);
    if (!found || (status == SourceStatus::failed &&
                   found->bundle->roleOf(origin.path.substr(found->rootLength)) == Bundle::Role::evidence)) {
        next_->reject(origin, status, cause);
    }
}

void BundleVisitor::finish() {
    release();
    if (bundle_ && !gaveFiles_) {
        next_->reject({root_.substr(0, root_.size() - 1)}, SourceStatus::skipped,
                      "it holds no log or listing that Faultline reads");
    }
    bundle_.reset();
    isDescribed_ = gaveFiles_ = false;
}

std::optional<std::string_view> BundleVisitor::enter(const Origin& origin) {
    auto found = find_(origin.path);
    if (!bundle_ || !origin.path.starts_with(root_) || (found && found->rootLength > root_.size())) {
        finish();
        if (found) {
            root_ = origin.path.substr(0, found->rootLength);
            bundle_ = std::move(found->bundle);
        }
    }
    return bundle_ ? std::optional(std::string_view(origin.path).substr(root_.size())) : std::nullopt;
}

BundleVisitor::HeldFile BundleVisitor::hold(const Origin& origin, ByteStream& content) {
    constexpr std::size_t pieceBytes = std::size_t{1} << 20U;
    HeldFile file{origin};
    std::string piece;
    try {
        while (content.appendTo(piece)) {
            if (piece.size() >= pieceBytes) {
                file.pieces.push_back(store::pack(std::exchange(piece, {})));
                file.pieces.back().shrink_to_fit();
            }
        }
    } catch (const Damage& damage) {
        file.damage = damage;
    }
    if (!piece.empty()) {
        file.pieces.push_back(store::pack(piece));
    }
    return file;
}

PieceStream BundleVisitor::replay(const HeldFile& file) {
    return PieceStream([&file, next = std::size_t{0}]() mutable {
        std::string piece;
        if (next < file.pieces.size()) {
            store::unpack(file.pieces[next++], piece);
        } else if (file.damage) {
            throw Damage(*file.damage);
        }
        return piece;
    });
}

void BundleVisitor::pass(Origin origin, ByteStream& content) {
    if (const auto context = bundle_->contextOf(std::string_view(origin.path).substr(root_.size()))) {
        origin.context = context->within(origin.context);
        gaveFiles_ = true;
        try {
            next_->visit(origin, content);
        } catch (const Damage& damage) {
            next_->reject(origin, SourceStatus::failed, damage.what());
        }
    }
}

void BundleVisitor::release() {
    isDescribed_ = true;
    for (const auto& file : std::exchange(held_, {})) {
        auto content = replay(file);
        pass(file.origin, content);
    }
}

} // namespace faultline::ingest
