#pragma once

#include <QHash>
#include <QTimer>

class QTableView;

namespace topicscope {

class CellDelegate;

/// Shares a table's width among its columns. Each gets the width that the model states. What is left goes to the
/// stretching columns whose texts need it, and then to all stretching columns.
class ColumnFitter : public QObject {
public:
    ColumnFitter(QTableView& table, CellDelegate& delegate);

    /// Does nothing while the widths are the user's.
    void fit();
    /// Takes the widths back from the user.
    void reset();
    void leaveToUser() { m_leftToUser = true; }
    [[nodiscard]] bool isLeftToUser() const { return m_leftToUser; }
    /// Looks at the rows as they are now. This follows by itself soon after they change.
    void measure();

private:
    QTableView& m_table;
    CellDelegate& m_delegate;
    QTimer m_changed;
    /// The longest text that each stretching column has had, so that widths do not flicker as states come and go.
    QHash<int, QString> m_longest;
    bool m_leftToUser = false;
};

} // namespace topicscope
