#pragma once

#include "core/store/compression.h"
#include "core/store/record_rows.h"

#include <bit>

// Stores records that come by the million as compressed runs of bytes, from the same list of columns as a
// table. SQL cannot read them, so a feature offers them as a table of its own.
namespace faultline::store {

template <typename Field>
concept Sequence = std::ranges::range<Field> && !std::same_as<Field, std::string>;

/// Numbers take seven bits a byte. A host or a text is spelt out once, and numbered from then on.
class Packer {
public:
    explicit Packer(const Records& records)
        : records_(&records), hosts_(records.hosts.size()), texts_(records.texts.size()) {}

    const std::string& bytes() const { return bytes_; }

    template <typename Field>
    void add(const Field& field) {
        if constexpr (Stored<Field>) {
            forEachColumn(field, [this](const auto& member, const auto&) { this->add(member); });
        } else if constexpr (requires { field.has_value(); }) {
            add(field.has_value());
            field ? add(*field) : void();
        } else if constexpr (Sequence<Field>) {
            add(field.size());
            std::ranges::for_each(field, [this](const auto& item) { this->add(item); });
        } else {
            auto number = static_cast<std::uint64_t>(field);
            for (; number >= 0x80; number >>= 7U) {
                bytes_ += static_cast<char>(number | 0x80U);
            }
            bytes_ += static_cast<char>(number);
        }
    }
    void add(const std::string& text) {
        add(text.size());
        bytes_ += text;
    }
    void add(double number) { add(std::bit_cast<std::uint64_t>(number)); }
    void add(Time time) { add(microsOf(time)); }
    void add(const Evidence& evidence) { add(evidence.line); }
    void add(TextId text) { addNumbered(texts_[indexOf(text)], textsNumbered_, records_->text(text)); }
    void add(NodeId node) {
        node == noNode ? addNumbered(noHost_, hostsNumbered_, "")
                       : addNumbered(hosts_[indexOf(node)], hostsNumbered_, records_->hosts[indexOf(node)]);
    }

private:
    void addNumbered(std::uint32_t& number, std::uint32_t& numbered, const std::string& text) {
        add(number);
        if (number == 0) {
            number = ++numbered;
            add(text);
        }
    }

    const Records* records_;
    std::string bytes_;
    /// The number of each; 0 until it has been spelt out.
    std::vector<std::uint32_t> hosts_;
    std::vector<std::uint32_t> texts_;
    std::uint32_t noHost_ = 0;
    std::uint32_t hostsNumbered_ = 0;
    std::uint32_t textsNumbered_ = 0;
};

class Unpacker {
public:
    Unpacker(Database& database, std::string_view bytes, SourceId source, RecordBuilder& out)
        : database_(&database), bytes_(bytes), source_(source), out_(&out) {}

    bool isAtEnd() const { return bytes_.empty(); }

    template <typename Field, typename Last>
    void read(Field& field, [[maybe_unused]] Last last) {
        if constexpr (Stored<Field>) {
            forEachColumn(field, [this](auto& member, const auto& each) { this->read(member, each.last); });
            if constexpr (requires { field.isSound(); }) {
                require(field.isSound());
            }
        } else if constexpr (requires { field.has_value(); }) {
            number() != 0 ? read(field.emplace(typename Field::value_type{}), last) : void();
        } else if constexpr (Sequence<Field>) {
            const auto count = length();
            if constexpr (requires { field.resize(count); }) {
                field.resize(count);
            }
            require(field.size() == count);
            std::ranges::for_each(field, [&, this](auto& item) { this->read(item, last); });
        } else if constexpr (std::same_as<Field, NodeId>) {
            field = numbered(hosts_, [this](auto host) { return host.empty() ? noNode : out_->node(host); });
        } else if constexpr (std::is_enum_v<Field>) {
            static_assert(std::same_as<Field, Last>, "give column() the enum's last value");
            field = std::min(static_cast<Field>(static_cast<std::uint8_t>(number())), last);
        } else {
            field = static_cast<Field>(number());
        }
    }
    void read(std::string& field, std::nullptr_t) { field = text(); }
    void read(double& field, std::nullptr_t) { field = std::bit_cast<double>(number()); }
    void read(Time& field, std::nullptr_t) { field = timeFromMicros(static_cast<std::int64_t>(number())); }
    void read(Evidence& field, std::nullptr_t) { field = {source_, number()}; }
    void read(TextId& field, std::nullptr_t) {
        field = numbered(texts_, [this](auto spelt) { return out_->text(spelt); });
    }

private:
    void require(bool holds) const {
        if (!holds) {
            database_->refuseDamaged("its packed records are damaged");
        }
    }

    std::uint64_t number() {
        std::uint64_t value = 0;
        for (unsigned shift = 0;; shift += 7) {
            require(!bytes_.empty() && shift < 64);
            const auto byte = static_cast<std::uint8_t>(bytes_.front());
            bytes_.remove_prefix(1);
            value |= std::uint64_t{byte & 0x7FU} << shift;
            if (byte < 0x80) {
                return value;
            }
        }
    }

    /// Every item takes a byte at least.
    std::size_t length() {
        const auto count = number();
        require(count <= bytes_.size());
        return count;
    }

    std::string_view text() {
        const auto size = length();
        return std::exchange(bytes_, bytes_.substr(size)).substr(0, size);
    }

    template <typename Id>
    Id numbered(std::vector<Id>& known, auto idOf) {
        if (const auto at = number(); at > 0) {
            require(at <= known.size());
            return known[at - 1];
        }
        return known.emplace_back(idOf(text()));
    }

    Database* database_;
    std::string_view bytes_;
    SourceId source_;
    RecordBuilder* out_;
    std::vector<NodeId> hosts_;
    std::vector<TextId> texts_;
};

template <typename Record>
std::string declarePackedTable() {
    return fmt::format("CREATE TABLE {} (source_id INTEGER NOT NULL REFERENCES source ON DELETE CASCADE, "
                       "position INTEGER, zstd BLOB NOT NULL, UNIQUE (source_id, position));",
                       storedAs<Record>.name);
}

template <typename Record>
void writePackedRows(Database& database, SourceId source, const std::vector<Record>& list,
                     const Records& records) {
    constexpr std::size_t runBytes = std::size_t{8} << 20U;
    static const auto sql = fmt::format("INSERT INTO {} VALUES (?, ?, ?)", storedAs<Record>.name);
    for (std::size_t position = 0; position < list.size();) {
        const auto first = position;
        Packer packer(records);
        while (position < list.size() && packer.bytes().size() < runBytes) {
            packer.add(list[position++]);
        }
        database.run(sql, source, first, Blob{pack(packer.bytes())});
    }
}

template <typename Record>
void readPackedRows(Database& database, Query rows, std::vector<Record>& list, RecordBuilder& out) {
    for (std::string bytes; rows.step();) {
        if (!unpack(rows.view(2), bytes)) {
            database.refuseDamaged("its packed records are damaged");
        }
        for (Unpacker unpacker(database, bytes, rows.get<SourceId>(0), out); !unpacker.isAtEnd();) {
            unpacker.read(list.emplace_back(), nullptr);
        }
    }
}

} // namespace faultline::store
