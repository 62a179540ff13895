#pragma once

#include "app/pull/wanted.h"
#include "app/window/saved_connections.h"

#include <QComboBox>
#include <QFormLayout>
#include <QLineEdit>

namespace faultline::window {

/// The fields of a pull: the server, and what to ask of it.
class PullForm : public QWidget {
    Q_OBJECT

public:
    /// It starts with the connection that was last used.
    PullForm(Period span, const std::vector<std::string>& nodes);

    /// Throws if a field cannot be read.
    pull::Wanted wanted() const;
    /// Saves the connection, without any password in its address.
    void remember();

signals:
    void changed();

private:
    QLineEdit* addField(QFormLayout* form, const char* name, const QString& label, const QString& hint);
    QWidget* makeServerCard();
    QWidget* makeSelectionCard();
    void listSaved();
    void fill(const ConnectionFields& fields);
    void followEngine();
    Engine engine() const;
    std::string text(const char* name) const;

    QComboBox* saved_;
    QComboBox* engine_;
    QComboBox* severity_;
    QFormLayout* server_ = new QFormLayout;
    QFormLayout* selection_ = new QFormLayout;
    QMap<QString, QLineEdit*> fields_;
};

} // namespace faultline::window
