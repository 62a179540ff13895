#include "core/base/index_set.h"
#include "tests/support/property.h"
#include "tests/support/testing.h"

#include <ranges>

namespace faultline::testing {

static_assert(std::ranges::bidirectional_range<IndexSet>);

class IndexSetTest : public QObject {
    Q_OBJECT

private slots:
    void itActsAsASortedVectorDoes() {
        const auto property = [] {
            const auto widestGap = 1 + anyBelow(70);
            std::vector<std::uint32_t> indexes(anyBelow(100));
            IndexSet set;
            std::uint32_t next = 0;
            for (auto& index : indexes) {
                index = next + static_cast<std::uint32_t>(anyBelow(widestGap));
                set.add(index);
                next = index + 1;
            }
            RC_ASSERT(set.empty() == indexes.empty());
            RC_ASSERT(std::ranges::equal(set, indexes));
            RC_ASSERT(std::ranges::equal(std::views::reverse(set), std::views::reverse(indexes)));

            const auto isLow = [limit = anyBelow(next + 1)](std::uint32_t index) { return index < limit; };
            RC_ASSERT(std::ranges::distance(set.begin(), set.partitionPoint(isLow)) ==
                      std::ranges::count_if(indexes, isLow));
        };
        QVERIFY(holds(300, property));
    }

    void itHoldsTheLeastAndTheGreatestIndexes() {
        const std::vector<std::uint32_t> indexes = {0, 31, 32, UINT32_MAX - 31, UINT32_MAX};
        IndexSet set;
        std::ranges::for_each(indexes, [&](std::uint32_t index) { set.add(index); });
        QVERIFY(std::ranges::equal(set, indexes));
    }
};

FAULTLINE_TEST(IndexSetTest)

} // namespace faultline::testing

#include "index_set_test.moc"
