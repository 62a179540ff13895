#include "core/features/outliers/feature.h"
#include "tests/support/samples.h"
#include "tests/support/testing.h"

namespace faultline::testing {

class TopologyTest : public QObject {
    Q_OBJECT

private slots:
    void everyColumnOfATableIsALevel() {
        Imported input({{"t.csv", "Node,Rack,height,colour\nn[1-2],r1,1,red\nn3,r2,1,red\nn4,,2,blue\n"}});
        COMPARE_TEXT(input.source().format, "topology");
        COMPARE_TEXT(input.places("rack"), "n1=r1 n2=r1 n3=r2");
        COMPARE_TEXT(input.places("height"), "n1=1 n2=1 n3=1 n4=2");
        COMPARE_TEXT(input.places("colour"), "n1=red n2=red n3=red n4=blue");
    }

    void aSwitchTreeGivesALevelForEachHeight() {
        Imported input({{"topology.conf",
                         "# fabric\nSwitchName=top Switches=sp[1-2]\nswitchname=sp1 "
                         "switches=l[1-2]\nSwitchName=sp2 Switches=l[1-2],top\n"
                         "SwitchName=l1 \\\n  Nodes=n[1-2] LinkSpeed=400 # leaf\nSwitchName=l2 Nodes=n3\n"}});
        COMPARE_TEXT(input.places("switch"), "n1=l1 n2=l1 n3=l2");
        COMPARE_TEXT(input.places("switch2"), "n1=sp[1-2] n2=sp[1-2] n3=sp[1-2]");
        COMPARE_TEXT(input.places("switch3"), "n1=top n2=top n3=top");
        QCOMPARE(input.snapshot().topology().racks().size(), 2U);
    }

    void blocksCountAsRacks() {
        Imported input({{"t", "BlockName=b1 Nodes=n[01-02]\nBlockName=b2 Nodes=n[9-\nBlockSizes=2\n"}});
        COMPARE_TEXT(input.places("block"), "n01=b1 n02=b1");
        QCOMPARE(input.snapshot().topology().racks().size(), 1U);
        VERIFY_CONTAINS(input.warnings(), "t:2: skipped");
    }

    void readsClusterUuidsFromEveryParallelShell() {
        const std::string id = "a1b2c3d4-e5f6-7890-abcd-ef1234567890";
        for (const auto& text :
             {fmt::format("[1] 14:23:45 [SUCCESS] n1\n{0}\n[2] 14:23:45 [FAILURE] n3 Timed out\n[3] 14:23:46 "
                          "[SUCCESS] n2\n{0}\n",
                          id),
              fmt::format("n1: {0}\nn2:     ClusterUUID     : {0}\nn2:     ClusterUUID     : {0}\nn3: N/A\n",
                          id),
              fmt::format("---------------\nn[1-2] "
                          "(2)\n---------------\n{}\n---------------\nn3\n---------------\nN/A\n",
                          id)}) {
            Imported input({{"racks.txt", text}});
            COMPARE_TEXT(input.places("rack"), fmt::format("n1={0} n2={0}", id));
            VERIFY_CONTAINS(input.warnings(), "n3 gave no ClusterUUID");
        }
    }

    void allZerosIsAFabricFaultAndNoRack() {
        Imported input(
            {{"r", "n1: 00000000-0000-0000-0000-000000000000\nn2: a1b2c3d4-e5f6-7890-abcd-ef1234567890\n"}});
        QCOMPARE(input.snapshot().topology().racks().size(), 1U);
        const auto test = input.test("nvlink_fabric");
        COMPARE_TEXT(rowOf(test, "n1")["category"].text(), "ghr");
        QVERIFY(!outliers::gradesFor(input.ask())->categoryOf(input.snapshot().findNode("n2").value()));
    }

    void aPatternPlacesNodesByName() {
        Imported input({{"a.csv", "node,score\ngpu-r1-n1,1\ngpu-r1-n2.hpc,1\ngpu-r2-n1,1\nlogin,1\n"}});
        for (const auto* pattern : {"topology.pattern=gpu-{rack}-*", R"(topology.pattern=-(?<rack>r\d+)-)"}) {
            const auto snapshot = input.ask({pattern}).snapshot;
            QCOMPARE(snapshot->topology().racks().size(), 2U);
            QCOMPARE(snapshot->topology().group(snapshot->topology().find("rack", "r1").value()).nodes.size(),
                     2U);
        }
        VERIFY_CONTAINS(input.ask({"topology.pattern=cpu{rack}"}).snapshot->remarks().at(0).text.text(),
                        "matches no node");
    }

    void sourcesThatDisagreeAreReported() {
        Imported input({{"b.csv", "node,rack\nn1,r2\n"}, {"a.csv", "node,rack\nn1,r1\n"}});
        COMPARE_TEXT(input.places("rack"), "n1=r2");
        VERIFY_CONTAINS(input.snapshot().remarks().at(0).text.text(), "More than one rack is given for n1");
    }
};

FAULTLINE_TEST(TopologyTest)

} // namespace faultline::testing

#include "topology_test.moc"
