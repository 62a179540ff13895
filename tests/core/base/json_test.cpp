#include "core/base/json.h"
#include "core/base/number.h"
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
