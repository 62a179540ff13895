#include "views/pages/logs/context_dialog.h"

#include "views/pages/logs/line_list.h"
#include "views/plots/qt_text.h"
#include "views/widgets/layout.h"

#include <QtWidgets>

namespace faultline::views {

ContextDialog::ContextDialog(const std::shared_ptr<const Log>& log, LogRow row, QWidget* parent)
    : QDialog(parent) {
    setAttribute(Qt::WA_DeleteOnClose);
    const auto place = log->evidence(row);
    const auto& source = log->snapshot->source(place.source);
    setWindowTitle(tr("Around %1:%2").arg(qs(source.name())).arg(place.line));

    auto* among = named<QComboBox>("among");
    if (log->node(row) != noNode) {
        among->addItem(tr("node %1, from all files").arg(qs(log->snapshot->name(log->node(row)))),
                       static_cast<int>(logs::Among::node));
    }
    among->addItem(tr("file %1").arg(qs(source.name())), static_cast<int>(logs::Among::file));
    among->addItem(tr("all nodes and files"), static_cast<int>(logs::Among::all));
    auto* lines = named<LineList>("context");
    const auto fill = [log, row, among, lines] {
        lines->setRows(log, std::make_shared<const logs::Rows>(logs::linesAround(
                                *log, row, static_cast<logs::Among>(among->currentData().toInt()))));
        lines->showRow(row);
    };
    connect(among, &QComboBox::currentIndexChanged, this, fill);
    // Once it has its size, so that the line lands in the middle.
    QTimer::singleShot(0, this, fill);

    auto* buttons = dialogButtons(this, QDialogButtonBox::Close);
    auto* footer = nestedRow({labelled("Lines of", among), {buttons, 1}});
    layOutColumn(this, {{inCard(lines), 1}, footer});
    lines->setFocus();
    resize(1100, 600);
}

} // namespace faultline::views
