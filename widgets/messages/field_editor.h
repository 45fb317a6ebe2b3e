#pragma once

#include "models/base/task.h"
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
        Slot slot;
        SchemaSources sources;
        /// Null for a new record.
        std::shared_ptr<const Record> original;
        bool untouched = false;

        /// Blocks.
        [[nodiscard]] Result<OwnedBytes> encode(const std::stop_token& stop) const;
    };

    /// A record's bytes as text to edit.
    struct Opened {
        FormatChoice format;
        QString text;
        bool json = false;
        bool editable = true;
        /// The Protobuf message that the text is for.
        QString message;

        /// Falls back on hex. Blocks.
        static Opened of(const Record& record, Part part, const Codec& codec);
    };

    FieldEditor(Slot slot, SchemaSources sources);

    /// Chooses the format of a new record. If it has a schema and nothing is typed yet, fills in a skeleton.
    void startIn(const FormatChoice& format);
    /// Unless the user then edits the text, exactly the record's bytes are sent.
    void load(const std::shared_ptr<const Record>& record, const Opened& opened);
    /// Whether the user picked the format here.
    [[nodiscard]] bool formatWasPicked() const;
    void setNull(bool null);
    [[nodiscard]] Content content() const;

signals:
    void changed();

private:
    void changeFormat();
    void showOpened(const Opened& opened);
    [[nodiscard]] bool untouched() const;

    Slot m_slot;
    SchemaSources m_sources;
    QCheckBox* m_null;
    FormatPicker* m_format;
    QLabel* m_note;
    CodeBox* m_text;
    std::shared_ptr<const Record> m_original;
    /// The text that was put in for the original bytes or as a skeleton, and its format.
    QString m_shown;
    FormatChoice m_shownAs;
    bool m_formatPicked = false;
    Task m_filling;
};

} // namespace topicscope
