#include "views/pages/overview/overview_page.h"

#include "core/features/notes/notes.h"
#include "core/features/verdicts/actions.h"
#include "core/features/verdicts/coverage.h"
#include "core/features/verdicts/describe.h"
#include "core/features/verdicts/feature.h"
#include "core/features/verdicts/history.h"
#include "views/pages/overview/as_of_field.h"
#include "views/plots/qt_text.h"
#include "views/widgets/layout.h"
#include "views/widgets/theme.h"
#include "views/workspace/bindings.h"
#include "views/workspace/note_dialog.h"
#include "views/workspace/workspace.h"

#include <QtWidgets>

namespace faultline::views {
namespace {

QIcon iconOfTone(Tone tone) {
    QPixmap picture(48, 48);
    picture.fill(Qt::transparent);
    QPainter painter(&picture);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.scale(4, 4);
    plots::drawMark(painter, {6, 6}, 9, tone, colours().of(tone));
    painter.end();
    return picture;
}

} // namespace

OverviewPage::OverviewPage(Workspace& workspace, QWidget* parent)
    : Page(workspace, parent), tally_(named<TallyBar>("verdictCounts")),
      list_(named<QListWidget>("findings")), map_(named<plots::FigureView>("verdictMap")),
      tabs_(named<QTabWidget>("digests")), table_(named<TableView>("verdicts")),
      actions_(named<SectionView>("commands")), coverage_(named<SectionView>("coverage")),
      notes_(named<TableView>("notes")), comparison_(new ComparisonTab(workspace)),
      history_(named<TableView>("faultHistory")) {
    tabs_->setTabPosition(QTabWidget::South);
    tabs_->addTab(table_, tr("Verdicts"));
    actions_->setToolTip(tr("Select and copy. Faultline runs and sends nothing."));
    tabs_->addTab(inCard(actions_), tr("Actions"));
    tabs_->addTab(inCard(coverage_), tr("What the case covers"));
    tabs_->addTab(buildNotes(), tr("Notes"));
    tabs_->addTab(comparison_, tr("Before and after"));
    tabs_->addTab(history_, tr("Fault history"));
    auto* panes = splitDown({{splitAcross({{buildFindings(), 550}, {map_, 330}}), 260}, {tabs_, 220}});
    addWidget(inColumn({tally_, {panes, 1}}, pageGaps));

    bind(map_, workspace);
    bind(table_, workspace);
    bind(history_, workspace);
    connect(tabs_, &QTabWidget::currentChanged, this, &OverviewPage::fillTab);
    connect(tally_, &TallyBar::pressed, this, [this](int card) {
        table_->setMatch(
            card < 0 ? TableModel::Match()
                     : TableModel::Match{"action", {std::string(termOf(static_cast<NodeAction>(card)).key)}});
        tabs_->setCurrentWidget(table_);
    });
    connect(table_, &TableView::opened, this, [this](std::size_t row) {
        const auto* reason = verdicts_->all[verdicts_->shown.at(row)].mainReason();
        if (const auto evidence =
                reason == nullptr ? std::vector<Evidence>() : reason->last().account().evidence;
            !evidence.empty()) {
            this->workspace().reveal(evidence[0]);
        }
    });
    follow<verdicts::verdictsSoFar>();
}

QWidget* OverviewPage::buildFindings() {
    list_->setAccessibleName(tr("Findings"));
    list_->setWordWrap(true);
    list_->setTextElideMode(Qt::ElideNone);
    list_->setResizeMode(QListView::Adjust);
    list_->setIconSize({12, 12});
    list_->setFrameShape(QFrame::NoFrame);
    list_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    list_->setVerticalScrollMode(QAbstractItemView::ScrollPerPixel);
    list_->viewport()->setCursor(Qt::PointingHandCursor);
    for (const auto signal : {&QListWidget::itemClicked, &QListWidget::itemActivated}) {
        connect(list_, signal, this, [this](const QListWidgetItem* item) {
            if (const auto row = static_cast<std::size_t>(list_->row(item)); row < findings_.size()) {
                // A copy, since showing it refreshes the list.
                workspace().show(findings::Finding(findings_[row]));
            }
        });
    }
    auto* head = nestedRow({plainLabel(tr("Findings"), "heading"),
                            {plainLabel(tr("Click one to see it"), "soft"), 1},
                            new AsOfField(workspace())});
    return inCard(inColumn({head, list_}, {.margins = noMargins}));
}

QWidget* OverviewPage::buildNotes() {
    const auto withChosen = [this](auto use) {
        return [this, use] {
            if (const auto index = notes_->grid().currentIndex(); index.isValid()) {
                use(verdicts_->notes->at(notes_->model().sourceRow(index.row())));
            }
        };
    };
    auto* foot = new QHBoxLayout;
    const auto add = [&](const char* name, const QString& text, auto action) {
        foot->addWidget(makeButton(name, text, this, action));
    };
    const auto edit = withChosen([this](const Note& note) { editNote(workspace(), note, this); });
    add("noteOnSelection", tr("Note on the selection…"),
        [this] { editNote(workspace(), {now(), workspace().state().scope}, this); });
    add("editNote", tr("Edit…"), edit);
    add("showNote", tr("Show"), withChosen([this](const Note& note) {
            const auto node = note.about.nodes.size() == 1 && !note.about.since
                                  ? workspace().snapshot().findNode(note.about.nodes[0])
                                  : std::nullopt;
            const auto* chapter = chapterOfPage(note.page);
            workspace().show({{},
                              chapter != nullptr ? chapter->page : page::overview,
                              node ? Ref(*node) : Ref(),
                              note.test,
                              node && note.page.empty() ? std::nullopt : std::optional(note.about)});
        }));
    add("removeNote", tr("Remove"), withChosen([this](const Note& note) {
            if (QMessageBox::question(this, tr("Remove note"),
                                      tr("Remove this note? That cannot be undone.")) == QMessageBox::Yes) {
                workspace().change([note](Workbench& workbench, const Settings&) {
                    removeNote(workbench.documents(), note);
                });
            }
        }));
    foot->addStretch();
    notes_->addFooter(foot);
    connect(notes_, &TableView::opened, this, edit);
    return notes_;
}

void OverviewPage::refresh() {
    if (std::exchange(verdicts_, result<verdicts::verdictsSoFar>()) == verdicts_) {
        return;
    }
    tally_->setTally(verdicts::tallyOf(*verdicts_));
    map_->setFigure(verdicts::verdictMap(verdicts_));
    findings_ = verdicts::findingsOf(*verdicts_);
    if (findings_.empty() || verdicts_->context->period.until ||
        verdicts_->count(NodeAction::drain) + verdicts_->count(NodeAction::retest) == 0) {
        findings_.insert(findings_.begin(), {verdicts::conclusionOf(*verdicts_), page::overview});
    }
    if (!verdicts_->pending.empty()) {
        findings_.insert(
            findings_.begin(),
            {{Tone::unknown, "Still looking at outages and sensors, so there may be more."}, page::failures});
    }
    showFindings();
    fillTab();
}

void OverviewPage::showFindings() {
    const int position = list_->verticalScrollBar()->value();
    list_->clear();
    for (const auto& finding : findings_) {
        list_->addItem(new QListWidgetItem(iconOfTone(finding.remark.tone), qs(finding.remark.text.text())));
    }
    list_->doItemsLayout();
    list_->verticalScrollBar()->setValue(position);
}

void OverviewPage::changeEvent(QEvent* event) {
    Page::changeEvent(event);
    if (event->type() == QEvent::StyleChange && verdicts_) {
        showFindings();
    }
}

void OverviewPage::fillTab() {
    constexpr std::size_t mostDrafts = 50;
    const auto* shown = tabs_->currentWidget();
    if (shown == table_) {
        table_->setTable(verdicts::verdictTable(verdicts_));
    } else if (shown == notes_) {
        notes_->setTable(noteTable(verdicts_->notes));
    } else if (shown == history_) {
        history_->setTable(verdicts::historyTable(verdicts_));
    } else if (shown == comparison_) {
        comparison_->refresh();
    } else {
        const bool ofActions = shown == actions_->parentWidget();
        auto section =
            ofActions
                ? verdicts::describe(verdicts::actionsFor(*verdicts_, workspace().settings()), mostDrafts)
                : verdicts::describe(verdicts::coverageFor(verdicts_->request));
        section.title.clear();
        (ofActions ? actions_ : coverage_)->setSections({std::move(section)});
    }
}

} // namespace faultline::views
