#include "views/panels/sources_panel.h"

#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/features/inputs/sources.h"
#include "core/present/window_words.h"
#include "views/plots/qt_text.h"
#include "views/widgets/layout.h"
#include "views/widgets/table_view.h"
#include "views/widgets/theme.h"

#include <QtWidgets>

namespace faultline::views {
namespace {

constexpr int detailRole = Qt::UserRole;
constexpr int toneRole = Qt::UserRole + 1;

class SourcePainter : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    QSize sizeHint(const QStyleOptionViewItem& /*option*/, const QModelIndex& /*index*/) const override {
        return {60, 34};
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option,
               const QModelIndex& index) const override {
        if (option.state.testFlag(QStyle::State_Selected)) {
            painter->fillRect(option.rect, option.palette.highlight());
        }
        const auto tone = static_cast<Tone>(index.data(toneRole).toInt());
        plots::drawMark(*painter, QPointF(option.rect.left() + 12, option.rect.top() + 10), 8, tone,
                        colours().of(tone));
        const auto area = option.rect.adjusted(23, 2, -4, -2);
        painter->setFont(option.font);
        painter->setPen(colours().ink);
        painter->drawText(
            area, Qt::AlignTop,
            painter->fontMetrics().elidedText(index.data().toString(), Qt::ElideMiddle, area.width()));
        painter->setFont(fontOfSize(11));
        painter->setPen(colours().soft);
        painter->drawText(area, Qt::AlignBottom,
                          painter->fontMetrics().elidedText(index.data(detailRole).toString(), Qt::ElideRight,
                                                            area.width()));
    }
};

} // namespace

class SourcesPanel::Model : public QAbstractListModel {
public:
    using QAbstractListModel::QAbstractListModel;

    void setSources(std::vector<Source> sources) {
        beginResetModel();
        sources_ = troubledFirst(std::move(sources));
        endResetModel();
    }
    const std::vector<Source>& sources() const { return sources_; }

    int rowCount(const QModelIndex& parent) const override {
        return parent.isValid() ? 0 : static_cast<int>(sources_.size());
    }

    QVariant data(const QModelIndex& index, int role) const override {
        const auto& source = sources_.at(static_cast<std::size_t>(index.row()));
        switch (role) {
        case Qt::DisplayRole: return qs(source.name());
        case Qt::ToolTipRole:
            return plainTooltip(source.warnings.empty() ? source.path : join(source.warnings, "\n"));
        case detailRole: return qs(briefly(source));
        case toneRole:
            return static_cast<int>(source.status == SourceStatus::ok && !source.warnings.empty()
                                        ? Tone::notice
                                        : termOf(source.status).tone);
        default: return {};
        }
    }

private:
    std::vector<Source> sources_;
};

SourcesPanel::SourcesPanel(Workspace& workspace, QWidget* parent)
    : QWidget(parent), workspace_(&workspace), model_(new Model(this)), summary_(wrappedLabel({}, "soft")),
      list_(named<QListView>("sources")) {
    summary_->setObjectName("sourceSummary");
    summary_->setContentsMargins(8, 0, 0, 2);
    list_->setProperty("flat", true);
    list_->setAccessibleName(tr("Sources"));
    list_->setModel(model_);
    list_->setItemDelegate(new SourcePainter(this));
    list_->setUniformItemSizes(true);
    list_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    auto* details = quietButton("", tr("Details…"), this, &SourcesPanel::showDetails);

    auto* header = nestedRow({{plainLabel(tr("Sources"), "heading"), 1}, details}, {.margins = {8, 0, 4, 0}});
    layOutColumn(this, {header, summary_, {list_, 1}}, {.margins = noMargins, .spacing = 0});

    connect(list_, &QListView::activated, this, [this](const QModelIndex& index) {
        workspace_->reveal({model_->sources().at(static_cast<std::size_t>(index.row())).id, 0});
    });
    connect(&workspace, &Workspace::snapshotChanged, this, [this] {
        model_->setSources(mapped(workspace_->snapshot().sources(), withWindowWords));
        summary_->setText(qs(summarise(model_->sources())));
    });
}

void SourcesPanel::showDetails() {
    auto* dialog = new QDialog(window());
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(tr("Sources"));
    auto* table = new TableView;
    layOutColumn(dialog, {table});
    const auto fill = [this, table] { table->setTable(sourceTable(model_->sources())); };
    fill();
    connect(workspace_, &Workspace::snapshotChanged, table, fill);
    connect(table, &TableView::opened, this,
            [this](std::size_t row) { workspace_->reveal({model_->sources().at(row).id, 0}); });
    dialog->resize(1000, 520);
    dialog->show();
}

} // namespace faultline::views
