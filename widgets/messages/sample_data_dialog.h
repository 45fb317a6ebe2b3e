#pragma once

#include "models/messages/sample_data.h"
#include "models/tables/row_table.h"
#include "models/workspace/workspace.h"

#include <QComboBox>
#include <QDialog>
#include <QLabel>
#include <QLineEdit>
#include <QProgressBar>
#include <QPushButton>
#include <QSpinBox>
#include <QTimer>

namespace topicscope {

class Banner;
class CodeBox;
class FormatPicker;
class PartitionerBox;

/// Sends records that are made from templates, or from the topic's schema, as a job.
class SampleDataDialog : public QDialog {
    Q_OBJECT

public:
    SampleDataDialog(QWidget* parent, Workspace& workspace, QString topic);

    /// While records are being sent, this stops them and leaves the dialog open.
    void reject() override;

private:
    struct PreviewRow {
        Draft draft;
        int number = 0;

        [[nodiscard]] QString key() const { return QString::number(number); }
    };

    static std::vector<Column<PreviewRow>> columns();
    QWidget* buildOptions();
    [[nodiscard]] ImportRequest request() const;
    [[nodiscard]] SampleData data() const;
    /// Puts a template that fits the topic's schema into the editor. With `quietly`, a missing schema is no error.
    void draftFromSchema(bool quietly);
    void schedule();
    void showPreview(const Result<ImportStatus>& checked);
    void send();
    void finish(const Result<ImportStatus>& result);

    Workspace& m_workspace;
    QString m_topic;
    QLineEdit* m_key;
    CodeBox* m_value;
    FormatPicker* m_keyFormat;
    FormatPicker* m_valueFormat;
    PartitionerBox* m_partitioner;
    QSpinBox* m_amount;
    QComboBox* m_unit;
    QSpinBox* m_rate;
    QSpinBox* m_seed;
    RowTable<PreviewRow>* m_preview;
    Banner* m_result;
    QProgressBar* m_progress;
    QLabel* m_status;
    QPushButton* m_background;
    QPushButton* m_close;
    QPushButton* m_send;
    QWidget* m_options;
    QTimer m_pause;
    Task m_drafting;
    Task m_checking;
    QPointer<Job> m_job;
};

} // namespace topicscope
