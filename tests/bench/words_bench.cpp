// A syslog of random words, in which nearly every line is a shape and a template of its own.
#include "core/base/time.h"
#include "core/stats/random.h"
#include "tests/bench/bench.h"
#include "tests/bench/usage.h"

namespace faultline::bench {
namespace {

/// A million lines of 6 to 10 words, from 400 nodes in 30 days. With a vocabulary of 0, every word is new.
std::string syslogOfRandomWords(std::size_t vocabulary) {
    constexpr std::int64_t lines = 1'000'000;
    constexpr std::int64_t firstMicros = 1'780'000'000'000'000;
    constexpr std::int64_t microsPerLine = std::int64_t{30} * 86'400 * 1'000'000 / lines;
    stats::Random random(1);
    const auto newWord = [&] {
        std::string word(3 + random.below(7), ' ');
        std::ranges::generate(word, [&] { return static_cast<char>('a' + random.below(26)); });
        return word;
    };
    std::vector<std::string> known(vocabulary);
    std::ranges::generate(known, newWord);
    std::string text;
    for (std::int64_t line = 0; line < lines; ++line) {
        const auto node = random.below(400);
        text +=
            fmt::format("{} gb{:03} {}:", formatTime(timeFromMicros(firstMicros + (line * microsPerLine))),
                        node, std::array{"kernel", "app[71]", "slurmd[12]"}.at(random.below(3)));
        for (auto left = 6 + random.below(5); left > 0; --left) {
            text.append(" ").append(known.empty() ? newWord() : known[random.below(known.size())]);
        }
        text += '\n';
    }
    return text;
}

void measureRandomWords(std::string_view title, std::size_t vocabulary) {
    startPart(title);
    const testing::Scratch scratch;
    const auto saved = scratch / "a.faultline";
    Usage().add(
        {testing::programPath(), "import", saved, scratch.put("messages", syslogOfRandomWords(vocabulary))});
    Usage verdicts;
    Usage html;
    for (int run = 0; run < 3; ++run) {
        verdicts.add({testing::programPath(), "verdicts", saved});
        html.add({testing::programPath(), "report", saved, "-o", scratch / "r.html"});
    }
    reportAtMost("verdicts on the saved case, s", verdicts.median() / 1000, 2.6);
    reportAtMost("HTML report, s", html.median() / 1000, 6.8);
    reportAtMost("HTML report, peak MB", html.megabytes, 200);
}

} // namespace

void randomWords() {
    measureRandomWords("1M lines from 5,000 words", 5000);
    measureRandomWords("1M lines of random letters", 0);
}

} // namespace faultline::bench
