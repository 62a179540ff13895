#include "core/stats/chance_flags.h"
#include "core/stats/summary.h"
#include "tests/support/testing.h"

namespace faultline::testing {

class SummaryTest : public QObject {
    Q_OBJECT

private slots:
    void matchesArithmeticByHand() {
        // Squared deviations sum to 32; deviations from the median 4.5 are 2.5, .5, .5, .5, .5, .5, 2.5
        // and 4.5.
        const auto summary = stats::summarise(std::vector<double>{2, 4, 4, 4, 5, 5, 7, 9}).value();
        QCOMPARE(summary.mean, 5.0);
        VERIFY_NEAR(summary.stdev, std::sqrt(32.0 / 7), 1e-12);
        QCOMPARE(summary.median, 4.5);
        QCOMPARE(summary.mad, 0.5);
        VERIFY_NEAR(summary.modifiedZ(2), 0.6745 * -2.5 / 0.5, 1e-12);
    }

    void fallsBackToTheMeanDeviationWhenMadIsZero() {
        const auto summary = stats::summarise(std::vector<double>{10, 10, 10, 10, 5}).value();
        VERIFY_NEAR(summary.modifiedZ(5), -5 / 1.2533, 1e-12);
    }

    void equalValuesHaveNoScores() {
        const auto summary = stats::summarise(std::vector<double>{0.3, 0.1 + 0.2, 0.3, 0.3}).value();
        QVERIFY(!summary.z(0.3) && !summary.modifiedZ(0.1 + 0.2));
        QVERIFY(!stats::summarise(std::vector<double>{1})->stdev);
    }

    void aLargeOffsetCostsNoPrecision() {
        VERIFY_NEAR(stats::summarise(std::vector<double>{1e9 + 1, 1e9 + 2, 1e9 + 3})->stdev, 1, 1e-9);
    }

    void chanceFollowsTheNormalTableInLargeFleets() {
        // P(Z < -2) is 0.02275.
        VERIFY_NEAR(stats::ChanceFlags(2000, 1).expected(-2, std::nullopt), 45.5, 4);
    }

    void chanceKnowsThatZIsBoundedInSmallFleets() {
        // Among n values, |z| cannot pass (n - 1) / sqrt(n), which is 2.85 for 10.
        const stats::ChanceFlags chance(10, 1);
        QCOMPARE(chance.expected(-2.85, std::nullopt), 0.0);
        QVERIFY(chance.expected(std::nullopt, -2.85) > 0.05);
    }

    void theSlowestOfSeveralGpusIsFlaggedMoreOften() {
        QVERIFY(stats::ChanceFlags(1000, 8).expected(-2, std::nullopt) >
                1.25 * stats::ChanceFlags(1000, 1).expected(-2, std::nullopt));
    }
};

FAULTLINE_TEST(SummaryTest)

} // namespace faultline::testing

#include "summary_test.moc"
