#pragma once

#include "models/cluster/record.h"
#include "models/formats/format_choice.h"
#include "models/messages/record_file.h"

#include <QMap>

/// The --property options of Kafka's console consumer and console producer.
namespace topicscope::cli {

/// Properties by name, each removed as it is used, so that the rest can be refused.
class ConsoleProperties {
public:
    /// Parses `name=value` entries.
    static Result<ConsoleProperties> parse(const QStringList& entries);

    bool takeFlag(const QString& name, bool otherwise = false);
    /// Reads \t and \n as a tab and a line feed, since a shell passes them on as they are typed.
    std::optional<std::string> takeText(const QString& name);
    /// Confluent's console tools name their registry this way. Returns lines for a client config.
    QStringList takeRegistrySettings();
    /// Fails if a property is left or has a bad value.
    [[nodiscard]] Result<> finish() const;

private:
    QMap<QString, QString> m_values;
    std::optional<Error> m_error;
};

/// The format that reads what one of Kafka's or Confluent's deserializer classes reads.
Result<Format> formatOfDeserializer(const QString& className);
/// Sets the separators of the lines to send.
void applyReaderProperties(ConsoleProperties& properties, RecordFile& file);

/// Lays a record out as Kafka's DefaultMessageFormatter does.
class ConsoleLayout {
public:
    explicit ConsoleLayout(ConsoleProperties& properties);

    [[nodiscard]] bool showsKey() const { return m_key; }
    [[nodiscard]] bool showsValue() const { return m_value; }
    /// `key` and `value` are the texts to print.
    void append(std::string& out, const RecordView& record, Bytes key, Bytes value) const;

private:
    bool m_timestamp;
    bool m_partition;
    bool m_offset;
    bool m_epoch;
    bool m_headers;
    bool m_key;
    bool m_value;
    std::string m_separator;
    std::string m_lineEnd;
    std::string m_headerSeparator;
    std::string m_null;
};

} // namespace topicscope::cli
