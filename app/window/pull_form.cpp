#include "app/window/pull_form.h"

#include "app/pull/address.h"
#include "core/base/error.h"
#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/base/time_display.h"
#include "core/cluster/hostlist.h"
#include "views/plots/qt_text.h"
#include "views/widgets/layout.h"
#include "views/widgets/theme.h"

#include <QtWidgets>

namespace faultline::window {
namespace {

/// The time and the nodes belong to one incident, and are not saved.
constexpr std::array savedFields = {"address", "tokenVariable", "tokenFile", "user", "tenant", "caFile",
                                    "timeout", "table",         "query",     "map",  "step"};

QWidget* formCard(const QString& title, QFormLayout* form) {
    form->setFieldGrowthPolicy(QFormLayout::AllNonFixedFieldsGrow);
    form->setVerticalSpacing(4);
    return views::inColumn({views::plainLabel(title, "heading"), form, views::spareRoom}, {views::noMargins});
}

Time timeInField(std::string_view label, const std::string& text) {
    const auto time = parseDisplayed(text);
    if (!time) {
        fail("{}: '{}' is not a time. Write it like 2026-03-01 14:30", label, text);
    }
    return *time;
}

Duration lengthInField(std::string_view label, const std::string& text, Duration usual) {
    const auto length = text.empty() ? usual : parseDuration(text);
    if (!length || *length <= Duration()) {
        fail("{}: '{}' is not a length of time. Write it like 30s, 5m or 1h", label, text);
    }
    return *length;
}

} // namespace

PullForm::PullForm(Period span, const std::vector<std::string>& nodes)
    : saved_(views::named<QComboBox>("savedConnections")), engine_(views::named<QComboBox>("engine")),
      severity_(views::named<QComboBox>("leastSeverity")) {
    for (const auto each : allEngines) {
        engine_->addItem(qs(termOf(each).label));
    }
    severity_->addItem(tr("All lines"));
    for (std::size_t at = 1; at < severityCount; ++at) {
        severity_->addItem(tr("From %1 up").arg(qs(termOf(idAt<Severity>(at)).label)));
    }
    views::layOutRow(this, {{makeServerCard(), 1}, {makeSelectionCard(), 1}}, {views::noMargins, 24});
    fields_["since"]->setText(qs(displayTime(span.start)));
    fields_["until"]->setText(qs(displayTime(span.end)));
    fields_["nodes"]->setText(qs(compressHostlist(nodes)));
    listSaved();
    fill(savedConnections().value(0));
    connect(saved_, &QComboBox::activated, this, [this](int at) { fill(savedConnections().value(at)); });
    connect(engine_, &QComboBox::currentIndexChanged, this, &PullForm::followEngine);
    connect(severity_, &QComboBox::currentIndexChanged, this, &PullForm::changed);
}

QLineEdit* PullForm::addField(QFormLayout* form, const char* name, const QString& label,
                              const QString& hint) {
    auto* field = fields_[name] = views::named<QLineEdit>(name);
    field->setPlaceholderText(hint);
    field->setAccessibleName(label);
    field->setMaxLength(INT_MAX);
    form->addRow(label, field);
    connect(field, &QLineEdit::textChanged, this, &PullForm::changed);
    return field;
}

QWidget* PullForm::makeServerCard() {
    auto* forget = views::quietButton("forgetConnection", tr("Forget"), this, [this] {
        forgetConnection(savedConnections().value(saved_->currentIndex()));
        listSaved();
    });
    saved_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    saved_->setAccessibleName(tr("Saved connections"));
    server_->addRow(tr("Saved"), views::inRow({{saved_, 1}, forget}, {views::noMargins}));
    server_->addRow(tr("Kind"), engine_);
    addField(server_, "address", tr("Address"), {});
    addField(server_, "tokenVariable", tr("Token's variable"), qs(pull::usualTokenVariable))
        ->setToolTip(
            tr("The name of the environment variable that holds the token. The token is never saved."));
    addField(server_, "tokenFile", tr("or token's file"), tr("a path"));
    addField(server_, "user", tr("User"), tr("if the token is a password"));
    addField(server_, "tenant", tr("Tenant"), tr("X-Scope-OrgID"));
    addField(server_, "caFile", tr("CA file"), tr("the system's certificates"));
    return formCard(tr("Server"), server_);
}

QWidget* PullForm::makeSelectionCard() {
    addField(selection_, "since", tr("Since"), {});
    addField(selection_, "until", tr("Until"), tr("now"));
    addField(selection_, "nodes", tr("Nodes"), tr("all, or a hostlist such as gpu[001-100]"));
    addField(selection_, "table", tr("Table"), tr("the only table of logs"));
    addField(selection_, "query", tr("Query"), {});
    addField(selection_, "step", tr("Step"), "1m");
    selection_->addRow(tr("Severity"), severity_);
    addField(selection_, "map", tr("Unusual names"), {});
    addField(selection_, "timeout", tr("Timeout"), "60s");
    return formCard(tr("What to pull"), selection_);
}

void PullForm::listSaved() {
    saved_->clear();
    for (const auto& each : savedConnections()) {
        saved_->addItem(labelOfConnection(each));
    }
    server_->setRowVisible(0, saved_->count() > 0);
}

void PullForm::fill(const ConnectionFields& fields) {
    engine_->setCurrentText(fields["engine"]);
    for (const auto* name : savedFields) {
        fields_[name]->setText(fields[name]);
    }
    followEngine();
}

Engine PullForm::engine() const {
    return allEngines.at(static_cast<std::size_t>(engine_->currentIndex()));
}

void PullForm::followEngine() {
    const auto hint = [this](const char* name, const std::array<QString, allEngines.size()>& hints) {
        fields_[name]->setPlaceholderText(hints.at(indexOf(engine())));
    };
    hint("address", {"https://metrics.example.org:9090", "https://logs.example.org:3100",
                     "https://logs.example.org:8443"});
    hint("query", {tr("PromQL; by default, all hardware metrics"), tr("LogQL; by default, all streams"),
                   tr("a condition or a SELECT")});
    hint("map", {"node=LABEL", "node=LABEL, severity=LABEL", "time=COLUMN, node=COLUMN, message=COLUMN"});
    server_->setRowVisible(fields_["tenant"], engine() != Engine::clickhouse);
    selection_->setRowVisible(fields_["table"], engine() == Engine::clickhouse);
    selection_->setRowVisible(fields_["step"], engine() == Engine::prometheus);
    selection_->setRowVisible(severity_, engine() != Engine::prometheus);
    emit changed();
}

/// Empty for a field that this engine does not have.
std::string PullForm::text(const char* name) const {
    return fields_[name]->isHidden() ? "" : fields_[name]->text().trimmed().toStdString();
}

pull::Wanted PullForm::wanted() const {
    pull::Wanted asked{.connection = {engine(), text("address"), text("tokenVariable"), text("tokenFile"),
                                      text("user"), text("tenant"), text("caFile")},
                       .span = {timeInField("Since", text("since")),
                                text("until").empty() ? now() : timeInField("Until", text("until"))},
                       .nodes = expandHostlist(text("nodes")),
                       .queries = {text("query")},
                       .severity = idAt<Severity>(
                           severity_->isHidden() ? 0 : static_cast<std::size_t>(severity_->currentIndex())),
                       .table = text("table")};
    asked.step = lengthInField("Step", text("step"), asked.step);
    asked.connection.timeout = std::chrono::ceil<std::chrono::seconds>(
        lengthInField("Timeout", text("timeout"), asked.connection.timeout));
    for (const auto& pair : qs(text("map")).split(',', Qt::SkipEmptyParts)) {
        asked.map.push_back({pair.section('=', 0, 0).trimmed().toLower().toStdString(),
                             pair.section('=', 1).trimmed().toStdString()});
    }
    return asked;
}

void PullForm::remember() {
    const auto address = pull::addressOf(text("address"));
    ConnectionFields fields = {{"engine", engine_->currentText()}};
    for (const auto* name : savedFields) {
        fields[name] = qs(text(name));
    }
    fields["address"] = qs(address.shown());
    fields["user"] = fields["user"].isEmpty() ? qs(address.user) : fields["user"];
    // A name that is not set may be the token itself, typed in the wrong field.
    if (!qEnvironmentVariableIsSet(text("tokenVariable").c_str())) {
        fields.remove("tokenVariable");
    }
    saveConnection(fields);
    listSaved();
}

} // namespace faultline::window
