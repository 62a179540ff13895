#include "views/pages/hardware/hardware_page.h"

#include "core/base/ranges.h"
#include "core/features/fabric/feature.h"
#include "core/features/fabric/present/names.h"
#include "core/features/parts/feature.h"
#include "core/features/parts/present/describe.h"
#include "views/widgets/empty_state.h"
#include "views/widgets/layout.h"
#include "views/workspace/bindings.h"

#include <QtWidgets>

namespace faultline::views {
namespace {

/// The first row that passes `test`.
std::optional<std::size_t> rowWhere(const auto& rows, auto test) {
    const auto found = std::ranges::find_if(rows, test);
    return found == rows.end() ? std::nullopt : std::optional<std::size_t>(found - rows.begin());
}

} // namespace

HardwarePage::HardwarePage(Workspace& workspace, QWidget* parent)
    : Page(workspace, parent), tiers_(named<plots::FigureView>("fabricTiers")),
      life_(named<plots::FigureView>("cardLife")), figures_(new QStackedWidget),
      item_(named<SectionView>("hardwareItem")), work_(named<TableView>("workList")),
      cables_(named<TableView>("cables")), switches_(named<TableView>("switches")),
      cards_(named<TableView>("cards")), versions_(named<TableView>("versions")),
      changes_(named<TableView>("versionChanges")), lists_(named<QTabWidget>("digests")) {
    addWidget(new EmptyState(tr("No cables, and no serials of a named node"),
                             tr("This page names the cable, the switch or the card to replace, and the "
                                "versions that differ. These "
                                "commands list an InfiniBand fabric, and the cards of some nodes:"),
                             "(ibnetdiscover; ibqueryerrors --report-port) > fabric.txt\npdsh -w NODES "
                             "'nvidia-smi -q; ibstat' > cards.txt"));
    tiers_->setProperty(mainCardProperty, true);
    tiers_->setBrushing(plots::FigureView::Brushing::items);
    figures_->addWidget(tiers_);
    figures_->addWidget(life_);
    lists_->setTabPosition(QTabWidget::South);
    for (const auto& [list, title] : {std::pair(work_, tr("Work")),
                                      {cables_, tr("Cables")},
                                      {switches_, tr("Switches")},
                                      {cards_, tr("Cards")},
                                      {versions_, tr("Versions")},
                                      {changes_, tr("Changes")}}) {
        lists_->addTab(list, title);
        bind(list, workspace);
    }
    bind(item_, workspace);
    bind(tiers_, workspace);
    bind(life_, workspace);
    auto* bottom = splitAcross({{lists_, 560}, {inCard(item_), 320}});
    addWidget(inColumn({{splitDown({{figures_, 320}, {bottom, 220}}), 1}}, {.margins = {10, 6, 10, 6}}));
    connectLists();
    connectFabric();
    connect(&workspace, &Workspace::choiceChanged, this, &HardwarePage::invalidate);
    follow<fabric::diagnosisFor, parts::partsFor>();
}

void HardwarePage::connectLists() {
    const auto chooseBy = [this](TableView* list, const std::function<std::string(std::size_t)>& keyOfRow) {
        connect(list, &TableView::chosen, this, [this, keyOfRow](const std::vector<std::size_t>& rows) {
            if (rows.size() == 1) {
                choose(keyOfRow(rows[0]));
            }
        });
    };
    chooseBy(work_, [this](auto row) { return workItems_.at(row).key; });
    chooseBy(cables_, [this](auto row) { return keyOfCable(fabric_->fabric(), listed_.cables.at(row)); });
    chooseBy(switches_,
             [this](auto row) { return keyOfSwitch(fabric_->fabric(), listed_.switches.at(row)); });
    chooseBy(cards_, [this](auto row) { return findings::keyOfCard(listedCards_.at(row).latestStay()); });
    chooseBy(versions_, [](auto) { return pageChoices::versionsItem; });
    chooseBy(changes_, [](auto) { return pageChoices::versionsItem; });
}

void HardwarePage::connectFabric() {
    connect(tiers_, &plots::FigureView::itemsPicked, this, [this](const std::vector<Item>& items) {
        const auto& joined = fabric_->fabric();
        if (items.size() <= 1) {
            const auto mark = items.empty() ? std::nullopt : std::optional(marks_->at(items[0].key));
            choose(mark ? (mark->isSwitch ? fabric::keyOfSwitch : fabric::keyOfCable)(joined, mark->at) : "");
            return;
        }
        // A drag selects the hosts in it, and those of the leaves in it, which also zooms in on them.
        std::vector<NodeId> nodes;
        for (const auto& item : items) {
            if (const auto mark = marks_->at(item.key); mark.isSwitch) {
                append(nodes, std::span(joined.blocks[joined.devices[mark.at].block].hosts));
            } else if (item.ref) {
                nodes.push_back(idAt<NodeId>(item.ref.id));
            }
        }
        sortUnique(nodes);
        if (auto scope = workspace().state().scope; !nodes.empty()) {
            scope.nodes = fabric_->snapshot().names(nodes);
            scope.groups.clear();
            workspace().setScope(std::move(scope));
        }
    });
}

void HardwarePage::choose(const std::string& key) {
    workspace().choose(pageChoices::hardwareItem, key);
}

void HardwarePage::refresh() {
    const auto& scope = workspace().request().scope;
    const auto cables = result<fabric::diagnosisFor>();
    const auto cards = result<parts::partsFor>();
    if (cables != fabric_ || cards != parts_ || scope != listedFor_) {
        fabric_ = cables;
        parts_ = cards;
        showLists(scope);
    }
    if (const auto key = workspace().choice(pageChoices::hardwareItem); key != shownKey_) {
        shownKey_ = key;
        showChosen(key, scope);
    }
}

void HardwarePage::showLists(const Scope& scope) {
    listedFor_ = scope;
    shownKey_.reset();
    workItems_ = parts::allWorkOf(*parts_, *fabric_, scope);
    listed_ = fabric::shownOf(*fabric_, scope);
    listedCards_ = parts::shownOf(*parts_, scope);
    bool hasRows = false;
    for (auto [list, table] : {std::pair(work_, workTable(workItems_, parts_->snapshot())),
                               {cables_, fabric::cableTable(fabric_, listed_.cables)},
                               {switches_, fabric::switchTable(fabric_, listed_.switches)},
                               {cards_, parts::cardTable(parts_, listedCards_)},
                               {versions_, parts::versionTable(parts_, scope)},
                               {changes_, parts::changeTable(parts_, scope)}}) {
        hasRows = hasRows || table.rows > 0;
        lists_->setTabVisible(lists_->indexOf(list), table.rows > 0);
        list->setTable(std::move(table));
    }
    lists_->setVisible(hasRows);
    setCurrentIndex(
        hasRows || fabric::hasCables(fabric_->snapshot()) || parts::describesNodes(fabric_->snapshot()) ? 1
                                                                                                        : 0);
}

void HardwarePage::showChosen(const std::string& key, const Scope& scope) {
    const auto& joined = fabric_->fabric();
    const auto cable = key.starts_with("cable ")
                           ? rowWhere(listed_.cables, [&](auto at) { return keyOfCable(joined, at) == key; })
                           : std::nullopt;
    const auto device = rowWhere(listed_.switches, [&](auto at) { return keyOfSwitch(joined, at) == key; });
    const auto card = key.starts_with("card ")
                          ? rowWhere(listedCards_, [&](parts::CardAt each) { return each.hasKey(key); })
                          : std::nullopt;
    if (cable) {
        item_->setSections({fabric::describeCable(fabric_->judgement, listed_.cables[*cable])});
        showFabric(scope, {{false, listed_.cables[*cable]}});
        turnTo(cables_, *cable, key);
    } else if (device) {
        item_->setSections({fabric::describeSwitch(fabric_->judgement, listed_.switches[*device])});
        showFabric(scope, {{true, listed_.switches[*device]}});
        turnTo(switches_, *device, key);
    } else if (card) {
        item_->setSections({parts::describeCard(*parts_, listedCards_[*card])});
        life_->setFigure(parts::lifeFigure(*parts_, listedCards_[*card]));
        figures_->setCurrentWidget(life_);
        figures_->show();
        turnTo(cards_, *card, key);
    } else {
        std::vector<Section> sections = {parts::summaryOf(*parts_, listedCards_)};
        append(sections[0].blocks, parts::coincidencesOf(*parts_));
        if (fabric::hasCables(fabric_->snapshot())) {
            sections.insert(key.empty() ? sections.begin() : sections.end(),
                            fabric::summaryOf(*fabric_, listed_));
        }
        item_->setSections(std::move(sections));
        showFabric(scope, {});
        if (key == pageChoices::versionsItem && lists_->currentWidget() != changes_) {
            lists_->setCurrentWidget(versions_);
        }
    }
}

void HardwarePage::showFabric(const Scope& scope, std::optional<fabric::TierFigure::Mark> chosen) {
    auto [figure, marks] = fabric::tierFigure(fabric_, scope, chosen);
    marks_ = std::move(marks);
    // Without a fabric to draw, the figure is the life of the card that most needs work.
    const bool showsCard = fabric_->fabric().switches.empty() && !listedCards_.empty() &&
                           listedCards_[0].assessment() != nullptr;
    if (showsCard) {
        life_->setFigure(parts::lifeFigure(*parts_, listedCards_[0]));
    }
    tiers_->setFigure(std::move(figure));
    figures_->setCurrentWidget(showsCard ? life_ : tiers_);
    figures_->setVisible(showsCard || !fabric_->fabric().switches.empty());
}

void HardwarePage::turnTo(TableView* list, std::size_t row, const std::string& key) {
    const auto inWork = rowWhere(workItems_, [&](const WorkItem& item) { return item.key == key; });
    if (inWork && lists_->currentWidget() == work_) {
        work_->showRow(*inWork);
    } else {
        lists_->setCurrentWidget(list);
        list->showRow(row);
    }
}

} // namespace faultline::views
