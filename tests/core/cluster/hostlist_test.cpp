#include "core/base/text.h"
#include "core/cluster/hostlist.h"
#include "core/cluster/node_names.h"
#include "tests/support/property.h"
#include "tests/support/testing.h"

#include <set>

namespace faultline::testing {

class HostlistTest : public QObject {
    Q_OBJECT

private slots:
    void expandsRangesPaddingAndSeveralBrackets() {
        COMPARE_TEXT(join(expandHostlist("r[1-2]n[09-10],login gpu[7,9]-ib"), " "),
                     "r1n09 r1n10 r2n09 r2n10 login gpu7-ib gpu9-ib");
        COMPARE_TEXT(join(expandHostlist("n[8-10]"), " "), "n8 n9 n10");
    }

    void compressesAsSlurmWould() {
        COMPARE_TEXT(compressHostlist({"n10", "n9", "n1", "login", "n2", "n2", "gb001", "gb002"}),
                     "gb[001-002],login,n[1-2,9-10]");
    }

    void anyMixOfPaddingSurvivesCompression() {
        const auto property = [&] {
            std::set<std::string> hosts;
            for (int host = 0; host < 25; ++host) {
                hosts.insert(
                    fmt::format("{}{:0{}}", anyBelow(2) == 0 ? "a" : "b1-", anyBelow(14), 1 + anyBelow(3)));
            }
            const auto back = expandHostlist(compressHostlist({hosts.begin(), hosts.end()}));
            RC_ASSERT(back.size() == hosts.size());
            RC_ASSERT(std::set(back.begin(), back.end()) == hosts);
        };
        QVERIFY(holds(300, property));
    }

    void refusesWhatIsNotAHostlist() {
        VERIFY_REFUSES(expandHostlist("n[1-3"), "brackets");
        VERIFY_REFUSES(expandHostlist("n[3-1]"), "backwards");
        VERIFY_REFUSES(expandHostlist("n[a-c]"), "'a-c'");
        VERIFY_REFUSES(expandHostlist("n[1-99999][1-99999]"), "1,000,000");
    }

    void shortAndFullNamesAreOneNode() {
        const NodeNames names(std::vector<std::string>{"N10.hpc.example", "n10", "n2.hpc.example"});
        COMPARE_TEXT(join(names.names(), " "), "n2.hpc.example n10");
        QVERIFY(names.find("n10") == names.find("n10.HPC.example"));
        QVERIFY(names.find("n2").has_value());
    }

    void nodesThatDifferAreNeverMerged() {
        const NodeNames names(std::vector<std::string>{"n1.east", "n1.west", "10.0.0.1", "10.0.0.2", "n01"});
        QCOMPARE(names.names().size(), 5U);
    }
};

FAULTLINE_TEST(HostlistTest)

} // namespace faultline::testing

#include "hostlist_test.moc"
