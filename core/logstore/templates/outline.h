#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

namespace faultline::templates {

/// What the lines of a template have in common, in a form that knows such a line in a log never seen.
struct Outline {
    /// With spaces between them, and <*> for each run of variables. For a message without words, its shape.
    std::string words;
    /// How many ordinary words may stand among the variables.
    std::uint32_t looseWords = 0;

    bool operator==(const Outline&) const = default;
};

class OutlineIndex {
public:
    explicit OutlineIndex(std::span<const Outline> outlines);

    /// The places of the outlines that a shape fits, in order. They depend on no other line.
    std::vector<std::uint32_t> find(std::string_view shape) const;

private:
    struct Entry {
        std::uint32_t place = 0;
        std::vector<std::string> words;
        std::uint32_t looseWords = 0;
    };
    std::unordered_map<std::string, std::vector<Entry>> byFirstWord_;
};

} // namespace faultline::templates
