#include "core/base/text.h"
#include "core/catalog/faults.h"
#include "core/catalog/resources.h"
#include "core/catalog/signatures.h"
#include "core/logstore/capture_tests.h"
#include "core/logstore/signature_matcher.h"
#include "tests/support/log_samples.h"
#include "tests/support/testing.h"

namespace faultline::testing {

class SignaturesTest : public QObject {
    Q_OBJECT

    static std::string own(std::string_view keys) {
        return fmt::format("[[signature]]\nid = 'own'\nseverity = 'error'\n{}\n", keys);
    }

    /// Each row's title under a signature with these keys, or "-".
    static std::string titlesIn(const Files& files, std::string_view keys) {
        Imported input(files);
        const auto log = logOf(input, {"logs.signatures=" + own(keys)});
        std::vector<std::string> titles;
        titles.reserve(log->size());
        for (LogRow row = 0; row < log->size(); ++row) {
            titles.push_back(log->kind(row).signature != nullptr ? log->kind(row).signature->title : "-");
        }
        return join(titles, ", ");
    }

    static std::string titlesOf(const std::vector<std::string>& messages, std::string_view keys) {
        std::string text;
        for (const auto& message : messages) {
            text += syslogLine(1, "n1", message);
        }
        return titlesIn({{"messages", text}}, keys);
    }

private slots:
    void everyBuiltInSignatureIsTheFirstToMatchItsExamples() {
        const auto signatures = catalog::availableSignatures({});
        for (const auto& written :
             catalog::parseSignatures(catalog::resource("signatures.toml"), "built in")) {
            QVERIFY2(std::ranges::count(signatures, written.pattern, &Signature::pattern) > 0,
                     written.id.c_str());
        }
        const SignatureMatcher matcher(signatures);
        const auto faults = catalog::availableFaults({});
        for (const auto& signature : signatures) {
            QVERIFY2(!signature.examples.empty() && !signature.explanation.empty(), signature.id.c_str());
            for (const auto& fault : {signature.fault, signature.repeats.fault}) {
                QVERIFY2(fault.empty() || faults->find(fault) != nullptr, fault.c_str());
            }
            for (const auto& example : signature.examples) {
                const auto first = matcher.matchExample(example);
                COMPARE_TEXT(first ? signatures[first->index].id : "none", signature.id);
                QVERIFY2(first && !contains(first->title, "…"), example.c_str());
            }
        }
    }

    void aNumberInAPatternIsThatNumberAndZeroIsAny() {
        const std::vector<std::string> lines = {"run[7]: exit code 1", "run[8]: exit code 137",
                                                "run[9]: exit code 0"};
        COMPARE_TEXT(titlesOf(lines, "pattern = '^run: exit code 137'"), "-, own, -");
        COMPARE_TEXT(titlesOf(lines, "pattern = 'exit code (1|143)$'"), "own, -, -");
        COMPARE_TEXT(titlesOf(lines, "pattern = 'exit code 0'"), "own, own, own");
        COMPARE_TEXT(titlesOf({"a: to 10.0.0.7 on eth2", "a: to 10.0.0.8 on eth2", "a: to 10.0.0.7 on eth3"},
                              R"(pattern = '10\.0\.0\.7 on eth2')"),
                     "own, -, -");
    }

    void capturesAreTestedAndFillTheTitle() {
        COMPARE_TEXT(titlesOf({"a: job status=1:0", "a: job   status=137:9", "a: job status=143:15",
                               "a: job status=200:0"},
                              "title = '{code} by {signal} {else}'\n"
                              R"(pattern = 'job status=(?P<code>\d+):(?P<signal>\d+)')"
                              "\nwhere = ['code >= 128', 'signal != 0']"),
                     "-, 137 by 9 {else}, 143 by 15 {else}, -");
    }

    void aCaptureIsOfTheMessageAndNeverOfItsStamp() {
        const auto* keys = "title = '{n}'\npattern = '(?P<n>\\d+).* \"fans\"'";
        COMPARE_TEXT(titlesOf({"bmc[12]: 34 \"fans\" stopped"}, keys), "34");
        const auto* dmesg = "[   12.500000] 34 \"fans\" stopped\r\n[   13.500000] 5 \"fans\" stopped\r\n";
        COMPARE_TEXT(titlesIn({{"dmesg", dmesg}}, keys), "34, 5");
        const auto* journal = "{\"__REALTIME_TIMESTAMP\":\"1772323200000000\",\"_HOSTNAME\":\"n1\","
                              "\"SYSLOG_IDENTIFIER\":\"bmc\",\"MESSAGE\":\"34 \\\"fans\\\" stopped\"}\n";
        COMPARE_TEXT(titlesIn({{"journal", journal}}, keys), "34");
    }

