#include "core/base/json.h"
#include "core/base/text.h"
#include "core/catalog/resources.h"
#include "core/catalog/secrets.h"
#include "core/catalog/toml.h"
#include "tests/support/property.h"
#include "tests/support/scratch.h"
#include "tests/support/testing.h"

#include <thread>

namespace faultline::testing {

class SecretsTest : public QObject {
    Q_OBJECT

    static std::size_t countIn(std::string text) {
        catalog::SecretBlanker blanker;
        blanker.blank(text);
        return blanker.count();
    }

    static std::string withOwn(std::string_view own, std::string text) {
        const catalog::SecretList list(own, "own.toml");
        catalog::SecretBlanker(list).blank(text);
        return text;
    }

    /// Each line with this before and after it.
    static std::string framed(std::string_view text, std::string_view before, std::string_view after) {
        std::string lines;
        for (const auto line : split(text, '\n')) {
            lines += fmt::format("{}{}{}\n", before, line, after);
        }
        return lines;
    }

    static void forEachExample(const std::function<void(const catalog::SecretExample&)>& action) {
        for (const auto& kind : catalog::secretList().kinds()) {
            std::ranges::for_each(kind.examples, action);
        }
    }

    static std::string allExamples() {
        std::string text;
        forEachExample([&](const auto& example) { text += example.text + "\n\nthe next one\n"; });
        return text;
    }

private slots:
    void everyKindBlanksItsExamplesAndNothingOfItsNearMisses() {
        for (const auto& kind : catalog::secretList().kinds()) {
            const bool isShown = !kind.examples.empty() || kind.encoding != catalog::ByteEncoding::none;
            QVERIFY2(!kind.description.empty() && isShown && !kind.nearMisses.empty(), kind.id.c_str());
            for (const auto& example : kind.examples) {
                COMPARE_TEXT(catalog::withoutSecrets(example.text), example.blanked);
                QCOMPARE(countIn(example.text), kind.opensKey ? 1 : example.secrets.size());
                for (const auto& secret : example.secrets) {
                    VERIFY_CONTAINS(secret, "EXAMPLE");
                }
            }
            for (const auto& text : kind.nearMisses) {
                COMPARE_TEXT(catalog::withoutSecrets(text), text);
            }
        }
    }

    void everyBuiltInPatternIsARegularExpression() {
        // Only a site's patterns are checked when they are read.
        const auto text = catalog::resource("secrets.toml");
        COMPARE_TEXT(errorOf([&] { const catalog::SecretList list(text.substr(text.find("[[secret]]"))); }),
                     "(no error)");
    }

    void whatIsListedAsNoSecretIsKept() {
        const auto document = catalog::parseToml(catalog::resource("secrets.toml"), "built in");
        for (const auto& keep : document["keep"].items()) {
            QVERIFY(!keep["examples"].items().empty());
            for (const auto& example : keep["examples"].items()) {
                COMPARE_TEXT(catalog::withoutSecrets(example.text()), example.text());
            }
        }
    }

    void theManualListsEveryKind() {
        const auto manual = readFile(sourceFolder() / "docs/secrets.md");
        for (const auto& kind : catalog::secretList().kinds()) {
            QVERIFY2(contains(manual, "`" + kind.id + "`"), kind.id.c_str());
        }
    }

    void aSecondPassChangesAndCountsNothing() {
        forEachExample([](const auto& example) {
            COMPARE_TEXT(catalog::withoutSecrets(example.blanked), example.blanked);
            QCOMPARE(countIn(example.blanked), 0U);
        });
    }

    void examplesAreBlankedAmongOtherLinesAndWithCarriageReturns() {
        forEachExample([](const auto& example) {
            const auto placed = [](const std::string& text) {
                return "started \xff\xfe\r\n" + framed(text, "", "\r");
            };
            COMPARE_TEXT(catalog::withoutSecrets(placed(example.text)), placed(example.blanked));
        });
    }

    void aLineIsBlankedInSyslogAndInTheJournalsJson() {
        forEachExample([](const auto& example) {
            // Only a line to itself tells where a bare value with spaces or delimiters ends, and CSV's
            // doubled quotes are not known within JSON.
            if (contains(example.text, "\n") || contains(example.text, "=\"\"") ||
                example.secrets[0].find_first_of(" |") != std::string::npos) {
                return;
            }
            const auto logged = [](const std::string& text) { return "Mar  1 10:00:00 n1 job[7]: " + text; };
            COMPARE_TEXT(catalog::withoutSecrets(logged(example.text)), logged(example.blanked));
            const auto record = [](const std::string& text) {
                return "{\"MESSAGE\":" + toJson(text) + ",\"_PID\":\"7\"}";
            };
            const auto blanked = catalog::withoutSecrets(record(example.text));
            QVERIFY2(!contains(blanked, "EXAMPLE"), blanked.c_str());
            COMPARE_TEXT(parseJson(blanked)["_PID"].text(), "7");
        });
    }

