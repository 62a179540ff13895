#include "core/features/failures/survey_steps.h"
#include "core/stats/random.h"
#include "tests/support/log_samples.h"
#include "tests/support/testing.h"

namespace faultline::testing {

class NodeRowsTest : public QObject {
    Q_OBJECT

private slots:
    /// The log has lines that are no sign of life: a message's further lines, a stray date, and a node's
    /// report of itself.
    void thinningOutChangesNoAnswer() {
        stats::Random random(1);
        std::string text;
        for (int line = 0; line < 3000; ++line) {
            const auto node = fmt::format("n{}", random.below(1 + random.below(8)));
            text += syslogLine(line / 2, node, "app[1]: tick") + (random.below(10) == 0 ? "  more\n" : "");
        }
        Imported input({{"messages", "1970-01-01T00:00:05Z n1 app[1]: tick\n" + text}});
        input.add({{"dmesg", "2026-03-01T00:10:00,000000+00:00 Node n0 is down\n"}}, {.host = "n0"});
        const auto whole = failures::activityOf(logOf(input));
        const auto start = parseTime("2026-03-01T00:00:00Z").value();
        QVERIFY(!whole.strays.empty());
        for (const LogRow spacing : {2U, 40U, 100'000U}) {
            auto thin = whole;
            failures::thinOutRows(thin, spacing);
            QVERIFY(thin.cadence({}).rows.size() < whole.cadence({}).rows.size() &&
                    thin.neverListed.size() > whole.strays.size());
            for (int trial = 0; trial < 1000; ++trial) {
                const auto node = idAt<NodeId>(random.below(8));
                const auto time = start + std::chrono::seconds(static_cast<int>(random.below(1520)) - 10);
                const std::chrono::seconds reach(random.below(300));
                const auto count = random.below(40);
                QCOMPARE(thin.linesBefore(node, time, reach, count),
                         whole.linesBefore(node, time, reach, count));
                QCOMPARE(thin.lineAfter(node, time), whole.lineAfter(node, time));
            }
        }
    }
};

FAULTLINE_TEST(NodeRowsTest)

} // namespace faultline::testing

#include "node_rows_test.moc"
