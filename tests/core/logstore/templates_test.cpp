#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/ingest/logs/shape_memo.h"
#include "core/logstore/templates/cluster.h"
#include "core/logstore/templates/shape.h"
#include "tests/support/testing.h"

#include <set>

namespace faultline::testing {

class TemplatesTest : public QObject {
    Q_OBJECT

    /// The templates of some messages, sorted, with bars between them.
    static std::string templatesOf(std::initializer_list<std::string_view> messages) {
        std::set<std::string> shapes;
        for (const auto message : messages) {
            shapes.emplace(templates::Shaper().shapeOf("", message));
        }
        const std::vector<std::string_view> views(shapes.begin(), shapes.end());
        const auto found = templates::cluster(views);
        const auto texts = mapped(std::views::iota(std::size_t{0}, found.size()),
                                  [&](auto place) { return found.text(place); });
        return join(texts, " | ");
    }

private slots:

    void aShapeMasksNumbersAndKeepsWords() {
        for (const auto& [message, shape] :
             std::initializer_list<std::pair<std::string_view, std::string_view>>{
                 {"from 10.0.0.9  port 51234", "from <*> port <*>"},
                 {"mac 00:ab:cd:1e:ff:ba at 0000:af:00.0", "mac <*> at <*>"},
                 {"rc=-110 addr 0xDEAD ffffffffffff", "rc=<*> addr <*> <*>"},
                 {"eth0 mlx5_core EXT4-fs nvme0n1p2", "eth<*> mlx5_core EXT4-fs <*>"},
                 {"a bad face, added", "a bad face, added"},
                 {"NVRM: Xid (PCI:0000:3b:00): 79, pid=79", "NVRM: Xid (PCI:<*>): 79, pid=<*>"},
                 {"call (x): 79", "call (x): <*>"}}) {
            COMPARE_TEXT(templates::messageOf(templates::Shaper().shapeOf("p", message)), shape);
        }
    }

    void aRememberedShapeKeepsTheDigitsThatMatter() {
        ingest::ShapeMemo memo;
        const auto shapeOf = [&](std::string_view program, std::string_view message) {
            return std::string(memo.shapeOf(program, message, 0).text);
        };
        COMPARE_TEXT(shapeOf("sshd", "port 1234"), "sshd\tport <*>");
        COMPARE_TEXT(shapeOf("sshd", "port 9876"), "sshd\tport <*>");
        COMPARE_TEXT(shapeOf("", "Xid (0): 79"), "\tXid (<*>): 79");
        COMPARE_TEXT(shapeOf("", "Xid (0): 13"), "\tXid (<*>): 13");
        COMPARE_TEXT(shapeOf("mlx4_core", "up"), "mlx4_core\tup");
        COMPARE_TEXT(shapeOf("mlx5_core", "up"), "mlx5_core\tup");
        COMPARE_TEXT(shapeOf("x\ty", "z"), "x y\tz");
        COMPARE_TEXT(shapeOf("x", "y\tz"), "x\ty z");
        QCOMPARE(memo.shapeOf("sshd", "port 1234", 3).tag, 3);
    }

    void aMemoThatIsFullStartsAgain() {
        ingest::ShapeMemo memo;
        for (int line = 0; line < 20'000; ++line) {
            std::string word = std::to_string(line / 2) + std::string(300, '0');
            std::ranges::for_each(word, [](char& c) { c = static_cast<char>(c - '0' + 'g'); });
            QCOMPARE(memo.shapeOf("p", word + " " + std::to_string(line % 2), 0).text, "p\t" + word + " <*>");
        }
    }

    void aLongMessageOfNumbersFitsItsBuffer() {
        std::string message;
        while (message.size() < 5000) {
            message += "1+";
        }
        const std::string start = message.substr(0, 599) + " ";
        QCOMPARE(templates::Shaper().shapeOf(message.substr(0, 64), start + message).size(),
                 32U * 4 + 1 + 300 * 4 - 1);
    }

