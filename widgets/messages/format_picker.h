#pragma once

#include "models/formats/codec.h"

#include <QWidget>

class QComboBox;

namespace topicscope {

/// Chooses the format of a key or a value, and where its schema comes from.
class FormatPicker : public QWidget {
    Q_OBJECT

public:
    /// `automatic` is the label for Format::Auto.
    FormatPicker(const QString& name, bool hasRegistry, const QString& automatic = formatTitles.front());

    [[nodiscard]] const FormatChoice& choice() const { return m_choice; }
    /// Emits no signal.
    void setChoice(const FormatChoice& choice);

signals:
    void changed();

private:
    void pick(int index);
    void askForSchema(Format format);

    bool m_hasRegistry;
    FormatChoice m_choice;
    QComboBox* m_formats;
};

} // namespace topicscope
