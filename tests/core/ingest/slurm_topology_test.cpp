#include "tests/support/scratch.h"
#include "tests/support/testing.h"

namespace faultline::testing {

class SlurmTopologyTest : public QObject {
    Q_OBJECT

private slots:
    void emptyAndAggregatedBlocksPlaceNoNode() {
        Imported input({{"topology", "BlockName=a BlockIndex=0 Nodes=n[1-2] BlockSize=2\n"
                                     "BlockName=b BlockIndex=1 Nodes= BlockSize=2\n"
                                     "AggregatedBlock=a,b BlockIndex=2 Nodes=n[1-2] BlockSize=4\n"}});
        COMPARE_TEXT(input.places("block"), "n1=a n2=a");
        COMPARE_TEXT(input.warnings(), "");
    }

    void ringsAndTorusesAreLevels() {
        Imported input({{"topology", "RingName=r0 Nodes=n[1-2]\nTorusName=t Dims=2x1x1 Nodes=n[3-4]\n"}});
        COMPARE_TEXT(input.places("ring"), "n1=r0 n2=r0");
        COMPARE_TEXT(input.places("torus"), "n3=t n4=t");
    }

    void eachKindOfTopologyGivesItsLevels() {
        Imported input({{"topology.yaml", "# Ours\r\n---\r\n"
                                          "- topology: ib\r\n  tree:\r\n    switches:\r\n"
                                          "    - {switch: top, children: 's[1-2]'}\r\n"
                                          "    - switch: s1\r\n      nodes: n[1-2] # the first\r\n"
                                          "    - switch: s2\r\n      nodes: \"n3\"\r\n"
                                          "- topology: nvl\r\n  block:\r\n    blocks:\r\n"
                                          "    - block: b1\r\n      nodes: n[1-3]\r\n"
                                          "    - block: spare\r\n"}});
        COMPARE_TEXT(input.places("switch"), "n1=s1 n2=s1 n3=s2");
        COMPARE_TEXT(input.places("switch2"), "n1=top n2=top n3=top");
        COMPARE_TEXT(input.places("block"), "n1=b1 n2=b1 n3=b1");
        COMPARE_TEXT(input.warnings(), "");
    }

    void theDefaultTopologyPlacesANodeFirst() {
        Imported input({{"topology.yaml", "- topology: other\n  block:\n    blocks:\n"
                                          "    - block: b1\n      nodes: n[2-3]\n"
                                          "- topology: main\n  cluster_default: true\n  block:\n    blocks:\n"
                                          "    - block: b1\n      nodes: n[1-2]\n"}});
        COMPARE_TEXT(input.places("block"), "n1=b1 n2=b1 n3=other-b1");
    }

    void slurmMayTagEachWord() {
        Imported input(
            {{"topoconf", "%YAML 1.1\n--- !!seq\n- !!map\n  !!str topology: !!str t\n"
                          "  !!str block: !!map\n    !!str blocks: !!seq\n"
                          "    - !!map\n      !!str block: !!str b\n      !!str nodes: !!str n1\n"}});
        COMPARE_TEXT(input.places("block"), "n1=b");
    }

    void damagedYamlIsToldOfWithItsLine() {
        const std::string start = "- topology: t\n  block:\n    blocks:\n    - block: b\n      nodes: ";
        Imported cut({{"topology.yaml", start + "n[1-"}});
        VERIFY_CONTAINS(cut.warnings(), "topology.yaml:4: skipped");
        Imported unclosed({{"topology.yaml", start + "\"n1"}});
        VERIFY_CONTAINS(unclosed.warnings(), "is not valid YAML");
        Imported deep({{"topology.yaml", start + std::string(100'000, '[')}});
        VERIFY_CONTAINS(deep.warnings(), "line 5 is nested too deeply");
    }

    void aNodeNameMapNamesAdaptersOnTheirSwitchsLines() {
        Imported input(
            {{"fabric", "Switch\t65 \"S-0000000000000a01\"\t\t# \"leaf\" base port 0 lid 1 lmc 0\n"
                        "[1]\t\"H-0000000000000b01\"[1](b01) \t\t# \"n1\" lid 2 4xNDR\n"
                        "[65]\t\"H-0000000000000b02\"[1](b02) \t\t# \"Mellanox Technologies "
                        "Aggregation Node\" lid 3 4xNDR\n\n"
                        "Ca\t1 \"H-0000000000000b01\"\t\t# \"MT4129 ConnectX7   Mellanox Technologies\"\n"
                        "[1](b01) \t\"S-0000000000000a01\"[1]\t\t# lid 2 lmc 0 \"leaf\" lid 1 4xNDR\n\n"
                        "Ca\t1 \"H-0000000000000b02\"\t\t# \"Mellanox Technologies Aggregation Node\"\n"
                        "[1](b02) \t\"S-0000000000000a01\"[65]\t\t# lid 3 lmc 0 \"leaf\" lid 1 4xNDR\n"}});
        COMPARE_TEXT(input.places("switch"), "n1=leaf");
        COMPARE_TEXT(input.warnings(), "");
    }
};

FAULTLINE_TEST(SlurmTopologyTest)

} // namespace faultline::testing

#include "slurm_topology_test.moc"
