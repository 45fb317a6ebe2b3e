#pragma once

#include "widgets/admin/batch_dialog.h"

class QCheckBox;
class QComboBox;
class QFormLayout;

namespace topicscope {

/// Sets or removes one key on any number of topics, brokers, namespaces or quota entities.
class ConfigDialog : public BatchDialog {
public:
    /// Reads the dialog's own fields, on the GUI thread.
    using Subjects = std::function<Result<QStringList>()>;

    /// The cluster must have an editor for the scope.
    ConfigDialog(QWidget* parent, Workspace& workspace, Scope scope, const QString& title, Banner* messages);

    /// For the fields that choose the subjects. Insert them at the top, and have them call `edited`.
    [[nodiscard]] QFormLayout* form() const { return m_form; }
    /// Shows the dialog. Without a value, the field starts with the first subject's value.
    void openOn(Subjects subjects, const QString& key = {}, const std::optional<QString>& value = {});
    void edited();

private:
    void offerKeys(const Configs& configs);
    void showValueOfKey();

    GatedCluster m_cluster;
    Scope m_scope;
    Subjects m_subjects;
    QFormLayout* m_form;
    QComboBox* m_key;
    QLineEdit* m_value;
    QCheckBox* m_remove;
    QLabel* m_hint;
    /// Of the first subject.
    Configs m_present;
    Task m_reading;
};

} // namespace topicscope
