#include "views/pages/overview/finding_list.h"

#include "core/base/text.h"
#include "core/cluster/hostlist.h"
#include "core/present/short_names.h"
#include "core/present/window_words.h"
#include "views/plots/qt_text.h"
#include "views/widgets/layout.h"
#include "views/widgets/prompts.h"
#include "views/widgets/theme.h"

#include <QtWidgets>

namespace faultline::views {

/// Qt's own delegate cannot break a long name, nor leave room for the buttons.
class FindingList::Painter : public QStyledItemDelegate {
public:
    explicit Painter(FindingList* list) : QStyledItemDelegate(list), list_(list) {}

    QSize sizeHint(const QStyleOptionViewItem& /*option*/, const QModelIndex& index) const override {
        const auto height = static_cast<int>(std::ceil(laidOut(index)->boundingRect().height()));
        return {list_->viewport()->width(), height + (2 * padding)};
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option,
               const QModelIndex& index) const override {
        const auto& theme = colours();
        if (option.state.testFlag(QStyle::State_HasFocus)) {
            painter->fillRect(option.rect, theme.wash(Tone::accent, 0.16));
        } else if (option.state.testFlag(QStyle::State_MouseOver)) {
            painter->fillRect(option.rect, theme.wash(Tone::plain, 0.12));
        }
        const auto tone = remarkAt(index).tone;
        const QPointF corner = option.rect.topLeft() + QPoint(0, padding);
        plots::drawMark(*painter, corner + QPointF(7, list_->fontMetrics().height() / 2.0), 9, tone,
                        theme.of(tone));
        painter->setPen(theme.ink);
        laidOut(index)->draw(painter, corner + QPointF(markRoom, 0));
    }

    void updateEditorGeometry(QWidget* buttons, const QStyleOptionViewItem& option,
                              const QModelIndex& /*index*/) const override {
        const auto size = buttons->sizeHint();
        buttons->setGeometry(list_->viewport()->width() - size.width(), option.rect.top(), size.width(),
                             size.height());
    }

private:
    static constexpr int padding = 4;
    static constexpr int markRoom = 19;

    const Remark& remarkAt(const QModelIndex& index) const {
        return list_->shown_.at(static_cast<std::size_t>(index.row()));
    }

    std::unique_ptr<QTextLayout> laidOut(const QModelIndex& index) const {
        QString text;
        QList<QTextLayout::FormatRange> hosts;
        QTextCharFormat bold;
        bold.setFontWeight(QFont::DemiBold);
        for (const auto& span : remarkAt(index).text.spans()) {
            const auto words = qs(span.text).replace('\n', ' ');
            if (span.isHost) {
                hosts.append({static_cast<int>(text.size()), static_cast<int>(words.size()), bold});
            }
            text += words;
        }
        auto layout = std::make_unique<QTextLayout>(text, list_->font());
        QTextOption wrapping;
        wrapping.setWrapMode(QTextOption::WrapAtWordBoundaryOrAnywhere);
        layout->setTextOption(wrapping);
        layout->setFormats(hosts);
        const auto* buttons = list_->indexWidget(index);
        const int width =
            list_->viewport()->width() - markRoom - (buttons != nullptr ? buttons->sizeHint().width() : 0);
        layout->beginLayout();
        double top = 0;
        for (auto line = layout->createLine(); line.isValid(); line = layout->createLine()) {
            line.setLineWidth(std::max(width, 40));
            line.setPosition({0, top});
            top += line.height();
        }
        layout->endLayout();
        return layout;
    }

    FindingList* list_;
};

FindingList::FindingList(QWidget* parent) : QListWidget(parent) {
    setAccessibleName(tr("Findings"));
    setItemDelegate(new Painter(this));
    setWordWrap(true);
    setResizeMode(QListView::Adjust);
    setFrameShape(QFrame::NoFrame);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setVerticalScrollMode(QAbstractItemView::ScrollPerPixel);
    setContextMenuPolicy(Qt::ActionsContextMenu);
    viewport()->setCursor(Qt::PointingHandCursor);
    viewport()->setAttribute(Qt::WA_Hover);
    addAction(tr("Copy"), QKeySequence::Copy, this, [this] {
        copyText(currentRow());
    })->setShortcutContext(Qt::WidgetShortcut);
    addAction(tr("Copy as hostlist"), QKeySequence("Ctrl+Shift+C"), this, [this] {
        copyNodes(currentRow());
    })->setShortcutContext(Qt::WidgetShortcut);
    for (const auto signal : {&QListWidget::itemClicked, &QListWidget::itemActivated}) {
        connect(this, signal, this, [this](const QListWidgetItem* item) { open(row(item)); });
    }
}

void FindingList::setFindings(std::vector<findings::Finding> findings, const Snapshot& snapshot) {
    const int position = verticalScrollBar()->value();
    const int current = currentRow();
    clear();
    findings_ = std::move(findings);
    shown_.clear();
    for (auto& finding : findings_) {
        finding.remark = inWindowWords(finding.remark);
        const auto& shown =
            shown_.emplace_back(Remark{finding.remark.tone, withShortNames(finding.remark.text, snapshot)});
        auto* item = new QListWidgetItem(qs(shown.text.text()), this);
        if (const auto whole = finding.remark.text.text(); whole != shown.text.text()) {
            item->setToolTip(plainTooltip(whole));
        }
        setItemWidget(item, buttonsFor(count() - 1));
    }
    setCurrentRow(std::min(current, count() - 1));
    doItemsLayout();
    verticalScrollBar()->setValue(position);
}

void FindingList::open(int row) {
    if (row >= 0 && row < count()) {
        // A copy, since showing it refreshes the list.
        emit opened(findings::Finding(findings_[static_cast<std::size_t>(row)]));
    }
}

QWidget* FindingList::buttonsFor(int row) {
    const auto nodes = findings_[static_cast<std::size_t>(row)].nodes.size();
    auto* text = quietButton("copyFinding", tr("Copy"), this, [this, row] { copyText(row); });
    text->setToolTip(tr("Copy this finding (Ctrl+C)"));
    auto* hostlist = quietButton("copyFindingNodes", tr("Hostlist"), this, [this, row] { copyNodes(row); });
    hostlist->setToolTip(tr("Copy as hostlist: %1 (Ctrl+Shift+C)").arg(qs(counted(nodes, "node"))));
    auto policy = hostlist->sizePolicy();
    policy.setRetainSizeWhenHidden(true);
    hostlist->setSizePolicy(policy);
    // The list has keys for both, and Tab would otherwise stop at every button.
    text->setFocusPolicy(Qt::NoFocus);
    hostlist->setFocusPolicy(Qt::NoFocus);
    auto* both = inRow({hostlist, text}, {.margins = noMargins, .spacing = 0});
    hostlist->setVisible(nodes > 0);
    return both;
}

void FindingList::copyText(int row) {
    if (row >= 0) {
        copyAndTell(qs(findings_.at(static_cast<std::size_t>(row)).remark.text.text()), this);
    }
}

void FindingList::copyNodes(int row) {
    if (row >= 0 && !findings_.at(static_cast<std::size_t>(row)).nodes.empty()) {
        copyAndTell(qs(compressHostlist(findings_[static_cast<std::size_t>(row)].nodes)), this);
    }
}

} // namespace faultline::views
