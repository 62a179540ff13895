#include "core/base/text.h"
#include "core/ingest/bytes/text_stream.h"
#include "tests/support/property.h"
#include "tests/support/testing.h"

namespace faultline::testing {

class TextStreamTest : public QObject {
    Q_OBJECT

    /// Reads `bytes` as if they came from a pipe, `size` at a time.
    static std::string decoded(std::string_view bytes, std::size_t size = 4096) {
        ingest::PieceStream source([&] {
            const auto piece = bytes.substr(0, size);
            bytes.remove_prefix(piece.size());
            return std::string(piece);
        });
        ingest::TextStream stream(source);
        std::string text;
        while (stream.appendTo(text)) {
        }
        return text;
    }

    static std::string bytesOf(std::u16string_view text, bool bigEndian) {
        std::string bytes;
        for (const char16_t unit : text) {
            const auto high = static_cast<char>(unit >> 8U);
            const auto low = static_cast<char>(unit);
            bytes += {bigEndian ? high : low, bigEndian ? low : high};
        }
        return bytes;
    }

private slots:
    void utf16ReadsTheSameWhereverItsBytesAreCut() {
        const auto property = [] {
            std::u16string wide = anyBelow(2) == 0 ? u"\uFEFF" : u"";
            std::string expected;
            for (auto lines = 1 + anyBelow(400); lines > 0; --lines) {
                wide += u"node,rack,note é € \U0001F525\n";
                expected += "node,rack,note é € \xF0\x9F\x94\xA5\n";
            }
            const auto bytes = bytesOf(wide, anyBelow(2) == 0);
            RC_ASSERT(decoded(bytes, 1 + anyBelow(anyBelow(2) == 0 ? 9 : 20'000)) == expected);
        };
        QVERIFY(holds(100, property));
    }

    void aByteOrderMarkIsEnoughAndIsDropped() {
        for (const bool bigEndian : {false, true}) {
            COMPARE_TEXT(decoded(bytesOf(u"\uFEFF", bigEndian)), "");
            COMPARE_TEXT(decoded(bytesOf(u"\uFEFF节点节点节点节点节点节点节点节点\n", bigEndian)),
                         "节点节点节点节点节点节点节点节点\n");
        }
        COMPARE_TEXT(decoded("\xEF\xBB\xBFn1\n"), "n1\n");
    }

    void otherBytesPassUnchanged() {
        // A log that was rotated by copying and truncating starts with zeros.
        for (const auto& bytes :
             {std::string("n1 \xE9t\xE9 \x81\n"), std::string(64, '\0') + "n1\n", std::string()}) {
            QVERIFY(decoded(bytes) == bytes);
        }
    }

    void bytesThatAreNotUtf8AreReadAsWindows1252() {
        COMPARE_TEXT(toUtf8("é \xE9 \x80 \x9D \xE2\x82 \xED\xA0\x80 \xF0\x9F\x94"),
                     "é é € \uFFFD â‚ í\u00A0€ ðŸ”");
        const auto property = [] {
            // ICU works in buffers, at whose ends no character may be lost.
            const std::string start(anyBelow(2) == 0 ? 1'015 + anyBelow(12) : 4'085 + anyBelow(12), 'x');
            RC_ASSERT(toUtf8("\xE9" + start + "\xF0\x9F\x94 €") == "é" + start + "ðŸ” €");
        };
        QVERIFY(holds(200, property));
    }
};

FAULTLINE_TEST(TextStreamTest)

} // namespace faultline::testing

#include "text_stream_test.moc"
