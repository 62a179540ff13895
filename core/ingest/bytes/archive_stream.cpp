#include "core/ingest/bytes/archive_stream.h"

#include "core/base/text.h"

#include <archive.h>
#include <archive_entry.h>

#include <algorithm>
#include <charconv>
#include <clocale>

namespace faultline::ingest {
namespace {

/// In the C locale libarchive gives no name at all for a zip member with an accent in it.
class Utf8Locale {
public:
    Utf8Locale(const Utf8Locale&) = delete;
    Utf8Locale& operator=(const Utf8Locale&) = delete;
#ifdef __linux__
    Utf8Locale() {
        static const locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
        previous_ = uselocale(utf8);
    }
    ~Utf8Locale() { uselocale(previous_); }

private:
    locale_t previous_;
#else
    Utf8Locale() = default;
#endif
};

/// Old tar files have no magic number, but every header has a checksum.
bool isTarHeader(std::string_view head) {
    constexpr std::size_t headerSize = 512;
    constexpr std::size_t sumStart = 148;
    constexpr std::size_t sumSize = 8;
    if (head.size() < headerSize) {
        return false;
    }
    unsigned sum = 0;
    for (std::size_t at = 0; at < headerSize; ++at) {
        sum += at >= sumStart && at < sumStart + sumSize ? ' ' : static_cast<unsigned char>(head[at]);
    }
    const auto field = trim(head.substr(sumStart, sumSize));
    unsigned stated = 0;
    std::from_chars(field.data(), field.data() + field.size(), stated, 8);
    return stated == sum;
}

} // namespace

std::optional<ArchiveStream::Kind> ArchiveStream::kindOf(PeekStream& source) {
    const auto head = source.peek(512);
    if (head.starts_with("PK\3\4") || head.starts_with("PK\5\6")) {
        return Kind::zip;
    }
    return isTarHeader(head) ? std::optional(Kind::tar) : std::nullopt;
}

void ArchiveStream::Free::operator()(archive* reader) const {
    archive_read_free(reader);
}

ArchiveStream::ArchiveStream(ByteStream& source, Kind kind) : source_(&source), reader_(archive_read_new()) {
    // Only the detected format is enabled: with all of them on, libarchive takes some CSV files for mtree.
    switch (kind) {
    case Kind::tar:
        archive_read_support_format_tar(reader_.get());
        archive_read_set_format_option(reader_.get(), "tar", "read_concatenated_archives", "1");
        break;
    case Kind::zip: archive_read_support_format_zip_streamable(reader_.get()); break;
    case Kind::compressed:
        archive_read_support_filter_xz(reader_.get());
        archive_read_support_filter_bzip2(reader_.get());
        archive_read_support_format_raw(reader_.get());
        archive_read_support_format_empty(reader_.get());
        break;
    }
    const auto refill = [](archive*, void* context, const void** bytes) -> la_ssize_t {
        auto& self = *static_cast<ArchiveStream*>(context);
        self.input_.clear();
        try {
            self.inputEnded_ = !self.source_->appendTo(self.input_);
        } catch (...) {
            self.sourceFailure_ = std::current_exception();
            return ARCHIVE_FATAL;
        }
        *bytes = self.input_.data();
        return static_cast<la_ssize_t>(self.input_.size());
    };
    if (archive_read_open(reader_.get(), this, nullptr, refill, nullptr) != ARCHIVE_OK) {
        throwDamage();
    }
}

std::optional<ArchiveStream::Member> ArchiveStream::nextMember() {
    [[maybe_unused]] const Utf8Locale locale;
    for (archive_entry* entry = nullptr;;) {
        const int code = archive_read_next_header(reader_.get(), &entry);
        if (code == ARCHIVE_EOF) {
            return std::nullopt;
        }
        if (code != ARCHIVE_OK && code != ARCHIVE_WARN) {
            throwDamage();
        }
        if (archive_entry_filetype(entry) != AE_IFDIR) {
            const char* name = archive_entry_pathname(entry);
            return Member{name != nullptr ? toUtf8(name) : "(unreadable name)",
                          archive_entry_filetype(entry) == AE_IFREG &&
                              archive_entry_hardlink(entry) == nullptr,
                          std::chrono::sys_seconds(std::chrono::seconds(
                              std::clamp<std::int64_t>(archive_entry_mtime(entry), 0, UINT32_MAX)))};
        }
    }
}

std::size_t ArchiveStream::read(std::span<char> buffer) {
    const auto count = archive_read_data(reader_.get(), buffer.data(), buffer.size());
    if (count < 0) {
        throwDamage();
    }
    return static_cast<std::size_t>(count);
}

void ArchiveStream::throwDamage() {
    if (sourceFailure_) {
        std::rethrow_exception(sourceFailure_);
    }
    if (inputEnded_) {
        throw Damage(Damage::Kind::cut, "the archive is cut short");
    }
    const char* detail = archive_error_string(reader_.get());
    throw Damage(Damage::Kind::corrupt,
                 fmt::format("the archive cannot be read ({})", detail != nullptr ? detail : "corrupt"));
}

} // namespace faultline::ingest
