#pragma once

#include "models/formats/codec.h"

#include <QWidget>

class QCheckBox;
class QLabel;

namespace topicscope {

class CodeBox;
class FormatPicker;

/// A key or a value as the user writes it.
class FieldEditor : public QWidget {
    Q_OBJECT

public:
    /// What is typed, to be encoded on a worker.
    struct Content {
        /// Absent for null.
        std::optional<std::string> text;
        FormatChoice format;
        OwnedBytes original;
        bool untouched = false;

        /// Blocks.
        [[nodiscard]] Result<OwnedBytes> encode(const QString& subject, const std::shared_ptr<SchemaRegistry>& registry,
                                                const std::stop_token& stop) const;
    };

    /// `name` is Key or Value.
    FieldEditor(const QString& name, const FormatChoice& format, bool hasRegistry);

    /// Unless the user then edits the text, exactly these bytes are sent.
    void load(const OwnedBytes& bytes, const Codec& codec);
    void setNull(bool null);
    [[nodiscard]] Content content() const;

signals:
    void changed();

private:
    void changeFormat();
    void showBytes(const Codec& codec);
    [[nodiscard]] bool untouched() const;

    QCheckBox* m_null;
    FormatPicker* m_format;
    QLabel* m_note;
    CodeBox* m_text;
    OwnedBytes m_original;
    /// The text first shown for the original bytes, and its format.
    QString m_shown;
    FormatChoice m_shownAs;
};

} // namespace topicscope
