#include "core/report/vendor/other_nodes.h"
#include "tests/support/scratch.h"
#include "tests/support/testing.h"

namespace faultline::testing {

class OtherNodesTest : public QObject {
    Q_OBJECT

private slots:
    void theyAreHiddenHoweverTheyAreSpelt() {
        Imported input(
            {{"racks.csv", "node,rack\ngb001,r1\ngb002,r1\ngb003,r1\n10.0.0.7,r2\n10.0.0.8,r2\n"}});
        const auto snapshot = input.ask().snapshot;
        const auto replacer = report::vendor::hidingOthersThan(snapshot, snapshot->findNode("gb001").value());
        COMPARE_TEXT(replacer->inText("nccl_gb[001-003]_run.log"), "nccl_gb001,other-nodes_run.log");
        COMPARE_TEXT(replacer->inText("on 10.0.0.[7-8]"), "on other-nodes");
        COMPARE_TEXT(replacer->inText("a\\ngb002 [0mgb003 %2Fgb002"),
                     "a\\nanother-node [0manother-node %2Fanother-node");
        COMPARE_TEXT(replacer->inText("rgb002 kernel[12]"), "rgb002 kernel[12]");
    }
};

FAULTLINE_TEST(OtherNodesTest)

} // namespace faultline::testing

#include "other_nodes_test.moc"
