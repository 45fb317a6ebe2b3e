#include "models/base/bytes.h"
#include "models/formats/json.h"
#include "models/formats/schema.h"

#include <QDir>
#include <QFileInfo>

#include <google/protobuf/compiler/importer.h>
#include <google/protobuf/dynamic_message.h>
#include <google/protobuf/io/zero_copy_stream_impl_lite.h>
#include <google/protobuf/util/json_util.h>

#include <mutex>

namespace topicscope {
namespace {

namespace pb = google::protobuf;

/// A schema's own text, and its imports from the registry or the disk.
class Sources : public pb::compiler::SourceTree, public pb::compiler::MultiFileErrorCollector {
public:
    explicit Sources(const Schema::Source& source)
        : m_texts(source.references.begin(), source.references.end()),
          m_name(source.file.isEmpty() ? "schema" : QFileInfo(source.file).fileName().toStdString())
    {
        m_texts[m_name] = source.text;
        // Import paths are relative to the root of a source tree, which may be any folder above the file.
        QDir folder = QFileInfo(source.file).absoluteDir();
        for (bool more = !source.file.isEmpty(); more; more = folder.cdUp()) {
            m_disk.MapPath("", folder.path().toStdString());
        }
    }

    pb::io::ZeroCopyInputStream* Open(const std::string& name) override
    {
        const auto found = m_texts.find(name);
        return found == m_texts.end()
                   ? m_disk.Open(name)
                   : new pb::io::ArrayInputStream(found->second.data(), static_cast<int>(found->second.size()));
    }

    void AddError(const std::string& file, int line, int /*column*/, const std::string& message) override
    {
        m_errors.append(toText(file + (line < 0 ? "" : ", line " + std::to_string(line + 1)) + ": " + message));
    }

    [[nodiscard]] const std::string& name() const { return m_name; }
    [[nodiscard]] QString errors() const { return m_errors.mid(0, 3).join('\n'); }

private:
    std::map<std::string, std::string> m_texts;
    std::string m_name;
    pb::compiler::DiskSourceTree m_disk;
    QStringList m_errors;
};

class ProtobufSchema : public Schema {
public:
    explicit ProtobufSchema(const Source& source)
        : m_sources(source), m_wellKnown(*pb::DescriptorPool::generated_pool()), m_files(&m_sources, &m_wellKnown),
          m_pool(&m_files, m_files.GetValidationErrorCollector())
    {
        m_files.RecordErrorsTo(&m_sources);
        m_file = m_pool.FindFileByName(m_sources.name());
    }

    [[nodiscard]] Result<> compiled() const
    {
        return m_file ? Result<>()
                      : fail(ErrorKind::InvalidInput, "The Protobuf schema is not valid.", m_sources.errors());
    }

    [[nodiscard]] Type type() const override { return Type::Protobuf; }

    [[nodiscard]] Result<Decoded> decode(std::string_view bytes, const MessagePath& path) const override
    {
        return create(path).and_then([&](const std::unique_ptr<pb::Message>& message) -> Result<Decoded> {
            Decoded decoded{.remark = toText(message->GetTypeName())};
            const QString errorSummary = QString("The bytes are not a Protobuf %1.").arg(decoded.remark);
            if (!message->ParseFromArray(bytes.data(), static_cast<int>(bytes.size()))) {
                return invalid(errorSummary);
            }
            const size_t whole = message->ByteSizeLong();
            message->DiscardUnknownFields();
            if (const size_t unknown = whole - message->ByteSizeLong(); unknown > 0) {
                decoded.warning =
                    QString("%1 bytes belong to fields that the schema lacks, and are not shown.").arg(unknown);
            }
            pb::util::JsonPrintOptions options;
            options.always_print_primitive_fields =
                message->GetDescriptor()->file()->syntax() == pb::FileDescriptor::SYNTAX_PROTO3;
            options.preserve_proto_field_names = true;
            if (const auto status = pb::util::MessageToJsonString(*message, &decoded.text, options); !status.ok()) {
                return fail(ErrorKind::InvalidInput, errorSummary, toText(status.message().ToString()));
            }
            return decoded;
        });
    }

    [[nodiscard]] Result<std::string> encode(std::string_view json, const MessagePath& path) const override
    {
        return Json::parse(json)
            .and_then([&](const Json&) { return create(path); })
            .and_then([&](const std::unique_ptr<pb::Message>& message) -> Result<std::string> {
                if (const auto status = pb::util::JsonStringToMessage(std::string(json), message.get()); !status.ok()) {
                    return fail(ErrorKind::InvalidInput,
                                QString("The JSON does not fit the message %1.").arg(toText(message->GetTypeName())),
                                toText(status.message().ToString()));
                }
                return message->SerializeAsString();
            });
    }

    [[nodiscard]] Result<MessagePath> findMessage(const QString& name) const override
    {
        std::vector<std::pair<const pb::Descriptor*, MessagePath>> all;
        all.reserve(m_file->message_type_count());
        for (int index = 0; index < m_file->message_type_count(); ++index) {
            all.push_back({m_file->message_type(index), {index}});
        }
        QStringList names;
        for (size_t next = 0; next < all.size(); ++next) {
            auto [message, path] = all[next];
            names.append(toText(message->full_name()));
            if (name.isEmpty() || ('.' + names.back()).endsWith('.' + name)) {
                return std::move(path);
            }
            for (int index = 0; index < message->nested_type_count(); ++index) {
                all.emplace_back(message->nested_type(index), path).second.push_back(index);
            }
        }
        return invalid(QString("The schema has no message '%1'.").arg(name),
                       names.isEmpty() ? "" : "It has: " + names.join(", ").left(500));
    }

private:
    [[nodiscard]] Result<std::unique_ptr<pb::Message>> create(const MessagePath& path) const
    {
        const pb::Descriptor* message = nullptr;
        for (const int index : path) {
            if (index < 0 || index >= (message ? message->nested_type_count() : m_file->message_type_count())) {
                return invalid("The record names a message that its Protobuf schema lacks.");
            }
            message = message ? message->nested_type(index) : m_file->message_type(index);
        }
        return std::unique_ptr<pb::Message>(m_factory.GetPrototype(message)->New());
    }

    Sources m_sources;
    pb::DescriptorPoolDatabase m_wellKnown;
    pb::compiler::SourceTreeDescriptorDatabase m_files;
    pb::DescriptorPool m_pool;
    const pb::FileDescriptor* m_file = nullptr;
    mutable pb::DynamicMessageFactory m_factory;
};

} // namespace

Result<std::shared_ptr<const Schema>> compileProtobuf(const Schema::Source& source)
{
    // The library would print a line for each record that it cannot parse.
    static std::once_flag silenced;
    std::call_once(silenced, [] { pb::SetLogHandler(nullptr); });
    auto schema = std::make_shared<ProtobufSchema>(source);
    return schema->compiled().map([&]() -> std::shared_ptr<const Schema> { return schema; });
}

} // namespace topicscope
