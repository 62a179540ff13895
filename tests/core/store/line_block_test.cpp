#include "core/base/text.h"
#include "core/store/blocks/digits.h"
#include "core/store/blocks/line_block.h"
#include "core/store/compression.h"
#include "core/store/log_packing.h"
#include "tests/support/odd_lines.h"
#include "tests/support/testing.h"

#include <numeric>

namespace faultline::testing {

class LineBlockTest : public QObject {
    Q_OBJECT

    static std::size_t linesIn(std::string_view text) {
        return static_cast<std::size_t>(std::ranges::count(text, '\n')) + (text.ends_with('\n') ? 0 : 1);
    }

    /// With heads and stamps that have nothing to do with the text, which must not matter.
    static store::PackedText packedAnyhow(const std::string& text, stats::Random& random) {
        std::vector<std::uint32_t> heads(linesIn(text), static_cast<std::uint32_t>(random.below(50)));
        std::vector<std::int64_t> stamps(heads.size());
        const auto step = std::array<std::int64_t, 4>{0, 1'000'000, -1000, 999'983}.at(random.below(4));
        for (std::size_t line = 0; line < heads.size(); ++line) {
            heads[line] = random.below(20) == 0 ? static_cast<std::uint32_t>(random.below(200)) : heads[line];
            stamps[line] = 1'772'323'200'000'000 + (step * static_cast<std::int64_t>(line));
        }
        return store::packText(text, heads, stamps);
    }

    static std::optional<std::string> textOf(const store::PackedText& packed) {
        auto forms = store::LineForms::unpack(packed.forms);
        const auto block =
            forms ? store::LineBlock::unpack(std::move(*forms), packed.stamps, packed.numbers) : nullptr;
        if (!block) {
            return std::nullopt;
        }
        std::vector<std::uint32_t> lines(block->lines());
        std::iota(lines.begin(), lines.end(), 0);
        std::string text;
        block->appendLines(lines, text);
        return text;
    }

private slots:
    void aRunOfDigitsKeepsItsLeadingZeros() {
        for (const auto& [run, code] : std::initializer_list<std::pair<std::string, std::uint64_t>>{
                 {"0", 0},
                 {"9", 9},
                 {"00", 10},
                 {"99", 109},
                 {"007", 117},
                 {"99999999", 111'111'109},
                 {"000000000", 111'111'110},
                 {"9999999999999999", 11'111'111'111'111'109}}) {
            auto text = run + std::string(store::digits::slack, ':');
            QCOMPARE(store::digits::read(text.data()).code, code);
            std::ranges::fill(text, ' ');
            COMPARE_TEXT(std::string(text.data(), store::digits::write(text.data(), code)), run);
        }
    }

    void oddLinesComeBackByteForByte() {
        for (std::uint64_t seed = 0; seed < 300; ++seed) {
            stats::Random random(seed);
            const auto text = oddSyslog(random, random.below(400));
            QVERIFY2(textOf(packedAnyhow(text, random)) == text, std::to_string(seed).c_str());
        }
    }

    void anyBytesComeBack() {
        stats::Random random(1);
        for (int trial = 0; trial < 2000; ++trial) {
            std::string line(1 + random.below(300), ' ');
            for (char& c : line) {
                c = random.below(2) == 0 ? std::string_view("019 ax\n").at(random.below(7))
                                         : static_cast<char>(random.bits());
            }
            // Repeated, since a form must have several lines.
            const auto text = join(std::vector(1 + random.below(6), line), "\n");
            QVERIFY(textOf(packedAnyhow(text, random)) == text);
        }
        for (const auto& text : {std::string("\n"), std::string(5, '\n'), std::string(100'000, '7')}) {
            QVERIFY(textOf(packedAnyhow(text, random)) == text);
        }
    }

    /// Each line has 20 bits of chance in its time, and 16 in its port. Stored twice, the time would make
    /// it 56.
    void aTimeIsStoredOnce() {
        constexpr std::size_t lines = 20'000;
        stats::Random random(1);
        std::string text;
        std::vector<std::int64_t> stamps;
        for (std::size_t line = 0; line < lines; ++line) {
            stamps.push_back(1'772'323'200'000'000 +
                             static_cast<std::int64_t>((line * 1'000'000) + random.below(1'000'000)));
            text += fmt::format("{} n1 sshd: closed port {}\n",
                                formatUtc("%Y-%m-%dT%H:%M:%E6SZ", timeFromMicros(stamps.back())),
                                random.below(65'536));
        }
        const auto packed = store::packText(text, std::vector<std::uint32_t>(lines, 31), stamps);
        QVERIFY(textOf(packed) == text);
        const auto bits = 8 * (packed.forms.size() + packed.stamps.size() + packed.numbers.size());
        QVERIFY2(bits < 42 * lines, std::to_string(bits / lines).c_str());
    }

    void aBlockWithAFlippedBitOrACutIsRefused() {
        stats::Random random(2);
        const auto text = oddSyslog(random, 100);
        const auto packed = packedAnyhow(text, random);
        for (const auto part :
             {&store::PackedText::forms, &store::PackedText::stamps, &store::PackedText::numbers}) {
            for (std::size_t at = 0; at < (packed.*part).size(); ++at) {
                auto damaged = packed;
                (damaged.*part)[at] = static_cast<char>((packed.*part)[at] ^ (1 << random.below(8)));
                // A few bits of zstd's headers mean nothing.
                QVERIFY(textOf(damaged).value_or(text) == text);
                (damaged.*part) = (packed.*part).substr(0, at);
                QVERIFY(!textOf(damaged));
            }
        }
    }

    /// As a stranger could, whose checksums are right.
    void aForgedBlockOfTheWrongLengthIsRefused() {
        stats::Random random(3);
        const auto packed = packedAnyhow(oddSyslog(random, 60), random);
        for (const auto part :
             {&store::PackedText::forms, &store::PackedText::stamps, &store::PackedText::numbers}) {
            std::string bytes;
            QVERIFY(store::unpack(packed.*part, bytes));
            for (std::size_t length = 0; length <= bytes.size(); ++length) {
                auto forged = packed;
                forged.*part = store::pack(length < bytes.size() ? bytes.substr(0, length) : bytes + "x");
                QVERIFY(!textOf(forged));
            }
        }
    }

    void forgedColumnsAreRefused() {
        using Kind = Stamp::Kind;
        const LogColumns columns{{Kind::utc, Kind::yearless, Kind::uptime},
                                 {1'772'000'000'000'000, 5, -7},
                                 {0, 70'000, 3},
                                 {1, 1, 1}};
        const auto packed = store::packLines("a\nb\nc\n", std::vector<std::uint32_t>(3), columns);
        const auto unpacked = [&](const std::string& blob, std::size_t lines = 3) {
            return store::unpackColumns(blob, packed.text.stamps, lines);
        };
        const auto back = unpacked(packed.columns).value();
        QVERIFY(back.kinds == columns.kinds && back.stamps == columns.stamps && back.hosts == columns.hosts &&
                back.shapes == columns.shapes);
        std::string bytes;
        QVERIFY(store::unpack(packed.columns, bytes));
        QVERIFY(!unpacked(packed.columns, 4) && !unpacked(store::pack(bytes + "x")));
        for (std::size_t length = 0; length < bytes.size(); ++length) {
            QVERIFY(!unpacked(store::pack(bytes.substr(0, length))));
        }
    }
};

FAULTLINE_TEST(LineBlockTest)

} // namespace faultline::testing

#include "line_block_test.moc"
