#include "core/features/logs/rows.h"
#include "tests/support/property.h"
#include "tests/support/testing.h"

namespace faultline::testing {

class RowsTest : public QObject {
    Q_OBJECT

private slots:
    void bitsAnswerAsAListOfTheSameRowsWould() {
        constexpr LogRow lines = 1000;
        const auto property = [&] {
            // From none, through long runs of empty words, to all.
            const auto inAThousand = std::array<std::size_t, 5>{0, 4, 100, 900, 1000}.at(anyBelow(5));
            logs::Rows::Bits bits((lines / 64) + 1);
            std::vector<LogRow> listed;
            for (LogRow row = 0; row < lines; ++row) {
                if (anyBelow(1000) < inAThousand) {
                    bits[row / 64] |= std::uint64_t{1} << (row % 64);
                    listed.push_back(row);
                }
            }
            const logs::Rows rows(bits);
            RC_ASSERT(rows.size() == listed.size());
            RC_ASSERT(rows.slice(0, lines) == listed);
            RC_ASSERT(rows.slice(listed.size(), 5).empty());
            for (LogRow row = 0; row < 2 * lines; ++row) {
                RC_ASSERT(rows.placeOf(row) ==
                          static_cast<std::size_t>(std::ranges::lower_bound(listed, row) - listed.begin()));
            }
        };
        QVERIFY(holds(30, property));
    }
};

FAULTLINE_TEST(RowsTest)

} // namespace faultline::testing

#include "rows_test.moc"
