#pragma once

#include <QMap>
#include <QStringList>

// The servers that this user has pulled from. They are kept with the preferences, and in no case.
namespace faultline::window {

/// The text of each field of the Pull dialog, by the field's name. No field holds a token.
using ConnectionFields = QMap<QString, QString>;

/// The latest first.
QList<ConnectionFields> savedConnections();
/// It takes the place of any other with the same label.
void saveConnection(const ConnectionFields& fields);
void forgetConnection(const ConnectionFields& fields);

/// "Loki at https://logs.example.org"
QString labelOfConnection(const ConnectionFields& fields);

} // namespace faultline::window
