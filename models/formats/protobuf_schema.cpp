#include "models/base/bytes.h"
#include "models/formats/protobuf.h"
#include "models/formats/schema.h"

#include <QDir>
#include <QFileInfo>

#include <google/protobuf/compiler/importer.h>
#include <google/protobuf/io/tokenizer.h>
#include <google/protobuf/io/zero_copy_stream_impl_lite.h>

#include <mutex>
#include <set>

namespace topicscope {
namespace {

namespace pb = google::protobuf;

/// The library refuses messages that are nested deeper, but only after its parser has recursed without a limit.
constexpr int mostProtoNesting = 31;

/// Stops at the first token for which `holds` is true.
bool anyToken(const std::string& text,
              const std::function<bool(const std::string& token, const std::string& previous)>& holds)
{
    struct IgnoredErrors : pb::io::ErrorCollector {
        void AddError(int /*line*/, int /*column*/, const std::string& /*message*/) override {}
    } ignored;
    pb::io::ArrayInputStream stream(text.data(), static_cast<int>(text.size()));
    pb::io::Tokenizer tokens(&stream, &ignored);
    while (tokens.Next()) {
        if (holds(tokens.current().text, tokens.previous().text)) {
            return true;
        }
    }
    return false;
}

bool isNestedTooDeeply(const std::string& text)
{
    int depth = 0;
    return anyToken(text, [&depth](const std::string& token, const std::string& /*previous*/) {
        depth += token == "{" ? 1 : 0;
        depth -= token == "}" && depth > 0 ? 1 : 0;
        return depth > mostProtoNesting;
    });
}

bool spellsOutMapEntries(const std::string& text)
{
    return anyToken(text, [](const std::string& token, const std::string& previous) {
        return previous == "option" && token == "map_entry";
    });
}

/// See `clashSuffix`. A name that is simply given twice stays an error.
void renameClashingFields(pb::RepeatedPtrField<pb::DescriptorProto>& messages)
{
    for (pb::DescriptorProto& message : messages) {
        std::set<std::string> names;
        std::set<QString> folded;
        for (pb::FieldDescriptorProto& field : *message.mutable_field()) {
            if (names.insert(field.name()).second &&
                !folded.insert(toText(field.name()).remove('_').toLower()).second) {
                field.mutable_name()->append(protobuf::clashSuffix).append(std::to_string(field.number()));
            }
        }
        renameClashingFields(*message.mutable_nested_type());
    }
}

/// Custom options never affect the bytes, and Confluent's registry takes them without the files that define them.
void dropCustomOptions(pb::Message& message)
{
    const pb::Reflection& reflection = *message.GetReflection();
    std::vector<const pb::FieldDescriptor*> fields;
    reflection.ListFields(message, &fields);
    for (const pb::FieldDescriptor* field : fields) {
        if (field->message_type() && !field->is_repeated()) {
            dropCustomOptions(*reflection.MutableMessage(&message, field));
        }
        for (int index = field->message_type() && field->is_repeated() ? reflection.FieldSize(message, field) : 0;
             index-- > 0;) {
            pb::Message& item = *reflection.MutableRepeatedMessage(&message, field, index);
            const auto* option = dynamic_cast<const pb::UninterpretedOption*>(&item);
            if (!option) {
                dropCustomOptions(item);
            } else if (option->name_size() > 0 && option->name(0).is_extension()) {
                reflection.SwapElements(&message, field, index, reflection.FieldSize(message, field) - 1);
                reflection.RemoveLast(&message, field);
            }
        }
    }
}

/// A schema's own text, and its imports from the registry, the disk or the built-in files.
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

    /// Empty if there is no such file.
    const std::string& textOf(const std::string& name)
    {
        const auto [entry, added] = m_texts.try_emplace(name);
        if (std::string path; added && m_disk.VirtualFileToDiskFile(name, &path)) {
            entry->second = readSchemaFile(toText(path)).value_or("");
        } else if (added) {
            entry->second = protobuf::builtInFile(name);
        }
        return entry->second;
    }

    pb::io::ZeroCopyInputStream* Open(const std::string& name) override
    {
        const std::string& text = textOf(name);
        m_tooDeep = isNestedTooDeeply(text);
        return text.empty() || m_tooDeep ? nullptr
                                         : new pb::io::ArrayInputStream(text.data(), static_cast<int>(text.size()));
    }