    void everyExampleIsBlankedInAuditsHexAndTheJournalsBytes() {
        const auto bytesOf = [](const std::string& text) {
            return std::vector<std::uint8_t>(text.begin(), text.end());
        };
        forEachExample([&](const auto& example) {
            for (const std::string_view field : {"proctitle", "cwd=2F612062 cmd", "argc=3 a1=\"-c\" a2"}) {
                const auto record = [&](const std::string& text) {
                    return fmt::format("audit: {}={:02X} res=1", field, fmt::join(bytesOf(text), ""));
                };
                COMPARE_TEXT(catalog::withoutSecrets(record(example.text)), record(example.blanked));
                QCOMPARE(countIn(record(example.text)), countIn(example.text));
                QCOMPARE(countIn(record(example.blanked)), 0U);
            }
            for (const std::string_view gap : {"", " "}) {
                const auto record = [&](const std::string& text) {
                    return fmt::format(R"({{"MESSAGE"{0}:{0}[{0}{1}{0}]}})", gap,
                                       fmt::join(bytesOf(text), fmt::format(",{}", gap)));
                };
                const auto blanked = catalog::withoutSecrets(record(example.text));
                QCOMPARE(blanked.size(), record(example.text).size());
                COMPARE_TEXT(toJson(parseJson(blanked)), toJson(parseJson(record(example.blanked))));
            }
        });
    }

    void aNulPartsTheWordsOfAuditsCommandLine() {
        // sshpass -p pw1 ssh
        COMPARE_TEXT(catalog::withoutSecrets("proctitle=73736870617373002D700070773100737368"),
                     "proctitle=73736870617373002D70002A2A2A00737368");
    }

    void theCutsBetweenBlocksDoNotMatter() {
        auto text = allExamples();
        const auto whole = catalog::withoutSecrets(text);
        const auto count = countIn(text);
        QVERIFY(!contains(whole, "EXAMPLE"));
        catalog::SecretBlanker blanker;
        for (std::size_t at = 0; at < text.size(); at = text.find('\n', at) + 1) {
            auto line = text.substr(at, text.find('\n', at) + 1 - at);
            blanker.blank(line);
            text.replace(at, line.size(), line);
        }
        COMPARE_TEXT(text, whole);
        QCOMPARE(blanker.count(), count);
    }

    void aValueNeverTakesADelimiter() {
        COMPARE_TEXT(catalog::withoutSecrets("SubmitLine;JobID\nsbatch --export=A_TOKEN=EXAMPLE;7\n"),
                     "SubmitLine;JobID\nsbatch --export=A_TOKEN=*******;7\n");
        COMPARE_TEXT(catalog::withoutSecrets("a|b|c\n1|x --password='EXAMPLE|it's\n2|x --password |n1\n"),
                     "a|b|c\n1|x --password='*******|it's\n2|x --password |n1\n");
        COMPARE_TEXT(catalog::withoutSecrets("1\tPASSWORD=EXAMPLE\tn1"), "1\tPASSWORD=*******\tn1");
    }

    void aJsonNumberBecomesAStringOfTheSameLength() {
        COMPARE_TEXT(catalog::withoutSecrets("{\"password\": 123456}"), "{\"password\": \"****\"}");
    }

    void aKeyKeepsThePrefixesOfItsLines() {
        const auto key = [](char c) {
            return fmt::format("-----BEGIN EC PRIVATE KEY-----\n{}\n{}\n-----END EC PRIVATE KEY-----",
                               std::string(64, c), std::string(8, c));
        };
        for (const auto& [before, after] : {std::pair{"Mar  1 10:00:00 n1 job[7]: ", ""},
                                            {"[rank3]:", ""},
                                            {"{\"_HOSTNAME\":\"n1\",\"MESSAGE\":\"", "\",\"_PID\":\"7\"}"}}) {
            const auto next = framed("GPU0", before, after);
            COMPARE_TEXT(catalog::withoutSecrets(framed(key('X'), before, after) + next),
                         framed(key('*'), before, after) + next);
        }
    }

    void twoRanksThatPrintAKeyAtOnceAreBothBlanked() {
        const auto text = [](std::string_view body) {
            return fmt::format(
                "0: -----BEGIN {0}\n1: -----BEGIN {0}\n0: {1}\n0: -----END {0}\n1: {1}\n1: -----END {0}\n",
                "PRIVATE KEY-----", body);
        };
        COMPARE_TEXT(catalog::withoutSecrets(text("EXAMPLE1")), text("********"));
        QCOMPARE(countIn(text("EXAMPLE1")), 2U);
    }

    void aTableOutlastsShortRowsButNotTheNextTable() {
        COMPARE_TEXT(
            catalog::withoutSecrets("node,password\nn1\n\n# spare\nn2,EXAMPLE\n\nnode,rack\nn1,r1\n"),
            "node,password\nn1\n\n# spare\nn2,*******\n\nnode,rack\nn1,r1\n");
    }

    void aFilesFirstLineNeedsNoCueToBeHeadings() {
        COMPARE_TEXT(catalog::withoutSecrets("bmc,login,pw\nn1,admin,EXAMPLE\n"),
                     "bmc,login,pw\nn1,admin,*******\n");
    }

