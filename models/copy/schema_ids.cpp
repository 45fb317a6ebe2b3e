#include "models/copy/schema_ids.h"

#include "models/formats/byte_cursor.h"
#include "models/formats/schema_registry.h"
#include "models/formats/subject_changes.h"

namespace topicscope {
namespace {

struct RegisteredSchema {
    SubjectVersion version;
    /// Its type, its text and those of its references, without the white space of JSON.
    std::string content;
};

Result<RegisteredSchema> readSchema(const RegistryClient& registry, const SchemaId& id, const QString& subject,
                                    const std::stop_token& stop)
{
    return readSchemaById(registry, id, subject, stop).and_then([&](SubjectVersion version) {
        version.subject = subject;
        return sourceOf(registry, version, stop).map([&](const Schema::Source& source) {
            const auto plain = [](const std::string& text) {
                return Json::parse(text).map(&Json::compact).value_or(text);
            };
            std::string content = std::to_string(static_cast<int>(source.type)) + plain(source.text);
            for (const auto& [name, text] : source.references) {
                content += plain(text);
            }
            return RegisteredSchema{version, content};
        });
    });
}

} // namespace

void SchemaIds::warn(const QString& sentence)
{
    constexpr qsizetype mostWarnings = 5;
    if (m_status.schemaWarnings.size() < mostWarnings && !m_status.schemaWarnings.contains(sentence)) {
        m_status.schemaWarnings.append(sentence);
    }
}

Result<SubjectVersion> SchemaIds::registerLike(SubjectVersion schema, const QString& subject,
                                               const std::stop_token& stop)
{
    for (SchemaReference& reference : schema.references) {
        const auto referred =
            readVersion(m_request.source.registry->client(), reference.subject, reference.version, stop)
                .and_then([&](const SubjectVersion& found) { return registerLike(found, reference.subject, stop); });
        if (!referred) {
            return referred;
        }
        reference.version = referred->version;
    }
    schema.subject = subject;
    // An old version that the subject has already need not be compatible with its latest.
    const RegistryClient& registry = m_request.destination.registry->client();
    const auto held = registry.call(
        {RegistryClient::subjectPath(subject), QString("subject '%1'").arg(subject), "POST", schema.requestBody()},
        stop);
    return held ? SubjectVersion::fromReply(*held)
                : registerSchema(m_request.destination.cluster.gate(), registry, schema, stop);
}

SchemaIds::NewId SchemaIds::examine(const Framing& framing, const Slot& from, const Slot& to,
                                    const std::stop_token& stop)
{
    const SchemaId& id = *framing.id;
    const auto& [source, destination] = std::tie(m_request.source.registry, m_request.destination.registry);
    const QString named =
        QString("The %1 refer to schema %2").arg(from.part == Part::Key ? "keys" : "values", id.text());
    const auto unless = [&](const QString& warning) -> NewId {
        if (m_request.translateSchemaIds) {
            return fail(ErrorKind::InvalidConfig, "A schema id cannot be translated.", warning);
        }
        warn(warning);
        return std::nullopt;
    };
    if (!source) {
        const auto there = id.kind == SchemaId::Kind::ApicurioGlobal
                               ? cancelled()
                               : readSchema(destination->client(), id, to.subject(), stop);
        ++m_unknownIds;
        return there || there.error().kind != ErrorKind::NotFound
                   ? std::nullopt
                   : unless(named + ", which the destination's registry lacks. The source has no registry to "
                                    "confirm the id or supply the schema.");
    }
    const auto known = source->fetch(from.subject(), id, stop);
    if (!known && known.error().kind == ErrorKind::NotFound) {
        // The bytes only look like an id.
        ++m_unknownIds;
        return std::nullopt;
    }
    if (!destination || framing.kind != Framing::Kind::Confluent) {
        return unless(named + (destination
                                   ? ", in Apicurio's framing, which cannot be compared or translated."
                                   : ", and the destination's connection has no schema registry to check it against."));
    }
    const auto here = readSchema(source->client(), id, from.subject(), stop);
    const auto there = readSchema(destination->client(), id, to.subject(), stop);
    if (!here || (!there && there.error().kind != ErrorKind::NotFound)) {
        return unless(named + ", which could not be checked. " + firstError(here, there)->oneLine());
    }
    if (there && there->content == here->content) {
        return std::nullopt;
    }
    m_status.canTranslate = true;
    if (!m_request.translateSchemaIds) {
        return unless(named + (there ? ", and the destination's registry has another schema under that id."
                                     : ", which the destination's registry lacks."));
    }
    if (m_status.dryRun) {
        m_status.notes.append(
            QString("Schema %1 will be registered under the subject %2.").arg(id.text(), to.subject()));
        return std::nullopt;
    }
    return registerLike(here->version, to.subject(), stop).map([&](const SubjectVersion& registered) {
        m_status.notes.append(QString("Schema %1 became schema %2, under the subject %3.")
                                  .arg(id.text(), QString::number(registered.id), to.subject()));
        return std::optional(registered.id);
    });
}

Result<> SchemaIds::carryOver(Part part, const QString& from, const QString& to, Bytes& bytes,
                              std::span<HeaderView> headers, std::string& storage, const std::stop_token& stop)
{
    if (!bytes || m_request.source.registry == m_request.destination.registry) {
        return {};
    }
    const Framing framing = Framing::find(*bytes, part, headers);
    if (!framing.id) {
        return {};
    }
    auto examined = m_examined.find(std::tuple(part, from, to, *framing.id));
    if (examined == m_examined.end()) {
        // Numbers as keys look like a new id each. Of those, the source's registry is asked only so many.
        const bool worthAsking = m_unknownIds < limits::unknownSchemaIds ||
                                 (m_request.source.registry &&
                                  m_request.source.registry->fetch(Slot{from, part}.subject(), *framing.id, stop));
        if (!worthAsking) {
            return {};
        }
        examined =
            m_examined
                .emplace(std::tuple(part, from, to, *framing.id), examine(framing, {from, part}, {to, part}, stop))
                .first;
    }
    const NewId& id = examined->second;
    if (!id || !*id) {
        return id.map([](const auto&) {});
    }
    constexpr size_t prefixBytes = 5;
    storage.clear();
    appendBigEndian(storage, **id, prefixBytes);
    storage += framing.restOfHeader.value_or(framing.payload);
    if (!framing.restOfHeader) {
        bytes = storage;
    }
    for (HeaderView& header : headers) {
        if (framing.restOfHeader && header.name == (part == Part::Key ? "__key_schema_id" : "__value_schema_id")) {
            header.value = storage;
        }
    }
    return {};
}

} // namespace topicscope
