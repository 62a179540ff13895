#include "app/window/welcome.h"

#include "app/window/preferences.h"
#include "views/plots/qt_text.h"
#include "views/widgets/layout.h"
#include "views/widgets/theme.h"

#include <QtWidgets>

namespace faultline::window {

Welcome::Welcome(Commands& commands, views::Workspace& workspace)
    : EmptyState(
          QObject::tr("Drop results and logs here"),
          QObject::tr(
              "Files, folders and archives, as the tools wrote them. Faultline works out what each is, "
              "and sends none of it anywhere."),
          {}),
      commands_(&commands), recent_(views::inRow({}, {.margins = views::noMargins, .spacing = 2})) {
    const std::initializer_list<std::pair<QString, void (Commands::*)()>> choices = {
        {QObject::tr("Import files…"), &Commands::importFiles},
        {QObject::tr("Import a folder…"), &Commands::importFolder},
        {QObject::tr("Pull…"), &Commands::pullFromServer},
        {QObject::tr("Open a case…"), &Commands::openCase},
        {QObject::tr("Try the demo"), &Commands::openDemo}};
    for (const auto& [text, command] : choices) {
        auto* button = views::makeButton("", text, commands_, command);
        button->setProperty("primary", command == &Commands::importFiles);
        addButton(button);
    }
    addButton(views::makeButton("bisectFromScratch", QObject::tr("Bisect nodes"), this, [&workspace] {
        workspace.choose(views::pageChoice, std::string(page::bisection.key));
    }));
    auto* kinds =
        views::plainLabel(QObject::tr("GEMM        gpu_test.*.out, a column a GPU\n"
                                      "NCCL        nccl-tests and rccl-tests, text or JSON\n"
                                      "Thermal     thermal_test.*.out\n"
                                      "Any metric  SuperBench, CSV, TSV, JSON Lines\n"
                                      "Logs        syslog, journalctl, dmesg, Slurm, IPMI SEL\n"
                                      "Jobs        sacct; the accounting files of PBS, LSF and Grid Engine\n"
                                      "Kubernetes  kubectl get nodes,pods,events -o json; klog; pods' logs\n"
                                      "Failures    sinfo -R, sacctmgr show event, any table of failures\n"
                                      "Checks      NHC, nvidia-smi -q, ibstat, dcgmi diag, gpu-burn\n"
                                      "Telemetry   CSV of sensors, nvidia-smi, ipmitool sdr, Prometheus\n"
                                      "Topology    node,rack CSV; topology.conf; ClusterUUID listing"));
    kinds->setFont(views::monospaceFont());
    addFooter(recent_);
    addFooter(kinds);
}

void Welcome::showEvent(QShowEvent* event) {
    constexpr qsizetype mostShown = 4;
    for (auto* old : recent_->findChildren<QWidget*>(Qt::FindDirectChildrenOnly)) {
        old->hide();
        old->deleteLater();
    }
    const auto paths = recentCases().mid(0, mostShown);
    recent_->setVisible(!paths.empty());
    recent_->layout()->setAlignment(Qt::AlignLeft);
    recent_->layout()->addWidget(views::plainLabel(QObject::tr("Recent cases"), "soft"));
    for (const auto& path : paths) {
        auto* button =
            views::quietButton("recentCase",
                               fontMetrics()
                                   .elidedText(QFileInfo(path).completeBaseName(), Qt::ElideMiddle, 105)
                                   .replace('&', "&&"),
                               commands_, [this, path] { commands_->take({pathOf(path)}); });
        button->setToolTip(plainTooltip(path.toStdString()));
        recent_->layout()->addWidget(button);
    }
    EmptyState::showEvent(event);
}

} // namespace faultline::window
