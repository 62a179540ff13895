#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace faultline::templates {

/// Shapes that have the same words around their variables. Nearly every line of a log may be a group of its
/// own, so a word is kept as a 64-bit hash, and a group allocates nothing.
class WordGroups {
public:
    /// The hashes of a group's words. Variables that follow each other are one gap, so lists of any length
    /// agree.
    using Pattern = std::span<const std::uint64_t>;

    /// The shapes must outlive it.
    explicit WordGroups(std::span<const std::string_view> shapes);
    WordGroups(const WordGroups&) = delete;
    WordGroups& operator=(const WordGroups&) = delete;
    ~WordGroups() = default;

    /// A place in which groups that are otherwise alike hold many different words becomes a variable, and the
    /// groups are numbered anew. False if there is no such place.
    bool mergeOnce();
    /// Moves the shapes of the group `other` to the end of `group`.
    void absorb(std::uint32_t group, std::uint32_t other) { join(groups_[group], groups_[other]); }

    std::size_t size() const { return groups_.size(); }
    Pattern pattern(std::uint32_t group) const { return groups_[group].pattern(); }
    /// With the wildcard for each gap.
    std::vector<std::string_view> words(std::uint32_t group) const;
    /// The most words of one of its shapes that were found to be variables.
    std::uint8_t looseWords(std::uint32_t group) const { return groups_[group].looseWords; }
    std::uint32_t firstShape(std::uint32_t group) const { return groups_[group].first; }
    bool hasOneShape(std::uint32_t group) const { return groups_[group].first == groups_[group].last; }
    void forEachShape(std::uint32_t group, const auto& action) const {
        for (auto shape = groups_[group].first; shape != none; shape = nextShape_[shape]) {
            action(shape);
        }
    }

    /// Word by word: a gap comes first, and then the words in the order in which the shapes first have them.
    std::vector<std::uint32_t> sortedByWords(std::span<const std::uint32_t> groups) const;

private:
    static constexpr std::uint32_t none = UINT32_MAX;
    struct Group {
        const std::uint64_t* words = nullptr;
        std::uint32_t length = 0;
        /// The ends of its chain of shapes.
        std::uint32_t first = none;
        std::uint32_t last = none;
        std::uint8_t looseWords = 0;

        Pattern pattern() const { return {words, length}; }
    };

    void join(Group& group, Group& other);
    /// Joins each group to the first with its pattern.
    void joinEqualGroups();

    std::span<const std::string_view> shapes_;
    /// The patterns of the shapes, in their order, and those that have been given a gap since.
    std::vector<std::vector<std::uint64_t>> ownPatterns_;
    std::vector<std::vector<std::uint64_t>> openedPatterns_;
    std::vector<Group> groups_;
    std::vector<std::uint32_t> nextShape_;
};

} // namespace faultline::templates
