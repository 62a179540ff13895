#include "core/base/packed_numbers.h"
#include "core/stats/random.h"
#include "tests/support/testing.h"

namespace faultline::testing {

class PackedNumbersTest : public QObject {
    Q_OBJECT

private slots:
    void numbersOfEveryWidthComeBackHoweverTheyWereAdded() {
        stats::Random random(1);
        for (unsigned bits = 0; bits <= 64; ++bits) {
            auto least = random.bits();
            const auto slope = bits % 2 == 0 ? 0 : random.bits() >> (30 + random.below(34));
            std::vector<std::int64_t> numbers(1 + random.below(20'000));
            for (auto& number : numbers) {
                least += slope;
                number = static_cast<std::int64_t>(least + (bits == 0 ? 0 : random.bits() >> (64 - bits)));
            }
            PackedNumbers appended;
            for (auto rest = std::span(numbers); !rest.empty();) {
                const auto some = rest.first(std::min(rest.size(), random.below(300)));
                appended.append(some);
                rest = rest.subspan(some.size());
            }
            const auto atOnce =
                PackedNumbers::of(numbers.size(), [&](std::size_t at) { return numbers[at]; });
            QVERIFY(appended.size() == numbers.size() && atOnce.size() == numbers.size());
            for (std::size_t at = 0; at < numbers.size(); ++at) {
                QVERIFY(appended[at] == numbers[at] && atOnce[at] == numbers[at]);
            }
        }
    }

    void aCopyOutlivesItsOriginalAndGrowsAlone() {
        auto original = std::make_unique<PackedNumbers>();
        original->append(std::vector<std::int64_t>{INT64_MIN, 0, INT64_MAX});
        auto copy = *original;
        original->append(std::vector<std::int64_t>{1});
        copy.append(std::vector<std::int64_t>{2});
        QCOMPARE((*original)[3], 1);
        original.reset();
        QVERIFY(copy[0] == INT64_MIN && copy[1] == 0 && copy[2] == INT64_MAX && copy[3] == 2);
    }
};

FAULTLINE_TEST(PackedNumbersTest)

} // namespace faultline::testing

#include "packed_numbers_test.moc"
