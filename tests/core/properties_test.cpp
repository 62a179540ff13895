#include "core/base/text.h"
#include "core/cluster/hostlist.h"
#include "core/stats/random.h"
#include "core/stats/summary.h"
#include "tests/support/property.h"
#include "tests/support/samples.h"
#include "tests/support/testing.h"

#include <algorithm>
#include <cmath>
#include <ctime>
#include <numeric>
#include <utility>

namespace faultline::testing {

class PropertiesTest : public QObject {
    Q_OBJECT

private slots:
    void aHostlistExpandsToTheProductOfItsBrackets() {
        const auto property = [&] {
            std::string hostlist;
            std::vector<std::string> expected(1);
            for (auto brackets = 1 + anyBelow(3); brackets > 0; --brackets) {
                const auto first = anyBelow(110);
                const auto last = first + anyBelow(5);
                const auto width = 1 + anyBelow(4);
                hostlist += fmt::format("x[{:0{}}-{:0{}},500]", first, width, last, width);
                for (const auto& stem : std::exchange(expected, {})) {
                    for (auto number = first; number <= last; ++number) {
                        expected.push_back(fmt::format("{}x{:0{}}", stem, number, width));
                    }
                    expected.push_back(stem + "x500");
                }
            }
            RC_ASSERT(expandHostlist(hostlist) == expected);
            RC_ASSERT(std::ranges::is_permutation(expandHostlist(compressHostlist(expected)), expected));
        };
        QVERIFY(holds(300, property));
    }

    void everySpellingOfTheCLibrarysReadsBackAsItsMoment() {
        const auto property = [&] {
            const auto seconds = static_cast<std::time_t>(1'000'000'000 + anyBelow(2'000'000'000));
            const auto quarters = static_cast<int>(anyBelow(97)) - 48;
            const auto offset = fmt::format("{}{:02}:{:02}", quarters < 0 ? '-' : '+', std::abs(quarters) / 4,
                                            std::abs(quarters) % 4 * 15);
            const std::time_t wall = seconds + (std::time_t{quarters} * 900);
            std::tm parts{};
            gmtime_r(&wall, &parts);
            for (const auto* pattern : {"%FT%T", "%Y/%m/%d %T", "%a %b %e %T %Y", "%d %B %Y %I:%M:%S %p",
                                        "%d/%m/%Y %T", "%d.%m.%Y %T"}) {
                std::string text(80, '\0');
                text.resize(std::strftime(text.data(), text.size(), pattern, &parts));
                const auto read = parseTime(text, {Zone(offset), DateOrder::dayFirst});
                if (read != timeFromMicros(seconds * 1'000'000)) {
                    RC_FAIL(fmt::format("{} in the zone {}", text, offset));
                }
            }
            const auto exact =
                timeFromMicros((seconds * 1'000'000) + static_cast<std::int64_t>(anyBelow(1'000'000)));
            RC_ASSERT(parseTime(formatTime(exact)) == exact);
        };
        QVERIFY(holds(2'000, property));
    }

    void aSummaryMeetsItsDefinitionsAtAnyScaleAndInAnyOrder() {
        const auto property = [&] {
            // All differ, so that exactly half lie below the median.
            std::vector<double> values(2 + anyBelow(60));
            double last = 80;
            std::ranges::generate(values,
                                  [&] { return last += static_cast<double>(1 + anyBelow(2'000)) / 1'000; });
            shuffleAnyhow(values);
            const auto summary = stats::summarise(values).value();
            const auto sumOf = [&](auto term) {
                return std::transform_reduce(values.begin(), values.end(), 0.0, std::plus(), term);
            };
            const auto count = static_cast<double>(values.size());
            RC_ASSERT(std::abs(sumOf([&](double x) { return summary.z(x).value(); })) <= 1e-6);
            const auto squares = sumOf([&](double x) { return std::pow(summary.z(x).value(), 2); });
            RC_ASSERT(std::abs(squares - (count - 1)) <= 1e-6);
            RC_ASSERT(std::ranges::count_if(values, [&](double x) { return x < summary.median; }) ==
                      std::ssize(values) / 2);
            RC_ASSERT(2 * sumOf([&](double x) {
                          return std::abs(x - summary.median) <= summary.mad + 1e-9 ? 1.0 : 0.0;
                      }) >=
                      count);

            const auto one = values[0];
            shuffleAnyhow(values);
            std::ranges::for_each(values, [](double& x) { x = (1'000 * x) + 1e6; });
            const auto scaled = stats::summarise(values)->modifiedZ((1'000 * one) + 1e6).value();
            RC_ASSERT(std::abs(scaled - summary.modifiedZ(one).value()) <= 1e-6);
        };
        QVERIFY(holds(300, property));
    }

    void theOrderOfFilesAndOfImportsChangesNoVerdict() {
        const Scratch scratch;
        QCOMPARE(runProgram({"demo", "-o", (scratch / "in").string()}).status, 0);
        std::vector<std::string> files;
        for (const auto& entry : std::filesystem::recursive_directory_iterator(scratch / "in")) {
            if (entry.is_regular_file()) {
                files.push_back(entry.path().string());
            }
        }
        std::ranges::sort(files);
        stats::Random random(4);
        std::vector<std::string> answers;
        for (const std::size_t imports : {1, 3}) {
            const auto path = (scratch / fmt::format("{}.faultline", imports)).string();
            for (std::size_t part = 0; part < imports; ++part) {
                std::vector<std::string> call = {"import", path};
                for (auto at = part; at < files.size(); at += imports) {
                    call.push_back(files[at]);
                }
                QCOMPARE(runProgram(call).status, 0);
            }
            answers.push_back(runProgram({"verdicts", path, "--format", "json"}).out);
            random.shuffle(files);
        }
        VERIFY_CONTAINS(answers[0], "\"drain\"");
        QVERIFY(answers[0] == answers[1]);
    }
};

FAULTLINE_TEST(PropertiesTest)

} // namespace faultline::testing

#include "properties_test.moc"
