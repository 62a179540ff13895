// What a pull works out before it asks. tests/pull has the tests against servers.
#include "app/pull/address.h"
#include "app/pull/login.h"
#include "app/pull/missing.h"
#include "app/pull/query_text.h"
#include "app/pull/windows.h"
#include "core/base/ranges.h"
#include "tests/support/testing.h"

#include <re2/re2.h>

#include <random>

namespace faultline::testing {

class PlanningTest : public QObject {
    Q_OBJECT

    std::mt19937 random_{7}; // NOLINT(cert-msc32-c,cert-msc51-cpp): a test must repeat.

    int below(int end) { return static_cast<int>(random_() % static_cast<unsigned>(end)); }

    Slice anySlice() {
        const Time start{Duration(below(10))};
        Slice slice{{start, start + Duration(below(10))}};
        (below(2) == 0 ? slice.nodes : slice.except) =
            filtered(std::vector<std::string>{"a", "b", "c"}, [&](const auto&) { return below(2) == 0; });
        return slice;
    }

    static std::size_t holders(std::span<const Slice> slices, const std::string& node, Time time) {
        return countIf(slices, [&](const Slice& slice) {
            return slice.span.has(time) && (slice.nodes.empty() ? std::ranges::count(slice.except, node) == 0
                                                                : std::ranges::count(slice.nodes, node) > 0);
        });
    }

private slots:
    void whatIsMissingIsEachWantedMomentThatIsNotHeldOnce() {
        for (int round = 0; round < 500; ++round) {
            const std::vector wanted = {anySlice()};
            const std::vector held = {anySlice(), anySlice(), anySlice()};
            const auto missing = pull::missingFrom(wanted[0], held);
            for (const auto* node : {"a", "b", "c", "unnamed"}) {
                for (Time time; time < Time(Duration(20)); time += Duration(1)) {
                    QCOMPARE(holders(missing, node, time),
                             holders(held, node, time) > 0 ? 0 : holders(wanted, node, time));
                }
            }
        }
    }

    void windowsCoverTheSpanOnceAndKeepToTheLimits() {
        using namespace std::chrono_literals;
        for (int round = 0; round < 200; ++round) {
            const Time start(1h * below(50) + Duration(below(1000)));
            const Period span{start, start + (1min * below(5000))};
            std::map<Time, double> bins;
            for (int hour = 0; hour < 140; ++hour) {
                bins[Time(1h * hour)] = below(3) * below(4000);
            }
            auto next = span.start;
            for (const auto& window : pull::windowsOf(span, bins, 1h, {1000, 7h})) {
                QVERIFY(window.span.start == next && window.span.length() < 7h &&
                        window.counted.value_or(0) <= 1000);
                next = window.span.end + Duration(1);
            }
            QVERIFY(next == span.end + Duration(1));
        }
    }

    void thePatternOfNodesTakesJustThoseNodes() {
        for (int round = 0; round < 50; ++round) {
            const auto all = mapped(indexesWhere<int>(300, [](int) { return true; }),
                                    [](int at) { return fmt::format("r{}{}{}", at % 7, "-^]"[at % 3], at); });
            const auto chosen = filtered(all, [&](const auto&) { return below(3) == 0; });
            const RE2 pattern(pull::patternOfNodes(chosen));
            QCOMPARE(filtered(all, [&](const auto& name) { return RE2::FullMatch(name, pattern); }), chosen);
            QVERIFY(RE2::FullMatch(chosen.at(0) + ".example.org:9400", pattern));
        }
    }

    void anAddressIsShownWithoutItsLoginAndItsApi() {
        COMPARE_TEXT(
            pull::addressOf(
                "https://me:secret@Metrics.example.org:443/prom/api/v1/query?token=secret&database=logs")
                .shown(),
            "https://metrics.example.org/prom?database=logs");
        VERIFY_REFUSES(pull::addressOf("ftp://example.org"), "not an http:// or https:// URL");
    }

    void theUsualTokenDoesNotCrossTheNetworkUnencrypted() {
        qputenv("FAULTLINE_TOKEN", "secret");
        const auto sentTo = [](const std::string& url, const std::string& variable = {}) {
            return pull::Login({.url = url, .tokenVariable = variable}, pull::addressOf(url)).secret();
        };
        const std::vector sent = {sentTo("https://example.org"), sentTo("http://example.org"),
                                  sentTo("http://example.org", "FAULTLINE_TOKEN")};
        qunsetenv("FAULTLINE_TOKEN");
        QCOMPARE(sent, (std::vector<std::string>{"secret", "", "secret"}));
    }
};

FAULTLINE_TEST(PlanningTest)

} // namespace faultline::testing

#include "planning_test.moc"
