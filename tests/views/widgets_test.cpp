#include "tests/support/scratch.h"
#include "tests/support/testing.h"
#include "views/plots/export.h"
#include "views/plots/qt_text.h"
#include "views/widgets/table_view.h"
#include "views/workspace/background.h"

#include <QAbstractItemModelTester>
#include <QSignalSpy>
#include <QtWidgets>

namespace faultline::testing {

class WidgetsTest : public QObject {
    Q_OBJECT

    static Table sample() {
        return tableOf("T", {{"node", "Node"}, {"z", "z"}}, {{"n10", -1.5}, {"n2", Value()}, {"n9", -20.0}});
    }
    static std::string firstColumn(const views::TableModel& model) {
        std::string text;
        for (int row = 0; row < model.rowCount(); ++row) {
            text += model.index(row, 0).data().toString().toStdString() + " ";
        }
        return text;
    }

private slots:

    void tablesSortByValueAndFilter() {
        views::TableModel model;
        const QAbstractItemModelTester tester(&model);
        model.setTable(sample());
        model.sort(0, Qt::AscendingOrder);
        COMPARE_TEXT(firstColumn(model), "n2 n9 n10 ");
        model.sort(1, Qt::AscendingOrder);
        COMPARE_TEXT(firstColumn(model), "n9 n10 n2 ");
        model.sort(1, Qt::DescendingOrder);
        COMPARE_TEXT(firstColumn(model), "n10 n9 n2 ");
        model.setFilter("N1");
        COMPARE_TEXT(firstColumn(model), "n10 ");
    }

    void tablesCopyTheirSelectedRows() {
        views::TableView view;
        view.setTable(sample());
        view.grid().selectRow(2);
        view.grid().actions().first()->trigger();
        QCOMPARE(QApplication::clipboard()->text(), "Node\tz\nn9\t-20\n");
    }

    void plotsSaveAsPngAndPdf() {
        const Scratch scratch;
        const Figure figure{"T",
                            Chart{{"x", 0, 2}, {"y", 0, 2}, {{Series::Style::bars, Tone::bad, {{1, 2}}}}}};
        plots::saveFigure(figure, {300, 200}, scratch / "a.png");
        plots::saveFigure(figure, {300, 200}, scratch / "a.pdf");
        const QImage image(qs((scratch / "a.png").string()));
        QCOMPARE(image.size(), QSize(600, 400));
        QCOMPARE(image.pixelColor(330, 200), QColor(0xCF3B1E));
        QVERIFY(readFile(scratch / "a.pdf").starts_with("%PDF"));
    }

    void duringADragOnlyTheNewestJobWaits() {
        views::Background work;
        std::string done;
        for (const char name : {'a', 'b', 'c'}) {
            work.replace([&done, name](Progress&) { return [&done, name] { done += name; }; });
        }
        QTRY_VERIFY(work.isIdle());
        COMPARE_TEXT(done, "ac");
    }

    void aCancelledJobIsNoFailure() {
        views::Background work;
        const QSignalSpy failures(&work, &views::Background::failed);
        work.enqueue([](Progress& progress) -> views::Background::Finish {
            while (true) {
                progress.throwIfCancelled();
            }
        });
        work.enqueue([](Progress&) -> views::Background::Finish { fail("broken"); });
        work.cancel();
        QTRY_VERIFY(work.isIdle());
        QCOMPARE(failures.size(), 1);
        QCOMPARE(failures[0][0].toString(), "broken");
    }
};

FAULTLINE_TEST(WidgetsTest)

} // namespace faultline::testing

#include "widgets_test.moc"