    void cuesAreFoundWhereAPlainSearchFindsThem() {
        const std::vector<std::string> cues = {"abc", "b-ca", "cab_a", "aabbccaa"};
        const CueFinder finder(cues);
        const auto property = [&] {
            std::string text(anyBelow(24), ' ');
            std::ranges::generate(text, [&] { return "aabbcAC-_\xe1"[anyBelow(10)]; });
            const auto from = anyBelow(text.size() + 1);
            auto first = std::string::npos;
            std::ranges::for_each(
                cues, [&](const auto& cue) { first = std::min(first, lower(text).find(cue, from)); });
            RC_ASSERT(finder.find(text, from) == first);
        };
        QVERIFY(holds(20'000, property));
    }

    /// The benchmark `secrets` checks that such a line takes linear time.
    void everySecretOfAHugeLineIsBlanked() {
        constexpr std::size_t repeats = 64'000;
        std::string line;
        std::string expected;
        for (std::size_t at = 0; at < repeats; ++at) {
            line += "password=EXAMPLE ";
            expected += "password=******* ";
        }
        QCOMPARE(countIn(line), repeats);
        QVERIFY(catalog::withoutSecrets(line) == expected);
    }

    void threadsShareTheList() {
        const catalog::SecretList fresh;
        std::vector<std::string> texts(4, allExamples());
        std::vector<std::thread> threads;
        threads.reserve(texts.size());
        for (auto& text : texts) {
            threads.emplace_back([&] { catalog::SecretBlanker(fresh).blank(text); });
        }
        std::ranges::for_each(threads, &std::thread::join);
        QCOMPARE(std::ranges::count(texts, catalog::withoutSecrets(allExamples())), 4);
    }

    void aSiteAddsKindsReplacesThemAndKeepsValues() {
        const auto* const own = "[[secret]]\nid = 'door'\ncues = ['door_pin']\npatterns = ['door_pin{is}']\n"
                                "[[secret]]\nid = 'curl'\ncues = ['curl']\npatterns = ['curl -x (\\w+)']\n"
                                "[[keep]]\nbefore = 'LEASE_TOKEN='\n";
        COMPARE_TEXT(
            withOwn(own, "set door_pin: 4711 curl -x ab -u a:b LEASE_TOKEN=lease-12 A_TOKEN=EXAMPLE"),
            "set door_pin: **** curl -x ** -u a:b LEASE_TOKEN=lease-12 A_TOKEN=*******");
    }

    void aKindsOwnKeepLeavesOtherKindsAlone() {
        const auto* const own = "[[secret]]\nid = 'door'\ncues = ['door_pin']\npatterns = ['door_pin{is}']\n"
                                "[[secret.keep]]\nvalue = '0000'\n";
        COMPARE_TEXT(withOwn(own, "x door_pin=0000 door_pin=4711 password=0000"),
                     "x door_pin=0000 door_pin=**** password=****");
    }

    void aMistakeInASitesListIsRefused() {
        const auto kind = [](std::string_view keys) {
            return withOwn(fmt::format("[[secret]]\nid = 'x'\n{}", keys), "");
        };
        VERIFY_REFUSES(kind("cues = ['abc']\npatterns = ['(']"),
                       "own.toml: secret 'x': it has a pattern that is not");
        VERIFY_REFUSES(kind("cues = ['ab']\npatterns = ['ab']"), "its cue 'ab' must be 3 bytes or more");
        VERIFY_REFUSES(kind("cues = 'abc'\npatterns = ['abc']"), "must be in a list");
        VERIFY_REFUSES(kind("cues = ['abc']\npatterns = ['abc']\nencoding = 'b64'"), "hex or decimal");
        VERIFY_REFUSES(kind("patterns = ['abc']"), "it needs an id, cues");
        VERIFY_REFUSES(kind("pattern = 'abc'"), "'pattern' is not one of its keys");
        VERIFY_REFUSES(kind("cues = ['abc']\npatterns = ['abc']\nkeep = 'x'"), "in double brackets");
        VERIFY_REFUSES(withOwn("[secret]\nid = 'x'", ""), "in double brackets");
        VERIFY_REFUSES(withOwn("[[keep]]\ndescription = 'all'", ""), "would otherwise keep every secret");
    }

    NEEDS_REAL_FILES void noRealFileLosesAByte() {
        std::vector<std::string> withHits;
        std::size_t bytes = 0;
        for (const auto& entry : std::filesystem::recursive_directory_iterator(realFile(""))) {
            if (!entry.is_regular_file()) {
                continue;
            }
            const auto path = entry.path().string();
            const auto text = contains(path, ".tar.") ? runCommand("tar", {"-xOf", path}).out
                              : path.ends_with(".gz") ? runCommand("gzip", {"-dc", path}).out
                              : path.ends_with(".xz") ? runCommand("xz", {"-dc", path}).out
                                                      : readFile(path);
            bytes += text.size();
            if (catalog::withoutSecrets(text) != text) {
                withHits.push_back(entry.path().filename().string());
            }
        }
        QVERIFY(bytes > 40'000'000);
        COMPARE_TEXT(join(withHits, " "), "");
    }
};

FAULTLINE_TEST(SecretsTest)

} // namespace faultline::testing

#include "secrets_test.moc"
