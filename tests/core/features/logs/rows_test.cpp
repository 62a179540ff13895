#include "core/features/logs/rows.h"
#include "core/stats/random.h"
#include "tests/support/testing.h"

namespace faultline::testing {

class RowsTest : public QObject {
    Q_OBJECT

private slots:
    void bitsAnswerAsAListOfTheSameRowsWould() {
        constexpr LogRow lines = 1000;
        stats::Random random(1);
        // From none, through long runs of empty words, to all.
        for (const std::size_t inAThousand : {0, 4, 100, 900, 1000}) {
            logs::Rows::Bits bits((lines / 64) + 1);
            std::vector<LogRow> listed;
            for (LogRow row = 0; row < lines; ++row) {
                if (random.below(1000) < inAThousand) {
                    bits[row / 64] |= std::uint64_t{1} << (row % 64);
                    listed.push_back(row);
                }
            }
            const logs::Rows rows(bits);
            QCOMPARE(rows.size(), listed.size());
            QCOMPARE(rows.slice(0, lines), listed);
            QVERIFY(rows.slice(listed.size(), 5).empty());
            for (LogRow row = 0; row < 2 * lines; ++row) {
                QCOMPARE(rows.placeOf(row),
                         static_cast<std::size_t>(std::ranges::lower_bound(listed, row) - listed.begin()));
            }
        }
    }
};

FAULTLINE_TEST(RowsTest)

} // namespace faultline::testing

#include "rows_test.moc"
