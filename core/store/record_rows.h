#pragma once

#include "core/cluster/record_builder.h"
#include "core/store/sqlite.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <ranges>
#include <tuple>

// Creates, writes and reads a record's table from one list of its columns. Times are microseconds since 1970
// in UTC, and hosts are as the source spelt them.
namespace faultline::store {

/// A struct's columns, from table(). Specialise it before those of the structs that hold this one.
template <typename Record>
inline constexpr auto storedAs = nullptr;

template <typename Field>
concept Stored = !std::is_null_pointer_v<decltype(storedAs<Field>)>;
/// Such a member has no column: its items are rows of their own table.
template <typename Field>
concept StoredList = Stored<std::ranges::range_value_t<Field>>;

template <typename Record, typename Member, typename Last>
struct StoredColumn {
    std::string_view name;
    Member Record::* member;
    Last last;
};

/// A member that is a stored struct, or a GpuId, takes several columns, and `name` is their prefix.
/// A case may come from a stranger, so an enum must give its `last` value. A NodeId gives noNode if it may
/// be that.
template <typename Record, typename Member, typename Last = std::nullptr_t>
constexpr auto column(std::string_view name, Member Record::* member, Last last = {}) {
    return StoredColumn<Record, Member, Last>{name, member, last};
}

template <typename Columns>
struct StoredTable {
    std::string_view name;
    bool hasLists = false;
    Columns columns;
};

template <typename Record, typename... Members>
concept StartsWithMembers = requires(Members... members) { Record{members...}; };
template <typename Record, typename... Members>
concept HasMoreMembers = requires(Members... members) { Record{members..., {}}; };

/// `name` is empty for a struct that is only a member of others.
template <typename Record, typename... Members, typename... Lasts>
constexpr auto table(std::string_view name, StoredColumn<Record, Members, Lasts>... columns) {
    static_assert(StartsWithMembers<Record, Members...> && !HasMoreMembers<Record, Members...>,
                  "give a column for each member of the struct, in their order");
    return StoredTable<std::tuple<decltype(columns)...>>{name, (StoredList<Members> || ...), {columns...}};
}

template <>
inline constexpr auto storedAs<Gpu> =
    table("", column("index", &Gpu::index), column("bus", &Gpu::bus), column("uuid", &Gpu::uuid),
          column("serial", &Gpu::serial), column("model", &Gpu::model));

template <typename Record, typename Visitor>
void forEachColumn(Record& record, Visitor visit) {
    std::apply([&](const auto&... each) { (visit(record.*each.member, each), ...); },
               storedAs<std::remove_const_t<Record>>.columns);
}

template <typename Record, typename Visitor>
void forEachStoredList(Record& record, Visitor visit) {
    forEachColumn(record, [&]<typename Field>(Field& field, const auto&) {
        if constexpr (StoredList<Field>) {
            visit(field);
        }
    });
}

/// "host TEXT, line INTEGER, "
template <typename Field>
std::string declareColumns(const std::string& name, const Field& field) {
    std::string all;
    if constexpr (Stored<Field>) {
        forEachColumn(field, [&](const auto& member, const auto& each) {
            all += declareColumns(name + std::string(each.name), member);
        });
    } else if constexpr (std::same_as<Field, GpuId>) {
        all = declareColumns(name, Gpu());
    } else if constexpr (requires { field.has_value(); }) {
        all = declareColumns(name, typename Field::value_type());
    } else if constexpr (!StoredList<Field>) {
        const bool isText = std::ranges::range<Field> || std::same_as<Field, NodeId>;
        all = name + (isText ? " TEXT, " : (std::floating_point<Field> ? " REAL, " : " INTEGER, "));
    }
    return all;
}

/// A row starts with its parent's id, and then its position there or, if it has lists, an id of its own.
template <typename Record>
std::string declareTable(const std::vector<Record>& /*list*/, std::string_view parent = "source") {
    static_assert(Stored<Record>, "give the record's columns in record_tables.cpp");
    const auto& stored = storedAs<Record>;
    const Record blank{};
    auto script = fmt::format(
        "CREATE TABLE {0} ({1}_id INTEGER NOT NULL REFERENCES {1} ON DELETE CASCADE, {2} INTEGER, {3}",
        stored.name, parent, stored.hasLists ? "id" : "position", declareColumns("", blank));
    script += stored.hasLists ? fmt::format("PRIMARY KEY (id)); CREATE INDEX {0}_{1} ON {0} ({1}_id);",
                                            stored.name, parent)
                              : fmt::format("PRIMARY KEY ({}_id, position)) WITHOUT ROWID;", parent);
    forEachStoredList(blank, [&](const auto& list) { script += declareTable(list, stored.name); });
    return script;
}

struct RowWriter {
    Query insert;
    const Records* records;
    int parameter = 0;

