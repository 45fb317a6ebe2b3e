#pragma once

#include "models/base/error.h"
#include "models/cluster/dialect.h"
#include "models/cluster/record.h"

#include <QWidget>

class QBoxLayout;
class QComboBox;
class QLineEdit;
class QScrollArea;

namespace topicscope {

/// A list of headers, in which a name may repeat and a value may be null.
class HeaderEditor : public QWidget {
    Q_OBJECT

public:
    explicit HeaderEditor(const Dialect& dialect);

    void add(const Header& header);
    [[nodiscard]] Result<std::vector<Header>> headers() const;

signals:
    void changed();

private:
    struct Row {
        QWidget* widget;
        QLineEdit* name;
        QLineEdit* value;
        QComboBox* kind;
        /// The name's original bytes, which need not be text. Sent unless the user edits the name.
        std::string originalName;
    };

    void fitHeight();

    QBoxLayout* m_list;
    QScrollArea* m_scroll;
    std::vector<Row> m_rows;
};

} // namespace topicscope
