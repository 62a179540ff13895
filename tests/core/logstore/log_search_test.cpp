#include "core/base/text.h"
#include "core/ingest/format.h"
#include "core/ingest/source_text.h"
#include "core/logstore/block_search.h"
#include "core/logstore/search.h"
#include "tests/support/log_samples.h"
#include "tests/support/odd_lines.h"
#include "tests/support/testing.h"

#include <re2/re2.h>

namespace faultline::testing {

class LogSearchTest : public QObject {
    Q_OBJECT

    /// With their line ends.
    static std::vector<std::string> linesOf(std::string_view text) {
        std::vector<std::string> lines;
        while (!text.empty()) {
            text.remove_prefix(
                lines.emplace_back(text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1)).size());
        }
        return lines;
    }

    /// A piece of one of the lines, cut anywhere, with some of its characters loosened.
    static std::string patternFrom(std::span<const std::string> lines, stats::Random& random) {
        const auto& line = lines[random.below(lines.size())];
        const auto piece =
            line.substr(random.below(line.size() + 1), 1 + random.below(random.below(8) == 0 ? 90 : 16));
        const bool loosens = random.below(2) == 0;
        std::string pattern = std::array{"", "", "", "(?i)", "^", "\\b", "\\B", "zz|"}.at(random.below(8));
        for (const char c : piece) {
            if (static_cast<unsigned char>(c) >= 0x80) {
                break;
            }
            const bool isLoose = loosens && random.below(6) == 0;
            pattern +=
                !isLoose ? RE2::QuoteMeta(std::string(1, c))
                         : std::array{isDigit(c) ? "\\d+" : ".", ".*", "[^7]", "(k|1)?"}.at(random.below(4));
        }
        return pattern + std::array{"", "", "", "$", "\\b", "\\B", "|Link"}.at(random.below(7));
    }

    /// The first pattern for which the search and RE2 on each line of `text` differ; empty if there is none.
    static std::string firstMiss(const Log& log, std::string_view text, stats::Random& random, int trials,
                                 std::vector<std::string> patterns = {}) {
        const auto lines =
            mapped(linesOf(text), [](const auto& line) { return toUtf8(withoutLineEnd(line)); });
        std::generate_n(std::back_inserter(patterns), trials, [&] { return patternFrom(lines, random); });
        for (const auto& pattern : patterns) {
            const RE2 regex(pattern);
            const LogSearch search(log, {pattern, TextQuery::Syntax::regex}, Progress::unwatched());
            const auto hits = search.hits();
            std::size_t count = 0;
            for (Ordinal line = 0; line < lines.size(); ++line) {
                if (hits.has(line) != RE2::PartialMatch(lines[line], regex)) {
                    return fmt::format("{} in line {}: {}", pattern, line + 1, lines[line]);
                }
                count += hits.has(line) ? 1 : 0;
            }
            if (search.count() != count) {
                return pattern + " is miscounted";
            }
        }
        return "";
    }

    static std::string textInFileOrder(const Log& log) {
        auto rows = mapped(log.rows(), std::identity());
        std::ranges::sort(rows, {}, [&](LogRow row) { return log.ordinal(row); });
        return join(log.rawLines(rows), "");
    }

    /// Unpacked by other programs than ours.
    static Files plainFilesIn(const std::filesystem::path& path) {
        const auto name = path.filename().string();
        if (contains(name, ".tar.")) {
            const Scratch scratch;
            runCommand("tar", {"xf", path.string()}, {}, scratch.path());
            Files files;
            for (const auto& entry : std::filesystem::recursive_directory_iterator(scratch.path())) {
                if (entry.is_regular_file()) {
                    files.emplace_back(entry.path().filename().string(), readFile(entry.path()));
                }
            }
            return files;
        }
        if (name.ends_with(".gz") || name.ends_with(".xz")) {
            return {{path.stem().string(),
                     runCommand(name.ends_with(".gz") ? "gzip" : "xz", {"-dc", path.string()}).out}};
        }
        return {{name, readFile(path)}};
    }

    /// The import blanks secrets, and turns a few formats into lines before it keeps them.
    static bool isStoredAsItCame(const Source& source) {
        return source.blankedSecrets == 0 && ingest::formatOf(source)->rewrite == nullptr;
    }

private slots:
    void aClueMayRunThroughVariables() {
        const auto mayBeIn = [](std::string_view clue, std::string_view form) {
            ClueInForms::State state = 0;
            ClueInForms finder(clue);
            finder.setTexts("0xdead\nsaid only once\n");
            return finder.mayBeIn(form, state);
        };
        QVERIFY(mayBeIn("10.100.4.251", "from 0.0.0.0 port 0") &&
                mayBeIn("51 port 2", "from 0.0.0.0 port 0"));
        QVERIFY(!mayBeIn("10.100.4.251", "version 0.0.0") && !mayBeIn("from .", "from 0.0"));
        QVERIFY(mayBeIn("link down", "eth0: Link DOWN") && !mayBeIn("link down", "eth0: Link 0 down"));
        QVERIFY(mayBeIn("at dead", "fault at 1") && !mayBeIn("at dead", "fault at 0") &&
                !mayBeIn("de ad", "at 1"));
        QVERIFY(!mayBeIn("at beef", "fault at 1") && mayBeIn("only once", "2") &&
                !mayBeIn("only twice", "2"));
    }

    void aSearchOfOddLinesFindsWhatRe2Finds() {
        for (std::uint64_t seed = 0; seed < 60; ++seed) {
            stats::Random random(seed);
            const auto text = oddSyslog(random, 700);
            Imported input({{"messages", text}});
            const auto log = logOf(input);
            QVERIFY(textInFileOrder(*log) == text);
            COMPARE_TEXT(firstMiss(*log, text, random, 100,
                                   {"(?i)k\\W*k", "(?i)kk", "\u212A", "\u00E9", "^$", "^", "0{17}",
                                    "\\x{FFFD}", "\\r$", "\\x00"}),
                         "");
        }
    }

    void aLogOfSeveralBlocksComesBackAndIsSearchedWhole() {
        stats::Random random(7);
        const auto text = oddSyslog(random, 2 * store::blockLines + 5000);
        Imported input({{"messages", text}});
        const auto log = logOf(input);
        QVERIFY(textInFileOrder(*log) == text);
        std::string stored;
        for (auto pieces = ingest::storedText(input.ask().documents->file(), input.source());
             pieces.appendTo(stored);) {
        }
        QVERIFY(stored == text);
        COMPARE_TEXT(firstMiss(*log, text, random, 8), "");
    }

    NEEDS_REAL_FILES void everyRealLogComesBackAndIsSearchedAsByRe2() {
        stats::Random random(1);
        int compared = 0;
        for (const auto* folder : {"logs", "loghub", "job-output"}) {
            for (const auto& entry : std::filesystem::directory_iterator(realFile(folder))) {
                for (const auto& [name, text] : plainFilesIn(entry.path())) {
                    Imported input({{name, text}});
                    const auto log = logOf(input);
                    if (log->files.size() != 1 ||
                        !isStoredAsItCame(input.snapshot().source(log->files[0].source))) {
                        continue;
                    }
                    ++compared;
                    QVERIFY2(textInFileOrder(*log) == text, name.c_str());
                    COMPARE_TEXT(firstMiss(*log, text, random, 12), "");
                }
            }
        }
        qInfo("%d logs were compared", compared);
        QVERIFY(compared > 50);
    }
};

FAULTLINE_TEST(LogSearchTest)

} // namespace faultline::testing

#include "log_search_test.moc"
