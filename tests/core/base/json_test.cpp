#include "core/base/json.h"
#include "core/base/number.h"
#include "core/base/text.h"
#include "tests/support/property.h"
#include "tests/support/testing.h"

namespace faultline::testing {

class JsonTest : public QObject {
    Q_OBJECT

private slots:
    void numbersThatDoNotExistAreNull() {
        COMPARE_TEXT(toJson(Value::List{std::nan(""), HUGE_VAL, std::optional<double>(), 0.1}),
                     "[null, null, null, 0.1]");
        COMPARE_TEXT(toJson(parseJson("{\"NaN\": NaN, \"b\": -Infinity, \"c\": \"NaN\"}")),
                     "{\"NaN\": null, \"b\": null, \"c\": \"NaN\"}");
    }

    void anyBytesBecomeValidJson() { COMPARE_TEXT(toJson("a\"\\\n\x01\xE9"), "\"a\\\"\\\\\\n\\u0001é\""); }

    void aListWrittenItemByItemIsLaidOutAsAWholeOneIs() {
        for (const auto* text : {"[]", "[1, 2]", "[{}, {}]", R"([{"a": [1, 2]}, {"b": [{"c": 3}]}])"}) {
            const auto list = parseJson(text);
            std::string written;
            writeJsonList(
                "rows", list.items().size(), [&](std::size_t at) { return list.items()[at]; },
                [&](std::string_view piece) { written += piece; });
            COMPARE_TEXT(written, toJson(Value::Record{{"rows", list}}, JsonLayout::indented));
        }
    }

    void anyTextAndNumberReadBackTheSame() {
        const auto property = [] {
            const auto bytes = anyBytes();
            const auto number = anyDouble();
            const auto layout = anyBelow(2) == 0 ? JsonLayout::oneLine : JsonLayout::indented;
            const auto back = parseJson(toJson(Value::Record{{bytes, Value::List{bytes, number}}}, layout));
            const auto& items = back[toUtf8(bytes)].items();
            RC_ASSERT(items.at(0).text() == toUtf8(bytes));
            RC_ASSERT(items.at(1).number().value() == number);
        };
        QVERIFY(holds(1'000, property));
    }

    void aTablesRowsAreALineEach() {
        const std::string text = "{\n"
                                 "  \"names\": [\"a,\\nb\", 2],\n"
                                 "  \"none\": [],\n"
                                 "  \"rows\": [\n"
                                 "    {\"a\": {}, \"evidence\": [{\"line\": 1}, {\"line\": 2}]},\n"
                                 "    {\n"
                                 "      \"rows\": [\n"
                                 "        {\"b\": true}\n"
                                 "      ]\n"
                                 "    }\n"
                                 "  ]\n"
                                 "}";
        COMPARE_TEXT(toJson(parseJson(text), JsonLayout::indented), text);
    }

    void keysAreFoundInTextThatIsCut() {
        const auto keys =
            keysOfJson("{\"a\": [{\"x\": {\"deep\": 1}, \"y\": \"}\"}, {\"z\": 2}], \"b\": \"cu");
        COMPARE_TEXT(join(keys.outer, ",") + " " + join(keys.firstRecord, ","), "a,b x,y");
        QCOMPARE(keysOfJson("{\"a\": " + std::string(1'000'000, '[')).outer.size(), 1U);
    }

    void refusesEndlessNesting() {
        VERIFY_REFUSES(parseJson(std::string(5000, '[') + std::string(5000, ']')), "nests");
    }

    void formatsNumbersForPeople() {
        COMPARE_TEXT(formatNumber(1852345.26, 1), "1,852,345.3");
        COMPARE_TEXT(formatNumber(-0.001, 2), "0.00");
        COMPARE_TEXT(formatBytes(17179868160), "16 GiB");
    }
};

FAULTLINE_TEST(JsonTest)

} // namespace faultline::testing

#include "json_test.moc"
