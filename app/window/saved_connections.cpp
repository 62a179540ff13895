#include "app/window/saved_connections.h"

#include <QSettings>

namespace faultline::window {
namespace {

void storeConnections(const QList<ConnectionFields>& all) {
    QSettings settings;
    settings.remove("connections");
    settings.beginWriteArray("connections");
    for (int at = 0; at < all.size(); ++at) {
        settings.setArrayIndex(at);
        for (const auto& [name, text] : all[at].toStdMap()) {
            settings.setValue(name, text);
        }
    }
    settings.endArray();
}

QList<ConnectionFields> connectionsOtherThan(const ConnectionFields& fields) {
    auto all = savedConnections();
    all.removeIf([&](const auto& each) { return labelOfConnection(each) == labelOfConnection(fields); });
    return all;
}

} // namespace

QList<ConnectionFields> savedConnections() {
    QSettings settings;
    QList<ConnectionFields> all(settings.beginReadArray("connections"));
    for (int at = 0; at < all.size(); ++at) {
        settings.setArrayIndex(at);
        for (const auto& name : settings.childKeys()) {
            all[at][name] = settings.value(name).toString();
        }
    }
    return all;
}

void saveConnection(const ConnectionFields& fields) {
    storeConnections(QList{fields} + connectionsOtherThan(fields));
}

void forgetConnection(const ConnectionFields& fields) {
    storeConnections(connectionsOtherThan(fields));
}

QString labelOfConnection(const ConnectionFields& fields) {
    QStringList parts = {fields["engine"] + " at " + fields["address"], fields["tenant"], fields["table"]};
    parts.removeAll("");
    return parts.join(", ");
}

} // namespace faultline::window
