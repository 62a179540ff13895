#include "core/base/ranges.h"
#include "tests/driver/window_driver.h"
#include "tests/support/fabric_samples.h"
#include "tests/support/fault_samples.h"
#include "tests/support/testing.h"

#include <QtWidgets>

namespace faultline::testing {

class HardwarePageTest : public QObject {
    Q_OBJECT

    struct Session {
        Scratch scratch;
        WindowDriver user;

        Session() {
            auto fabric = smallFabric();
            fabric.cableAt("n2 mlx5_1").rate = "1xNDR";
            fabric.count("spine2", 3, "SymbolErrorCounter") = 55'000;
            std::ranges::for_each(withCollection(fabric, 0),
                                  [&](const auto& file) { scratch.put(file.first, file.second); });
            for (const auto& [day, node] : {std::pair(0, "n7"), {5, "n8"}}) {
                scratch.put(folderOfDay(day) + "smi.txt", asPdshPrints(node, gpuListing({"7001"})));
                scratch.put(folderOfDay(day) + "log", xidLine(day + 0.5, node, 79));
            }
            user.drop(scratch.path(), "hardware");
        }
    };

private slots:
    void theWorkListLeadsToACableAndToACardsLife() {
        Session session;
        QCOMPARE(session.user.find<views::TableView>("workList").grid().model()->rowCount(), 3);
        session.user.clickRow("workList", 0);
        VERIFY_CONTAINS(session.user.visibleText(), "It runs at 1x NDR");
        session.user.clickRow("workList", 1);
        VERIFY_CONTAINS(session.user.visibleText(), "The fault follows the card");
        QCOMPARE(std::get<Lanes>(session.user.find<plots::FigureView>("cardLife").figure().body).rows.size(),
                 2U);
    }

    void aClickOnASwitchShowsIt() {
        Session session;
        auto& view = session.user.find<plots::FigureView>("fabricTiers");
        const auto& boxes = std::get<Tiers>(view.figure().body).boxes;
        const auto spine = std::ranges::find_if(boxes, [](const auto& box) { return box.label == "spine2"; });
        QVERIFY(spine != boxes.end());
        session.user.clickAt(*view.canvas(), view.positionOfKey(spine->cell.item.key).value_or(QPoint()));
        VERIFY_CONTAINS(session.user.workspace.choice(pageChoices::hardwareItem), "spine2");
    }

    void theListsFollowTheSelectedNodes() {
        Session session;
        Scope scope;
        scope.nodes = {"n2"};
        session.user.workspace.setScope(scope);
        session.user.settle();
        QCOMPARE(session.user.find<views::TableView>("workList").grid().model()->rowCount(), 1);
    }
};

FAULTLINE_TEST(HardwarePageTest)

} // namespace faultline::testing

#include "hardware_page_test.moc"