    std::string GetLastErrorMessage() override
    {
        return m_tooDeep ? "It is nested deeper than the limit of " + std::to_string(mostProtoNesting) + '.'
                         : "The file is missing or empty.";
    }

    void AddError(const std::string& file, int line, int /*column*/, const std::string& message) override
    {
        if (m_errors.size() < 3) {
            m_errors.append(toText(file + (line < 0 ? "" : ", line " + std::to_string(line + 1)) + ": " + message));
        }
    }

    [[nodiscard]] const std::string& name() const { return m_name; }
    [[nodiscard]] QString errors() const { return m_errors.join('\n'); }

private:
    std::map<std::string, std::string> m_texts;
    std::string m_name;
    pb::compiler::DiskSourceTree m_disk;
    QStringList m_errors;
    bool m_tooDeep = false;
};

class ProtoFiles : public pb::compiler::SourceTreeDescriptorDatabase {
public:
    ProtoFiles(Sources& sources, pb::DescriptorDatabase& wellKnown)
        : SourceTreeDescriptorDatabase(&sources, &wellKnown), m_sources(sources)
    {
        RecordErrorsTo(&sources);
    }

    bool FindFileByName(const std::string& name, pb::FileDescriptorProto* file) override
    {
        // Pulsar, and a registry that keeps what Confluent's Python client sent, hold a compiled file in Base64.
        const auto compiled = fromBase64(m_sources.textOf(name));
        bool found = compiled && !compiled->empty() && file->ParseFromString(*compiled);
        if (found) {
            file->set_name(name);
        } else {
            file->Clear();
            found = SourceTreeDescriptorDatabase::FindFileByName(name, file);
            dropCustomOptions(*file);
        }
        if (file->syntax() == "proto3") {
            renameClashingFields(*file->mutable_message_type());
        }
        return found;
    }

private:
    Sources& m_sources;
};

class ProtobufSchema : public Schema {
public:
    explicit ProtobufSchema(const Source& source)
        : m_sources(source), m_wellKnown(*pb::DescriptorPool::generated_pool()), m_files(m_sources, m_wellKnown),
          m_pool(&m_files, m_files.GetValidationErrorCollector()), m_file(m_pool.FindFileByName(m_sources.name()))
    {
        // A file that only passes on another file's messages stands for that file.
        if (m_file && m_file->message_type_count() == 0 && m_file->public_dependency_count() == 1) {
            m_file = m_file->public_dependency(0);
        }
        if (m_file) {
            const std::string& text = m_sources.textOf(m_file->name());
            m_entriesInText = fromBase64(text) || spellsOutMapEntries(text);
        }
    }

    [[nodiscard]] Result<> compiled() const
    {
        return m_file ? Result<>()
                      : fail(ErrorKind::InvalidInput, "The Protobuf schema is not valid.", m_sources.errors());
    }

    [[nodiscard]] Type type() const override { return Type::Protobuf; }

    [[nodiscard]] Result<Decoded> decode(std::string_view bytes, const MessagePath& path) const override
    {
        const pb::Descriptor* message = messageAt(path, m_entriesInText);
        return message ? protobuf::decode(*message, bytes) : noSuchMessage();
    }

    [[nodiscard]] Result<std::string> encode(std::string_view json, const MessagePath& path) const override
    {
        const pb::Descriptor* message = messageAt(path, m_entriesInText);
        return Json::parse(json).and_then(
            [&](const Json& value) { return message ? protobuf::encode(*message, value) : noSuchMessage(); });
    }

    [[nodiscard]] std::string skeleton(const MessagePath& path) const override
    {
        const pb::Descriptor* message = messageAt(path, m_entriesInText);
        return message ? protobuf::skeleton(*message) : "";
    }

    [[nodiscard]] Enumerations enumerations(const MessagePath& path) const override
    {
        const pb::Descriptor* message = messageAt(path, m_entriesInText);
        return message ? protobuf::enumerations(*message) : Enumerations();
    }

