#include "app/cli/console_properties.h"

#include <QRegularExpression>

namespace topicscope::cli {

Result<ConsoleProperties> ConsoleProperties::parse(const QStringList& entries)
{
    ConsoleProperties properties;
    for (const QString& entry : entries) {
        // The entry is not quoted, since it may be a stray password.
        if (entry.indexOf('=') < 1) {
            return invalid("A property is of the form name=value.");
        }
        properties.m_values[entry.section('=', 0, 0)] = entry.section('=', 1);
    }
    return properties;
}

bool ConsoleProperties::takeFlag(const QString& name, bool otherwise)
{
    if (!m_values.contains(name)) {
        return otherwise;
    }
    const QString value = m_values.take(name).trimmed().toLower();
    if (value != "true" && value != "false") {
        m_error = invalid(QString("The property %1 must be true or false.").arg(name)).value();
    }
    return value == "true";
}

std::optional<std::string> ConsoleProperties::takeText(const QString& name)
{
    if (!m_values.contains(name)) {
        return std::nullopt;
    }
    return m_values.take(name).replace("\\t", "\t").replace("\\n", "\n").toStdString();
}

QStringList ConsoleProperties::takeRegistrySettings()
{
    QStringList lines;
    for (const QString& name :
         m_values.keys().filter(QRegularExpression(R"(^(schema\.registry|basic\.auth|bearer\.auth)\.)"))) {
        lines.append(name + '=' + m_values.take(name));
    }
    return lines;
}

Result<> ConsoleProperties::finish() const
{
    if (m_values.isEmpty()) {
        return m_error ? Result<>(Failure(*m_error)) : Result<>();
    }
    const QString name = m_values.firstKey();
    const QString part = name.startsWith("key") ? "key" : "value";
    QString advice = "See the options for formats and separators, and --json for every part of a record.";
    if (name.startsWith("print.schema")) {
        advice = "The window shows each record's schema id.";
    } else if (name.contains("schema")) {
        advice = QString("Register the schema with the schemas command, and give --%1-format avro.").arg(part);
    }
    return invalid(QString("The property %1 is not supported.").arg(name), advice);
}

Result<Format> formatOfDeserializer(const QString& className)
{
    static const QMap<QString, Format> formats{{"String", Format::Text},
                                               {"ByteArray", Format::Text},
                                               {"Bytes", Format::Text},
                                               {"UUID", Format::Text},
                                               {"Short", Format::Int16},
                                               {"Integer", Format::Int32},
                                               {"Long", Format::Int64},
                                               {"TimeWindowed", Format::Windowed},
                                               {"SessionWindowed", Format::Windowed},
                                               {"KafkaAvro", Format::Avro},
                                               {"KafkaProtobuf", Format::Protobuf},
                                               {"KafkaJsonSchema", Format::JsonSchema}};
    const auto found = formats.find(className.section('.', -1).remove("Deserializer"));
    if (found == formats.end()) {
        return invalid(
            QString("Topicscope does not run Java deserializers, and has no built-in equivalent of %1.").arg(className),
            "--key-format and --value-format take " + formatNames.join(", ") + '.');
    }
    return *found;
}

void applyReaderProperties(ConsoleProperties& properties, RecordFile& file)
{
    // As in Kafka's tool, a separator counts only if its part is parsed.
    const std::string keySeparator = properties.takeText("key.separator").value_or("\t");
    if (properties.takeFlag("parse.key")) {
        file.keySeparator = toText(keySeparator);
    }
    ConsoleSyntax& syntax = file.console;
    const std::string headersEnd = properties.takeText("headers.delimiter").value_or("\t");
    syntax.headersEnd = properties.takeFlag("parse.headers") ? headersEnd : "";
    syntax.headerSeparator = properties.takeText("headers.separator").value_or(syntax.headerSeparator);
    syntax.headerNameSeparator = properties.takeText("headers.key.separator").value_or(syntax.headerNameSeparator);
    syntax.nullMarker = properties.takeText("null.marker");
    syntax.lenient = properties.takeFlag("ignore.error");
}

ConsoleLayout::ConsoleLayout(ConsoleProperties& properties)
    : m_timestamp(properties.takeFlag("print.timestamp")), m_partition(properties.takeFlag("print.partition")),
      m_offset(properties.takeFlag("print.offset")), m_epoch(properties.takeFlag("print.epoch")),
      m_headers(properties.takeFlag("print.headers")), m_key(properties.takeFlag("print.key")),
      m_value(properties.takeFlag("print.value", true)),
      m_separator(properties.takeText("key.separator").value_or("\t")),
      m_lineEnd(properties.takeText("line.separator").value_or("\n")),
      m_headerSeparator(properties.takeText("headers.separator").value_or(",")),
      m_null(properties.takeText("null.literal").value_or("null"))
{
}

void ConsoleLayout::append(std::string& out, const RecordView& record, Bytes key, Bytes value) const
{
    bool started = false;
    const auto add = [&](std::string_view part) {
        out.append(std::exchange(started, true) ? m_separator : "").append(part);
    };
    if (m_timestamp) {
        const char* type = record.batch && record.batch->logAppendTime ? "LogAppendTime:" : "CreateTime:";
        add(record.timestamp < 0 ? "NO_TIMESTAMP" : type + std::to_string(record.timestamp));
    }
    if (m_partition) {
        add("Partition:" + std::to_string(record.partition));
    }
    if (m_offset) {
        add("Offset:" + (record.id.valid() ? record.id.text().toStdString() : std::to_string(record.offset)));
    }
    if (m_epoch) {
        add("Epoch:" + (record.batch && record.batch->leaderEpoch >= 0 ? std::to_string(record.batch->leaderEpoch)
                                                                       : "NOT_PRESENT"));
    }
    if (m_headers) {
        add(record.headers.empty() ? "NO_HEADERS" : "");
        for (const HeaderView& header : record.headers) {
            out.append(&header == record.headers.data() ? "" : m_headerSeparator).append(header.name).append(":");
            out.append(header.value.value_or(m_null));
        }
    }
    if (m_key) {
        add(key.value_or(m_null));
    }
    if (m_value) {
        add(value.value_or(m_null));
    }
    out += started ? m_lineEnd : "";
}

} // namespace topicscope::cli