    void linesThatGoOnWithAMessageShareItsSignature() {
        const auto text = syslogLine(1, "n1", "a: exit code 137") + "  at main\n" +
                          syslogLine(2, "n1", "a: exit code 1") + "  at main\n" +
                          syslogLine(3, "n1", "a: exit code 137");
        COMPARE_TEXT(titlesIn({{"messages", text}}, "pattern = 'exit code 137'"), "own, own, -, -, own");
    }

    void aCaptureWithVeryManyValuesIsLeftOutOfTheTitle() {
        Imported input({{"messages", syslogOf(300)}});
        const auto log =
            logOf(input, {"logs.signatures=" + own("title = 'Tick {n}'\npattern = 'tick (?P<n>[0-9]+)'")});
        QCOMPARE(log->knownRows().size(), 300U);
        COMPARE_TEXT(log->kind(299).signature->title, "Tick …");
    }

    void onlyTheSameNodeAndProgramCanFollowALine() {
        const auto* keys = "pattern = 'alarm'\nfollowed_by = 'part: fan'";
        const auto then = [&](int second, const char* node, const char* message) {
            return titlesIn(
                {{"messages", syslogLine(1, "n1", "bmc: alarm") + syslogLine(second, node, message)}}, keys);
        };
        COMPARE_TEXT(then(2, "n1", "bmc: part: fan"), "own, -");
        COMPARE_TEXT(then(2, "n2", "bmc: part: fan"), "-, -");
        COMPARE_TEXT(then(2, "n1", "cron: part: fan"), "-, -");
        COMPARE_TEXT(then(9, "n1", "bmc: part: fan"), "-, -");
    }

    void testsCompareNumbersBitsAndText() {
        const auto passes = [](const char* test, const char* captured) {
            return CaptureTest(test).passes(captured);
        };
        QVERIFY(passes("n == 10", "010") && passes("n == 16", "0x10") && passes("n>9", "10"));
        QVERIFY(passes("n < -1", "-2") && passes("n <= 95.5", "95.5") && !passes("n > 95.5", "95"));
        QVERIFY(!passes("n == 0xffffffffffffffff", "0xfffffffffffffffe"));
        QVERIFY(passes("n & 0x10 != 0", "10") && !passes("n & 0x10 != 0", "0x20"));
        QVERIFY(!passes("n != 1", "many") && !passes("n & 1 == 0", ""));
        QVERIFY(passes("n == GPU Reset", "GPU Reset") && !passes("n != sshd", "sshd"));
    }

    void aSignatureThatCouldNeverWorkIsRefused() {
        const auto parse = [](const char* keys) { catalog::parseSignatures(own(keys), "mine.toml"); };
        VERIFY_REFUSES(parse("pattern = 'a'\nwhere = 'n > 1'"),
                       "it tests 'n', but its pattern has no capture");
        VERIFY_REFUSES(parse("pattern = '(?P<n>a)'\nwhere = 'n = 1'"), "'n = 1' is no test");
        VERIFY_REFUSES(parse("pattern = '(?P<n>a)'\nwhere = 'n > b'"), "only == and != compare text");
        VERIFY_REFUSES(parse("pattern = '(?P<n>a)'\nwhere = 'n & z == 1'"), "must be whole numbers");
        VERIFY_REFUSES(parse("pattern = '(?P<n>.)$'\nwhere = 'n > 5'\nexamples = ['a: 4']"),
                       "its example does not pass");
        VERIFY_REFUSES(parse("pattern = 'a'\nfollowed_by = '('"), "followed_by is not a regular expression");
        VERIFY_REFUSES(parse("pattern = 'a'\nrepeats = 5"), "repeats needs");
    }

    void patternsOfAnySyntaxStillMatchTheirSpecimens() {
        for (const auto* pattern : {R"(\x41 0)", "\\QA 0\\E", R"(\p{Lu}\s[[:digit:]])", "(?i)a 0{1,2}",
                                    "[]A(] 0", R"(\101 01?)", "(?P<n>(A|[)])) 0", "é|A 0"}) {
            COMPARE_TEXT(titlesOf({"p: A 7"}, fmt::format("pattern = '{}'", pattern)), "own");
        }
    }
};

FAULTLINE_TEST(SignaturesTest)

} // namespace faultline::testing

#include "signatures_test.moc"
