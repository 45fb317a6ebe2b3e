#pragma once

#include "models/lab/record_content.h"

#include <QMap>

namespace topicscope {

// Topicscope and a child process exchange frames. A frame is its length and then its fields. Numbers are big-endian, of
// 32 or 64 bits. Bytes and UTF-8 text follow their length, which is -1 for null. A list follows its count.

class FrameWriter {
public:
    FrameWriter& number(std::int64_t number);
    FrameWriter& longNumber(std::int64_t number);
    FrameWriter& bytes(Bytes bytes);
    FrameWriter& text(const QString& text) { return bytes(text.toStdString()); }
    FrameWriter& content(const RecordContent& content);
    FrameWriter& settings(const QMap<QString, QString>& settings);
    FrameWriter& append(const FrameWriter& fields);

    [[nodiscard]] qsizetype size() const { return m_fields.size(); }
    [[nodiscard]] QByteArray frame() const;

private:
    QByteArray m_fields;
};

/// Past the end of its frame, it reads zeros and empty text.
class FrameReader {
public:
    explicit FrameReader(QByteArray fields) : m_fields(std::move(fields)) {}

    int number();
    std::int64_t longNumber();
    /// The length of a list, capped at what the frame can hold.
    int count();
    /// Valid as long as the reader.
    Bytes bytes();
    QString text() { return toText(bytes().value_or("")); }

private:
    std::string_view take(qsizetype size);

    QByteArray m_fields;
    qsizetype m_position = 0;
};

} // namespace topicscope
