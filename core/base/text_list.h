#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace faultline {

/// Texts that never change, in one buffer that copies and subsets of the list share. A view of a text is
/// valid as long as any of those lists lives.
class TextList {
public:
    TextList() = default;
    /// Copies the texts, one after another.
    explicit TextList(std::vector<std::string_view> texts);
    /// The texts are parts of `bytes`.
    TextList(std::shared_ptr<const std::string> bytes, std::vector<std::string_view> texts)
        : bytes_(std::move(bytes)), texts_(std::move(texts)) {}

    TextList subset(std::span<const std::uint32_t> places) const;

    std::size_t size() const { return texts_.size(); }
    bool empty() const { return texts_.empty(); }
    std::string_view operator[](std::size_t place) const { return texts_[place]; }
    auto begin() const { return texts_.begin(); }
    auto end() const { return texts_.end(); }

private:
    std::shared_ptr<const std::string> bytes_;
    std::vector<std::string_view> texts_;
};

/// The places of the texts, in the order of their bytes. It is several times as quick as sorting views of
/// them.
std::vector<std::uint32_t> sortedPlaces(std::span<const std::string_view> texts);

} // namespace faultline
