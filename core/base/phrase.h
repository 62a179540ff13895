#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace faultline {

/// How serious something is. Each medium gives a tone a colour and also a shape or a word.
enum class Tone : std::uint8_t {
    /// A count or a reading, with no judgement.
    plain,
    /// Nothing is wrong: healthy, passed or planned.
    good,
    notice,
    warning,
    bad,
    unknown,
    /// What the user chose or wrote.
    accent,
    /// These four tell the user's own classes apart, and say nothing of how serious each is. Only figures
    /// use them.
    firstClass,
    secondClass,
    thirdClass,
    fourthClass
};

/// A node's name, as opposed to text that happens to spell one.
struct Host {
    std::string name;
};

/// Text in which hosts stay typed, so that the window can link them and a report can disguise them.
class Phrase {
public:
    struct Span {
        std::string text;
        bool isHost = false;
    };

    // Defined out of line, since sentences are everywhere and inlining these slows the build.
    Phrase();
    Phrase(const Phrase& other);
    Phrase(Phrase&& other) noexcept;
    Phrase& operator=(const Phrase& other);
    Phrase& operator=(Phrase&& other) noexcept;
    ~Phrase();

    Phrase(const char* text);
    Phrase(std::string text);
    Phrase(Host host);

    Phrase& operator+=(const Phrase& more);
    friend Phrase operator+(Phrase start, const Phrase& more);

    const std::vector<Span>& spans() const { return spans_; }
    std::string text() const;
    bool empty() const { return spans_.empty(); }

private:
    std::vector<Span> spans_;
};

/// "a, b and c"; past `limit`, "a, b and 7 more". `total` counts items that the caller already left out.
Phrase listed(const std::vector<Phrase>& items, std::size_t limit = 4, std::size_t total = 0);

/// "4 switches and 1 cable", without the counts that are 0.
std::string countsListed(std::initializer_list<std::pair<std::size_t, std::string_view>> counts);

/// Something that an analysis has to say, in a sentence.
struct Remark {
    Tone tone = Tone::plain;
    Phrase text;
};

} // namespace faultline
