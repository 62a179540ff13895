#include "core/base/hash_index.h"
#include "core/base/ranges.h"
#include "core/base/text_list.h"
#include "tests/support/property.h"
#include "tests/support/testing.h"

namespace faultline::testing {

class TextListTest : public QObject {
    Q_OBJECT

private slots:
    void aSubsetOutlivesItsListAndTheTextsThatItWasMadeOf() {
        TextList subset;
        {
            const std::vector<std::string> texts = {"first", "",
                                                    "a third that is too long for a short string"};
            const TextList list({texts.begin(), texts.end()});
            subset = list.subset(std::vector<std::uint32_t>{2, 1});
            QCOMPARE(static_cast<const void*>(subset[0].data()), static_cast<const void*>(list[2].data()));
        }
        QCOMPARE(subset.size(), 2U);
        COMPARE_TEXT(subset[0], "a third that is too long for a short string");
        COMPARE_TEXT(subset[1], "");
    }

    void placesAreSortedAsThePlainSortHasThem() {
        const auto property = [] {
            const std::string start(anyBelow(300), 'a');
            std::vector<std::string> texts(anyBelow(100), start);
            for (auto& text : texts) {
                std::generate_n(std::back_inserter(text), anyBelow(12), [] { return "aa\xe1"[anyBelow(4)]; });
            }
            const std::vector<std::string_view> views(texts.begin(), texts.end());
            const auto sorted = mapped(sortedPlaces(views), [&](auto place) { return texts[place]; });
            std::ranges::sort(texts);
            RC_ASSERT(sorted == texts);
        };
        QVERIFY(holds(200, property));
    }

    void anIndexKeepsItsNumbersAsItGrows() {
        HashIndex index;
        for (std::uint32_t step = 0; step < 10'000; ++step) {
            QCOMPARE(index.add(std::uint64_t{step % 5000} * 4097), step % 5000);
        }
        QCOMPARE(index.size(), 5000U);
        QVERIFY(index.find(4097) == 1U);
        QVERIFY(!index.find(4098));
    }

    void anIndexTellsApartThingsWithOneHash() {
        HashIndex index;
        QCOMPARE(index.add(7), 0U);
        QCOMPARE(index.add(7, [](std::uint32_t) { return false; }), 1U);
        QCOMPARE(index.add(7, [](std::uint32_t number) { return number == 1; }), 1U);
    }
};

FAULTLINE_TEST(TextListTest)

} // namespace faultline::testing

#include "text_list_test.moc"