    /// Confluent's Python serializer also counts the entry type of each map, which the text does not have.
    [[nodiscard]] MeantMessage meantMessage(const MessagePath& written, std::string_view bytes) const override
    {
        const pb::Descriptor* byJava = messageAt(written, m_entriesInText);
        const pb::Descriptor* byPython = messageAt(written, true);
        const auto fits = [&](const pb::Descriptor* message) {
            const auto decoded = message ? protobuf::decode(*message, bytes) : cancelled();
            return decoded && decoded->warning.isEmpty() &&
                   decoded->text.find(protobuf::unknownMember) == std::string::npos;
        };
        if (byPython == byJava || !byPython || byPython->map_key() || (byJava && !fits(byPython))) {
            return {written};
        }
        if (fits(byJava)) {
            return {written, toText(byPython->full_name())};
        }
        return {findMessage(toText(byPython->full_name())).value_or(written)};
    }

    [[nodiscard]] QStringList messageNames() const override
    {
        QStringList names;
        for (const pb::Descriptor* message : messagesIn(nullptr, true)) {
            names.append(toText(message->full_name()));
        }
        return names;
    }

    [[nodiscard]] Result<MessagePath> findMessage(const QString& name) const override
    {
        std::vector<std::pair<const pb::Descriptor*, MessagePath>> all{{nullptr, {}}};
        QStringList names;
        for (size_t next = 0; next < all.size(); ++next) {
            auto [message, path] = all[next];
            if (message) {
                names.append(toText(message->full_name()));
                if (name.isEmpty() || ('.' + names.back()).endsWith('.' + name)) {
                    return std::move(path);
                }
            }
            int index = 0;
            for (const pb::Descriptor* inner : messagesIn(message, m_entriesInText)) {
                all.emplace_back(inner, path).second.push_back(index++);
            }
        }
        return invalid(QString("The schema has no message '%1'.").arg(name),
                       names.isEmpty() ? "" : "It has: " + names.join(", ").left(500));
    }

private:
    static Failure noSuchMessage() { return invalid("The record names a message that its Protobuf schema lacks."); }

    /// Without a parent, the file's own messages.
    [[nodiscard]] std::vector<const pb::Descriptor*> messagesIn(const pb::Descriptor* parent, bool withEntries) const
    {
        std::vector<const pb::Descriptor*> messages;
        for (int index = 0; index < (parent ? parent->nested_type_count() : m_file->message_type_count()); ++index) {
            const pb::Descriptor* message = parent ? parent->nested_type(index) : m_file->message_type(index);
            if (withEntries || !message->map_key()) {
                messages.push_back(message);
            }
        }
        return messages;
    }

    [[nodiscard]] const pb::Descriptor* messageAt(const MessagePath& path, bool withEntries) const
    {
        const pb::Descriptor* message = nullptr;
        for (const int index : path) {
            const auto messages = messagesIn(message, withEntries);
            if (index < 0 || index >= std::ssize(messages)) {
                return nullptr;
            }
            message = messages[index];
        }
        return message;
    }

    Sources m_sources;
    pb::DescriptorPoolDatabase m_wellKnown;
    ProtoFiles m_files;
    pb::DescriptorPool m_pool;
    const pb::FileDescriptor* m_file;
    /// True if the text spells out its maps' entry types, as a compiled file does. They then count as messages.
    bool m_entriesInText = false;
};

} // namespace

std::string protobufSourceText(const std::string& text)
{
    pb::FileDescriptorProto compiled;
    if (const auto bytes = fromBase64(text); !bytes || bytes->empty() || !compiled.ParseFromString(*bytes)) {
        return text;
    }
    compiled.set_name("schema.proto");
    pb::DescriptorPool pool;
    pool.AllowUnknownDependencies();
    const pb::FileDescriptor* file = pool.BuildFile(compiled);
    return file ? file->DebugString() : text;
}

Result<SharedSchema> compileProtobuf(const Schema::Source& source)
{
    // The library would print a line for each file without a syntax.
    static std::once_flag silenced;
    std::call_once(silenced, [] { pb::SetLogHandler(nullptr); });
    auto schema = std::make_shared<ProtobufSchema>(source);
    return schema->compiled().map([&]() -> SharedSchema { return schema; });
}

} // namespace topicscope
