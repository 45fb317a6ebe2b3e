#pragma once

#include "models/copy/copy.h"
#include "models/workspace/workspace.h"

#include <QWidget>

class QCheckBox;
class QComboBox;
class QLineEdit;

namespace topicscope {

class PartitionerBox;

/// What a dialog that sends records on starts from.
struct SendSubject {
    Workspace& source;
    /// The connections that it may send to.
    QList<Workspace*> destinations;
    /// The read whose records are on screen, and the selected ones among them.
    ScanRequest read;
    std::vector<std::shared_ptr<const Record>> selected;
    bool redrive = false;
};

/// Which records to send, where to, and how.
class SendForm : public QWidget {
    Q_OBJECT

public:
    explicit SendForm(SendSubject subject);

    /// An error says what is still to be chosen.
    [[nodiscard]] Result<CopyRequest> request() const;
    /// Null if that connection has been closed.
    [[nodiscard]] Workspace* destination() const;
    /// Shows the options that a check or a run has found a use for.
    void offerFor(const CopyStatus& status);
    void focusFirstChoice();

signals:
    void changed();

private:
    enum class Scope { Selected, Matches, Everything };

    void showDestination();

    SendSubject m_subject;
    QList<QPointer<Workspace>> m_destinations;
    QComboBox* m_scope;
    QComboBox* m_connection;
    QComboBox* m_topic;
    PartitionerBox* m_placement;
    QComboBox* m_timestamps;
    QLineEdit* m_droppedHeaders;
    QCheckBox* m_translate;
    QCheckBox* m_skipRefused;
};

} // namespace topicscope