    template <typename Field>
    void add(const Field& field) {
        if constexpr (Stored<Field>) {
            forEachColumn(field, [this](const auto& member, const auto&) { this->add(member); });
        } else if constexpr (!StoredList<Field>) {
            insert.bind(++parameter, field);
        }
    }
    void add(const Evidence& evidence) { add(evidence.line); }
    void add(GpuId gpu) { add(records->gpus[indexOf(gpu)]); }
    void add(NodeId node) { add(node == noNode ? std::string_view() : records->hosts[indexOf(node)]); }
    /// As one text, joined by commas: a row for each host of each job would be most of the case.
    void add(const std::vector<NodeId>& nodes) {
        std::string hosts;
        for (const auto node : nodes) {
            hosts.append(hosts.empty() ? "" : ",").append(records->hosts[indexOf(node)]);
        }
        add(hosts);
    }
};

template <typename Record>
void writeRows(Database& database, std::size_t parent, const std::vector<Record>& list,
               const Records& records) {
    // A statement's own cost is several times that of a row.
    constexpr std::size_t batchSize = 32;
    constexpr bool hasLists = storedAs<Record>.hasLists;
    const auto insertion = [](std::size_t rows) {
        const std::vector marks(std::ranges::count(declareColumns("", Record()), ',') + 2, '?');
        return fmt::format("INSERT OR FAIL INTO {} VALUES ({})", storedAs<Record>.name,
                           fmt::join(std::vector(rows, fmt::to_string(fmt::join(marks, ", "))), "), ("));
    };
    static const auto single = insertion(1);
    static const auto batch = insertion(batchSize);
    for (std::size_t position = 0; position < list.size();) {
        const bool isBatch = !hasLists && list.size() - position >= batchSize;
        RowWriter row{database.query(isBatch ? batch : single), &records};
        for (const auto end = position + (isBatch ? batchSize : 1); position < end; ++position) {
            row.add(parent);
            row.add(hasLists ? std::nullopt : std::optional(position));
            row.add(list[position]);
        }
        row.insert.step();
        const auto id = static_cast<std::size_t>(database.lastRowId());
        forEachStoredList(list[position - 1],
                          [&](const auto& own) { writeRows(database, id, own, records); });
    }
}

struct RowReader {
    const Query* row;
    RecordBuilder* out;
    SourceId source;
    int next = 2;

    template <typename Field, typename Last>
    void read(Field& field, [[maybe_unused]] Last last) {
        if constexpr (Stored<Field>) {
            forEachColumn(field, [this](auto& member, const auto& each) { this->read(member, each.last); });
        } else if constexpr (requires { field.has_value(); }) {
            row->isNull(next) ? void(++next) : read(field.emplace(), last);
        } else if constexpr (std::same_as<Field, NodeId>) {
            const auto host = row->view(next++);
            field = std::same_as<Last, NodeId> && host.empty() ? noNode : out->node(host);
        } else if constexpr (std::is_enum_v<Field>) {
            static_assert(std::same_as<Field, Last>, "give column() the enum's last value");
            field = std::min(row->get<Field>(next++), last);
        } else if constexpr (!StoredList<Field>) {
            field = row->get<Field>(next++);
        }
    }
    void read(std::string& text, std::nullptr_t) { text = row->view(next++); }
    void read(Evidence& evidence, std::nullptr_t) { evidence = {source, row->get<LineNumber>(next++)}; }
    void read(GpuId& id, std::nullptr_t) {
        Gpu gpu;
        read(gpu, nullptr);
        id = out->gpu(gpu);
    }
    void read(std::vector<NodeId>& nodes, std::nullptr_t) {
        const auto hosts = row->view(next++);
        nodes.reserve(static_cast<std::size_t>(std::ranges::count(hosts, ',')) + (hosts.empty() ? 0 : 1));
        for (const auto host : std::views::split(hosts, ',')) {
            if (!host.empty()) {
                nodes.push_back(out->node({host.begin(), host.end()}));
            }
        }
    }
};

/// `source` is absent if the rows start with it.
template <typename Record>
void readRows(Database& database, Query rows, std::optional<SourceId> source, std::vector<Record>& list,
              RecordBuilder& out) {
    while (rows.step()) {
        RowReader row{&rows, &out, source ? *source : rows.get<SourceId>(0)};
        row.read(list.emplace_back(), nullptr);
        forEachStoredList(list.back(), [&]<typename Item>(std::vector<Item>& own) {
            static const auto sql = fmt::format("SELECT * FROM {} WHERE {}_id = ? ORDER BY position",
                                                storedAs<Item>.name, storedAs<Record>.name);
            readRows(database, database.query(sql, rows.integer(1)), row.source, own, out);
        });
    }
}

} // namespace faultline::store
