#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/catalog/signatures.h"
#include "core/logstore/regex_prefilter.h"
#include "core/logstore/templates/regex_tokens.h"
#include "tests/support/property.h"
#include "tests/support/testing.h"

#include <re2/re2.h>

namespace faultline::testing {

class RegexPrefilterTest : public QObject {
    Q_OBJECT

    static bool admits(const std::string& regex, std::string_view text) {
        return !RegexPrefilter({&regex, 1}).admitted(text).empty();
    }

    /// An expression, and a text that it mostly matches.
    struct Sample {
        std::string regex;
        std::string text;
    };

    static Sample anyAtom(int depth) {
        static const std::vector<Sample> atoms = {
            {"abc", "abc"},   {"Ab", "Ab"},          {"c-d", "c-d"},        {R"(a\.b)", "a.b"},
            {" ", " "},       {R"(\()", "("},        {R"(\|)", "|"},        {".", "x"},
            {"[]|a(]", "|"},  {"[[:digit:])]", "5"}, {R"(\d)", "7"},        {R"(\x41)", "A"},
            {R"(\101)", "A"}, {R"(\x{41})", "A"},    {R"(\pL)", "é"},       {"é", "é"},
            {"{", "{"},       {"{,2}", "{,2}"},      {R"(\Q(a|\E)", "(a|"}, {R"(\Q\E)", ""},
            {"(?i)", ""},     {R"(\b)", ""},         {R"(\t)", "\t"},       {"(?i:disk)", "DI\u017F\u212A"}};
        if (depth == 0 || anyBelow(4) > 0) {
            return atoms[anyBelow(atoms.size())];
        }
        auto [regex, text] = anySample(depth - 1);
        return {std::array{"(", "(?:", "(?i:"}.at(anyBelow(3)) + regex + ")", text};
    }

    static Sample anySample(int depth) {
        Sample whole;
        for (std::size_t branch = 0, branches = 1 + anyBelow(2); branch < branches; ++branch) {
            whole.regex += branch > 0 ? "|" : "";
            std::string text;
            for (auto atoms = anyBelow(5); atoms > 0; --atoms) {
                const auto atom = anyAtom(depth);
                const auto* const repetition =
                    std::array{"", "", "", "", "?", "*", "+?", "{0,2}"}.at(anyBelow(8));
                whole.regex += atom.regex + repetition;
                text += atom.text;
                if (*repetition != '\0' && anyBelow(2) == 0) {
                    text.resize(text.size() - anyBelow(std::min(text.size(), atom.text.size() + 1) + 1));
                }
            }
            whole.text = branch == 0 || anyBelow(2) == 0 ? text : whole.text;
        }
        return whole;
    }

private slots:
    void anExpressionIsCutIntoItsTokens() {
        const auto tokens = templates::tokensOfRegex(R"((?P<n>\d{1,3})[^]a\]]10\.0-a:(?i:\x41\Q)|\E{))");
        COMPARE_TEXT(join(mapped<std::string>(tokens, std::identity()), " "),
                     R"((?P<n> \d {1,3} ) [^]a\]] 10\.0-a : (?i: \x41 \Q)|\E { ))");
    }

    void aTextWithoutTheLiteralsIsRefused() {
        QVERIFY(admits(R"(Xid \([^)]*\): (?:79|0)\b)", "NVRM: Xid (PCI:0): 79, lost"));
        QVERIFY(!admits(R"(Xid \([^)]*\): (?:79|0)\b)", "NVRM: Xid (PCI:0): 48, lost"));
        QVERIFY(admits("fan (stopped|failed)|too hot", "Too Hot"));
        QVERIFY(!admits("fan (stopped|failed)|too hot", "fan started"));
        QVERIFY(admits(R"(fan|\d+)", "it needs no literal text"));
    }

    void noMatchIsEverHidden() {
        std::size_t matches = 0;
        const auto property = [&] {
            const auto sample = anySample(2);
            if (RE2::PartialMatch(sample.text, RE2(sample.regex, RE2::Quiet))) {
                ++matches;
                RC_ASSERT(admits(sample.regex, sample.text));
            }
        };
        QVERIFY(holds(5000, property));
        QVERIFY(matches > 2000);
    }

    void everyBuiltInPatternIsAdmittedForTheExamplesThatItMatches() {
        const auto signatures = catalog::availableSignatures({});
        const RegexPrefilter prefilter(mapped(signatures, &Signature::pattern));
        std::vector<std::pair<std::string, std::vector<std::uint32_t>>> examples;
        for (const auto& signature : signatures) {
            for (const auto& example : signature.examples) {
                examples.emplace_back(example, prefilter.admitted(example));
            }
        }
        for (std::uint32_t index = 0; index < signatures.size(); ++index) {
            const RE2 regex(signatures[index].pattern);
            for (const auto& [example, admitted] : examples) {
                QVERIFY2(!RE2::PartialMatch(example, regex) || std::ranges::binary_search(admitted, index),
                         example.c_str());
            }
        }
        // A pattern with no literal text would be tried on every shape of every case.
        QVERIFY(prefilter.admitted("app: nothing to see").empty());
    }
};

FAULTLINE_TEST(RegexPrefilterTest)

} // namespace faultline::testing

#include "regex_prefilter_test.moc"