    void manyWordsInOnePlaceAreAVariable() {
        COMPARE_TEXT(templatesOf({"Accepted key for ann from 1.1.1.1", "Accepted key for bob from 1.1.1.2",
                                  "Accepted key for cy from 1.1.1.3", "Accepted key for dee from 1.1.1.4"}),
                     "Accepted key for <*> from <*>");
    }

    void twoWordsInOnePlaceAreTwoMessages() {
        COMPARE_TEXT(templatesOf({"cache of the front unit", "cache of the back unit"}),
                     "cache of the back unit | cache of the front unit");
    }

    void outcomesAndXidCodesNeverMerge() {
        QCOMPARE(split(templatesOf({"the link is up now", "the link is down now", "the link is lost now",
                                    "the link is restored now"}),
                       '|')
                     .size(),
                 4U);
        QCOMPARE(split(templatesOf({"NVRM: Xid (PCI:1): 13, pid=1", "NVRM: Xid (PCI:1): 31, pid=1",
                                    "NVRM: Xid (PCI:1): 48, pid=1", "NVRM: Xid (PCI:1): 79, pid=1"}),
                       '|')
                     .size(),
                 4U);
    }

    void pathsUsersDatesAndListsAreVariables() {
        COMPARE_TEXT(templatesOf({"cannot open /a/b: denied", "cannot open /c: denied"}),
                     "cannot open <*>: denied");
        COMPARE_TEXT(templatesOf({"closed for user ann", "closed for user bob"}), "closed for user <*>");
        COMPARE_TEXT(templatesOf({"since Mon Mar 2 10:00:00", "since Tue Apr 7 10:00:00"}), "since <*>");
        COMPARE_TEXT(templatesOf({"no answer of n1 n2 n3 today", "no answer of n4 today"}),
                     "no answer of <*> today");
    }

    void fourWordsInOnePlaceAreAVariableAndThreeAreNot() {
        COMPARE_TEXT(templatesOf({"fan one slow", "fan two slow", "fan six slow"}),
                     "fan one slow | fan six slow | fan two slow");
        COMPARE_TEXT(templatesOf({"fan one slow", "fan two slow", "fan six slow", "fan ten slow"}),
                     "fan <*> slow");
        COMPARE_TEXT(templatesOf({"fan one slow", "fan 2 slow"}), "fan <*> slow");
    }

    void aNewVariableJoinsThoseBesideIt() {
        COMPARE_TEXT(templatesOf({"fan 1 one slow", "fan two 2 slow", "fan 3 six 3 slow", "fan ten slow"}),
                     "fan <*> slow");
    }

    void templatesAreInTheOrderOfTheirTextsAndNoTwoShareOne() {
        const std::vector<std::string_view> shapes = {"\t", "\tapp: up", "\tzoo", "app\tup",
                                                      "app-x\tcaf\xe9"};
        const auto found = templates::cluster(shapes);
        QCOMPARE(found.size(), 4U);
        COMPARE_TEXT(fmt::format("{}|{}|{}|{}", found.text(0), found.text(1), found.text(2), found.text(3)),
                     "(empty)|app-x: café|app: up|zoo");
        QCOMPARE(found.ofShape(1), found.ofShape(3));
        COMPARE_TEXT(found.outline(2).words, "app up");
    }

    void aTemplateNamesItsProgramOnlyIfItHasOne() {
        const std::vector<std::string_view> shapes = {"cron\tsession over", "ntpd\tin step",
                                                      "sshd\tsession over"};
        const auto result = templates::cluster(shapes);
        COMPARE_TEXT(result.text(result.ofShape(0)), "session over");
        COMPARE_TEXT(result.text(result.ofShape(1)), "ntpd: in step");
        QCOMPARE(result.ofShape(0), result.ofShape(2));
    }
};

FAULTLINE_TEST(TemplatesTest)

} // namespace faultline::testing

#include "templates_test.moc"
