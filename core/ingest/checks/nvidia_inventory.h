#pragma once

#include "core/ingest/format.h"

namespace faultline::ingest {

/// The columns of nvidia-smi's CSV that say which card a GPU is, and how it is set up.
class NvidiaInventory {
public:
    explicit NvidiaInventory(std::span<const std::string> header);

    static bool isColumn(std::string_view heading);
    /// Whether any of them says more than where a GPU sits and what it is called.
    bool identifiesOrSetsUp() const;
    void add(Parse& file, NodeId node, std::span<const std::string> cells, LineNumber line,
             std::optional<Time> seen) const;

private:
    enum class Field : std::uint8_t {
        index,
        bus,
        model,
        powerLimit,
        serial,
        uuid,
        driver,
        vbios,
        eccMode,
        migMode
    };

    static std::optional<Field> fieldOf(std::string_view heading);

    std::array<std::optional<std::size_t>, indexOf(Field::migMode) + 1> columns_;
};

} // namespace faultline::ingest
