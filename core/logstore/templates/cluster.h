#pragma once

#include "core/base/text_list.h"
#include "core/logstore/templates/outline.h"

#include <span>
#include <string>
#include <string_view>

namespace faultline::templates {

class WordGroups;

/// The templates of some shapes, which must outlive it. A template has the form of a shape, with <*> for the
/// parts that vary, and with a program if all its lines have the same. A template of one shape is that shape,
/// and is not stored again.
class Templates {
public:
    enum class Order : std::uint8_t { ofTexts, ofWords };

    Templates() = default;
    /// Each group is a template, but those that would have the same text are joined.
    Templates(std::span<const std::string_view> shapes, WordGroups& groups, Order order);

    std::size_t size() const { return sources_.size(); }
    /// The place of a shape's template.
    std::uint32_t ofShape(std::size_t shape) const { return ofShape_[shape]; }

    /// One of the given shapes, or of rendered().
    std::string_view asShape(std::size_t place) const { return shapeAt(sources_[place]); }
    std::string text(std::size_t place) const;
    Outline outline(std::size_t place) const;
    std::uint32_t looseWords(std::size_t place) const { return looseWords_[place]; }
    const TextList& rendered() const { return rendered_; }

private:
    /// Gives each group's source.
    std::vector<std::uint32_t> renderGroups(const WordGroups& groups);
    std::string_view shapeAt(std::uint32_t source) const {
        return source < shapes_.size() ? shapes_[source] : rendered_[source - shapes_.size()];
    }

    std::span<const std::string_view> shapes_;
    TextList rendered_;
    /// One for each of `rendered_`.
    TextList outlineWords_;
    /// For each template, a place in `shapes_` followed by `rendered_`.
    std::vector<std::uint32_t> sources_;
    std::vector<std::uint8_t> looseWords_;
    std::vector<std::uint32_t> ofShape_;
};

/// Groups the shapes that one statement of a program would print. `shapes` are sorted and without repeats,
/// so the result depends on which shapes there are, and not on their order or on how often each was seen.
/// The templates are in the order of their texts.
Templates cluster(std::span<const std::string_view> shapes);
/// The first step of that alone: shapes are one only if they have the very same words. In the order of those.
Templates wordings(std::span<const std::string_view> shapes);

/// The template of `shapes`, in UTF-8. All of them hold the words `constants` in that order, and whatever
/// they all share between those words stays as it is.
std::string render(std::span<const std::string_view> constants, std::span<const std::string_view> shapes);

} // namespace faultline::templates
