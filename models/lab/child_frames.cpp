#include "models/lab/child_frames.h"

#include <QtEndian>

namespace topicscope {

FrameWriter& FrameWriter::number(std::int64_t number)
{
    m_fields.resize(m_fields.size() + 4);
    qToBigEndian(static_cast<qint32>(number), m_fields.end() - 4);
    return *this;
}

FrameWriter& FrameWriter::longNumber(std::int64_t number)
{
    return this->number(number >> 32).number(number);
}

FrameWriter& FrameWriter::bytes(Bytes bytes)
{
    number(bytes ? std::ssize(*bytes) : -1);
    m_fields.append(QByteArrayView(bytes.value_or("")));
    return *this;
}

FrameWriter& FrameWriter::content(const RecordContent& content)
{
    bytes(content.value).number(std::ssize(content.headers));
    for (const Header& header : content.headers) {
        bytes(header.name).bytes(header.value);
    }
    return *this;
}

FrameWriter& FrameWriter::settings(const QMap<QString, QString>& settings)
{
    number(settings.size());
    for (const auto& [name, value] : settings.asKeyValueRange()) {
        text(name).text(value);
    }
    return *this;
}

FrameWriter& FrameWriter::append(const FrameWriter& fields)
{
    m_fields += fields.m_fields;
    return *this;
}

QByteArray FrameWriter::frame() const
{
    return FrameWriter().number(size()).m_fields + m_fields;
}

std::string_view FrameReader::take(qsizetype size)
{
    const std::string_view taken(m_fields.constData() + m_position, std::min(size, m_fields.size() - m_position));
    m_position += std::ssize(taken);
    return taken;
}

int FrameReader::number()
{
    const std::string_view taken = take(4);
    return taken.size() == 4 ? qFromBigEndian<qint32>(&taken.front()) : 0;
}

std::int64_t FrameReader::longNumber()
{
    const std::string_view taken = take(8);
    return taken.size() == 8 ? qFromBigEndian<qint64>(&taken.front()) : 0;
}

int FrameReader::count()
{
    return static_cast<int>(std::clamp<qsizetype>(number(), 0, m_fields.size() / 4));
}

Bytes FrameReader::bytes()
{
    const int length = number();
    return length < 0 ? Bytes() : take(length);
}

} // namespace topicscope
