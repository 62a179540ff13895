#include "views/pages/logs/filter_bar.h"

#include "core/base/error.h"
#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/cluster/hostlist.h"
#include "views/plots/enlarger.h"
#include "views/plots/qt_text.h"
#include "views/widgets/control_row.h"
#include "views/widgets/layout.h"

#include <QtWidgets>

namespace faultline::views {

FilterBar::FilterBar(Workspace& workspace, QWidget* parent)
    : QWidget(parent), workspace_(&workspace), text_(named<QLineEdit>("lineText")),
      regex_(named<QCheckBox>("regex")), severity_(named<QComboBox>("severity")),
      nodes_(named<QLineEdit>("lineNodes")), rack_(named<QComboBox>("rack")),
      file_(named<QComboBox>("lineFile")) {
    text_->setPlaceholderText(tr("Search all the text"));
    text_->setAccessibleName(tr("Search all the text"));
    text_->setClearButtonEnabled(true);
    regex_->setText(tr("Regex"));
    regex_->setToolTip(tr("A regular expression, in RE2's syntax. Start it with (?i) for any letter case."));
    severity_->addItem(tr("any"));
    for (std::size_t level = 1; level < severityCount; ++level) {
        severity_->addItem(qs(termOf(idAt<Severity>(level)).label) +
                           (level + 1 < severityCount ? tr(" or worse") : ""));
    }
    nodes_->setFixedWidth(108);
    severity_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    severity_->setMinimumContentsLength(9);
    severity_->view()->setMinimumWidth(140);
    rack_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    rack_->setMinimumContentsLength(6);

    file_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    file_->setMinimumContentsLength(8);
    file_->view()->setMinimumWidth(420);
    file_->view()->setTextElideMode(Qt::ElideLeft);

    setProperty(plots::Enlarger::staysProperty, true);
    layOutColumn(this,
                 {new ControlRow({text_, regex_, labelled("Severity", severity_), labelled("Nodes", nodes_),
                                  labelled("Rack", rack_), labelled("File", file_)},
                                 text_)},
                 {.margins = noMargins});

    typing_.setSingleShot(true);
    typing_.setInterval(200);
    connect(&typing_, &QTimer::timeout, this, &FilterBar::setQuery);
    connect(text_, &QLineEdit::textEdited, &typing_, qOverload<>(&QTimer::start));
    connect(text_, &QLineEdit::returnPressed, this, &FilterBar::setQuery);
    connect(regex_, &QCheckBox::clicked, this, &FilterBar::setQuery);
    connect(nodes_, &QLineEdit::editingFinished, this, &FilterBar::setNodes);
    connect(severity_, &QComboBox::activated, this, [this](int level) {
        workspace_->filterLines(
            [level](LineFilter& filter) { filter.leastSeverity = static_cast<Severity>(level); });
    });
    connect(file_, &QComboBox::activated, this, [this] {
        workspace_->filterLines(
            [this](LineFilter& filter) { filter.file = file_->currentData().toString().toStdString(); });
    });
    connect(rack_, &QComboBox::activated, this, [this](int index) {
        auto scope = workspace_->state().scope;
        const auto& topology = workspace_->snapshot().topology();
        scope.groups.clear();
        if (index > 0) {
            scope.nodes.clear();
            scope.groups = {
                {topology.levels().at(topology.rackLevel().value()), rack_->itemText(index).toStdString()}};
        }
        workspace_->setScope(std::move(scope));
    });
    connect(&workspace, &Workspace::stateChanged, this, &FilterBar::followState);
    connect(&workspace, &Workspace::snapshotChanged, this, &FilterBar::listChoices);
    listChoices();
}

void FilterBar::listChoices() {
    listFiles();
    listRacks();
    followState();
}

void FilterBar::listFiles() {
    const auto& snapshot = workspace_->snapshot();
    auto paths =
        mapped(snapshot.records().logs, [&](const LogFile& log) { return snapshot.source(log.source).path; });
    sortUnique(paths);
    std::ranges::sort(paths, naturalLess);
    // The folder that they all share says nothing.
    auto shared = paths.empty() ? 0 : paths[0].rfind('/') + 1;
    for (const auto& path : paths) {
        while (shared > 0 && path.compare(0, shared, paths[0], 0, shared) != 0) {
            shared = shared < 2 ? 0 : paths[0].rfind('/', shared - 2) + 1;
        }
    }
    file_->clear();
    file_->addItem(tr("all"), QString());
    for (const auto& path : paths) {
        file_->addItem(qs(path.substr(shared)), qs(path));
    }
    file_->parentWidget()->setVisible(paths.size() > 1);
}

void FilterBar::listRacks() {
    rack_->clear();
    rack_->addItem(tr("all"));
    for (const auto rack : workspace_->snapshot().topology().racks()) {
        rack_->addItem(qs(workspace_->snapshot().name(rack)));
    }
    rack_->parentWidget()->setVisible(rack_->count() > 1);
}

void FilterBar::followState() {
    const auto& state = workspace_->state();
    if (!typing_.isActive() && text_->text() != qs(state.lines.query.text)) {
        text_->setText(qs(state.lines.query.text));
    }
    if (!state.lines.query.text.empty()) {
        regex_->setChecked(state.lines.query.syntax == TextQuery::Syntax::regex);
    }
    severity_->setCurrentIndex(static_cast<int>(state.lines.leastSeverity));
    file_->setCurrentIndex(std::max(file_->findData(qs(state.lines.file)), 0));
    // A brush can make a hostlist of many kilobytes, which the field could not show and is slow to lay out.
    constexpr std::size_t longestShown = 200;
    const auto hostlist = compressHostlist(state.scope.nodes);
    const bool fits = hostlist.size() <= longestShown;
    nodes_->setText(fits ? qs(hostlist) : QString());
    nodes_->setPlaceholderText(fits ? tr("all, or a hostlist")
                                    : qs(counted(state.scope.nodes.size(), "node")));
    rack_->setCurrentIndex(
        state.scope.groups.size() == 1 ? std::max(rack_->findText(qs(state.scope.groups[0].name)), 0) : 0);
}

void FilterBar::complain(QWidget* control, std::string_view cause) {
    QToolTip::showText(control->mapToGlobal(control->rect().bottomLeft()), plainTooltip(cause), control);
}

void FilterBar::setQuery() {
    typing_.stop();
    const TextQuery query{text_->text().toStdString(), regex_->isChecked() && !text_->text().isEmpty()
                                                           ? TextQuery::Syntax::regex
                                                           : TextQuery::Syntax::plain};
    try {
        const logs::Matcher valid(query);
        QToolTip::hideText();
        text_->setModified(false);
        workspace_->filterLines([&](LineFilter& filter) { filter.query = query; });
    } catch (const Error& error) {
        complain(text_, error.what());
    }
}

void FilterBar::setNodes() {
    if (!nodes_->isModified()) {
        return;
    }
    try {
        auto scope = workspace_->state().scope;
        scope.nodes = expandHostlist(nodes_->text().toStdString());
        const auto isKnown = [&](const auto& name) {
            return workspace_->snapshot().findNode(name).has_value();
        };
        if (!scope.nodes.empty() && std::ranges::none_of(scope.nodes, isKnown)) {
            fail("This case has no node called {}.", nodes_->text().toStdString());
        }
        if (!scope.nodes.empty()) {
            scope.groups.clear();
        }
        workspace_->setScope(std::move(scope));
    } catch (const Error& error) {
        complain(nodes_, error.what());
    }
}

} // namespace faultline::views
