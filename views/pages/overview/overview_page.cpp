#include "views/pages/overview/overview_page.h"

#include "core/base/text.h"
#include "core/cluster/hostlist.h"
#include "core/features/notes/notes.h"
#include "core/features/verdicts/actions.h"
#include "core/features/verdicts/coverage.h"
#include "core/features/verdicts/describe.h"
#include "core/features/verdicts/feature.h"
#include "core/features/verdicts/history.h"
#include "views/pages/overview/as_of_field.h"
#include "views/plots/qt_text.h"
#include "views/widgets/layout.h"
#include "views/widgets/prompts.h"
#include "views/widgets/theme.h"
#include "views/workspace/bindings.h"
#include "views/workspace/note_dialog.h"
#include "views/workspace/workspace.h"

#include <QtWidgets>

namespace faultline::views {

OverviewPage::OverviewPage(Workspace& workspace, QWidget* parent)
    : Page(workspace, parent), tally_(named<TallyBar>("verdictCounts")),
      list_(named<FindingList>("findings")), offer_(new PatternBar(workspace)), hostlists_(new QMenu(this)),
      evidence_(named<plots::FigureView>("evidenceFigure")), map_(named<plots::FigureView>("verdictMap")),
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
    tabs_->setCornerWidget(buildHostlistButton(), Qt::BottomRightCorner);
    auto* figures = inColumn({map_, evidence_}, {.margins = noMargins});
    evidence_->hide();
    auto* panes = splitDown({{splitAcross({{buildFindings(), 520}, {figures, 360}}), 300}, {tabs_, 180}});
    addWidget(inColumn({tally_, {panes, 1}}, pageGaps));

    bind(map_, workspace);
    bind(evidence_, workspace);
    bind(table_, workspace);
    bind(history_, workspace);
    connect(tabs_, &QTabWidget::currentChanged, this, &OverviewPage::fillTab);
    connect(tally_, &TallyBar::pressed, this, &OverviewPage::showCount);
    connect(list_, &FindingList::opened, &workspace, &Workspace::show);
    connect(&work_, &Background::failed, &workspace, &Workspace::failed);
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
    auto* hint = plainLabel(tr("Click one to see it"), "soft");
    hint->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    auto* head =
        nestedRow({plainLabel(tr("Findings"), "heading"), {hint, 1}, {new AsOfField(workspace()), 2}});
    return inCard(inColumn({head, {list_, 1}, offer_}, {.margins = noMargins}));
}

QWidget* OverviewPage::buildHostlistButton() {
    connect(hostlists_, &QMenu::aboutToShow, this, &OverviewPage::fillHostlistMenu);
    tally_->setContextMenuPolicy(Qt::CustomContextMenu);
    connect(tally_, &QWidget::customContextMenuRequested, this,
            [this](QPoint place) { hostlists_->popup(tally_->mapToGlobal(place)); });
    auto* button = quietButton("copyVerdictNodes", tr("Copy as hostlist"), this, [] {});
    button->setToolTip(tr("Copy the nodes of one verdict"));
    // The corner starts a little lower than the tabs beside it.
    button->setMaximumHeight(button->fontMetrics().height() + 2);
    button->setStyleSheet("QToolButton { padding: 0 6px; margin: 0; border: none; }");
    button->setMenu(hostlists_);
    button->setPopupMode(QToolButton::InstantPopup);
    return button;
}

void OverviewPage::fillHostlistMenu() {
    hostlists_->clear();
    for (std::size_t at = 0; verdicts_ && at < nodeActionCount; ++at) {
        const auto action = idAt<NodeAction>(at);
        const auto nodes = verdicts::namesWith(*verdicts_, action);
        hostlists_
            ->addAction(tr("Copy as hostlist: %1, %2")
                            .arg(qs(termOf(action).label), qs(counted(nodes.size(), "node"))),
                        this, [this, nodes] { copyAndTell(qs(compressHostlist(nodes)), this); })
            ->setEnabled(!nodes.empty());
    }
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
    const auto earlier = std::exchange(verdicts_, result<verdicts::verdictsSoFar>());
    if (earlier == verdicts_) {
        return;
    }
    if (earlier && &earlier->snapshot() != &verdicts_->snapshot()) {
        // They point at nodes by the ids of the earlier snapshot.
        list_->setFindings({}, verdicts_->snapshot());
        evidence_->setFigure({});
    }
    map_->setFigure(verdicts::verdictMap(verdicts_));
    // With no node there is no verdict to list, and what the case lacks is the more useful.
    if (const bool hasNodes = !verdicts_->all.empty(); hasNodes != (!earlier || !earlier->all.empty())) {
        tabs_->setCurrentWidget(hasNodes ? table_ : coverage_->parentWidget());
    }
    fillTab();
    work_.replace([this, decided = verdicts_](Progress&) {
        return [this, decided, opening = verdicts::openingOf(*decided)] {
            if (decided == verdicts_) {
                showOpening(opening);
            }
        };
    });
}

void OverviewPage::showOpening(verdicts::Opening opening) {
    if (!std::ranges::equal(counts_, opening.counts, {}, &verdicts::Opening::Count::action,
                            &verdicts::Opening::Count::action)) {
        tally_->release();
        table_->setMatch({});
    }
    counts_ = opening.counts;
    tally_->setTally(opening.tally());
    if (!verdicts_->pending.empty()) {
        opening.findings.insert(
            opening.findings.begin() + (opening.lead ? 1 : 0),
            {{Tone::unknown, "Still looking at outages and sensors, so there may be more."}, page::failures});
    }
    list_->setFindings(std::move(opening.findings), verdicts_->snapshot());
    offer_->setOffer(opening.offer);
    evidence_->setVisible(opening.figure.has_value());
    map_->setVisible(!opening.figure);
    map_->parentWidget()->setVisible(opening.figure || !verdicts_->all.empty());
    evidence_->setFigure(std::move(opening.figure).value_or(Figure()));
}

void OverviewPage::showCount(int card) {
    const auto action = card < 0 ? std::nullopt : counts_.at(static_cast<std::size_t>(card)).action;
    table_->setMatch(action ? TableModel::Match{"action", {std::string(termOf(*action).key)}}
                            : TableModel::Match());
    if (card < 0 || action) {
        tabs_->setCurrentWidget(table_);
    } else {
        tally_->release();
        list_->open(0);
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
