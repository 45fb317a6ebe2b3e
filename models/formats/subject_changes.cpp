#include "models/formats/subject_changes.h"

#include "models/base/bytes.h"
#include "models/cluster/changes.h"

namespace topicscope {
namespace {

/// Enough to register the schema again, unless it is very long.
QString loggedSchema(const SubjectVersion& schema)
{
    constexpr qsizetype mostCharacters = 20'000;
    const QString body = toText(schema.requestBody().compact());
    return QString("id %1: %2").arg(schema.id).arg(body.size() > mostCharacters ? "(too long to log)" : body);
}

/// Apicurio answers with an earlier version of the same text, whatever that refers to.
Result<> checkStoredReferences(const RegistryClient& registry, const SubjectVersion& registered,
                               const std::stop_token& stop)
{
    const auto stored = registered.version > 0 && !registered.references.empty()
                            ? readVersion(registry, registered.subject, registered.version, stop)
                            : cancelled();
    if (stored && !std::ranges::is_permutation(stored->references, registered.references, {}, &SchemaReference::text,
                                               &SchemaReference::text)) {
        return fail(ErrorKind::InvalidConfig,
                    QString("The registry already has this schema as version %1 with different references, and kept "
                            "the old references.")
                        .arg(registered.version),
                    {}, "Change the text, for example with a comment, and register it again.");
    }
    return {};
}

} // namespace

Result<SubjectVersion> registerSchema(Gate& gate, const RegistryClient& registry, const SubjectVersion& schema,
                                      const std::stop_token& stop)
{
    Intent intent{QString("Register a schema (%1) under the subject %2")
                      .arg(Schema::typeNames[static_cast<int>(schema.type)], schema.subject)};
    const auto verdict =
        gate.checkWritable(intent.action).and_then([&] { return checkCompatibility(registry, schema, stop); });
    // A registry that cannot judge the schema in advance still judges it when it is registered.
    if (!verdict && verdict.error().kind == ErrorKind::ReadOnly) {
        return Failure(verdict.error());
    }
    if (verdict && !verdict->compatible) {
        return fail(ErrorKind::InvalidConfig, "The schema is not compatible, so it was not registered.",
                    verdict->reasons.join('\n'));
    }
    const auto latest = readVersion(registry, schema.subject, 0, stop);
    const bool isNew = !latest && latest.error().kind == ErrorKind::NotFound;
    const QString before = latest ? QString::number(latest->version) : valueNotRead;
    intent.values = {{"latest version", isNew ? std::nullopt : std::optional(before)}};
    const auto send = [&](const Permit&) {
        const RegistryClient::Request request{RegistryClient::subjectPath(schema.subject) + "/versions",
                                              QString("subject '%1'").arg(schema.subject), "POST", schema.requestBody(),
                                              false};
        return registry.call(request, stop).map([&](const Json& reply) {
            SubjectVersion registered = schema;
            registered.id = SubjectVersion::fromReply(reply).id;
            const auto holders = versionsWithId(registry, {.number = registered.id}, schema.subject, stop);
            registered.version = holders && holders->front().subject == schema.subject ? holders->front().version : 0;
            return registered;
        });
    };
    const auto result = gate.pass(intent, stop, send, [&](const Result<SubjectVersion>& registered) {
        intent.values.front().after =
            registered->version > 0 ? QString::number(std::max(registered->version, before.toInt())) : valueNotRead;
        return ChangeReport{.detail = QString("The schema has the id %1.").arg(registered->id),
                            .values = intent.values};
    });
    return result.and_then([&](const SubjectVersion& registered) {
        return checkStoredReferences(registry, registered, stop).map([&] { return registered; });
    });
}

QString registeredText(const SubjectVersion& registered)
{
    return QString("The schema is %1of %2, with the id %3.")
        .arg(registered.version > 0 ? QString("version %1 ").arg(registered.version) : "a version ", registered.subject,
             QString::number(registered.id));
}

Result<> setCompatibility(Gate& gate, const RegistryClient& registry, const QString& subject, const QString& level,
                          const std::stop_token& stop)
{
    Intent intent{QString("Set the compatibility of %1 to %2")
                      .arg(subject.isEmpty() ? "the registry" : "the subject " + subject, level)};
    // A registry would keep a level for a misspelt subject.
    const auto ready = gate.checkWritable(intent.action).and_then([&] {
        return subject.isEmpty() ? Result<>() : listVersions(registry, subject, stop).map([](const QList<int>&) {});
    });
    if (!ready) {
        return Failure(ready.error());
    }
    const auto before = readCompatibility(registry, subject, stop);
    intent.values = {{"compatibility", before ? before->text() : valueNotRead, level}};
    return gate.pass(intent, stop, [&](const Permit&) {
        const QString path = subject.isEmpty() ? "/config" : "/config/" + QUrl::toPercentEncoding(subject);
        const Json body = Json::object({{"compatibility", Json::string(level.toStdString())}});
        return registry.call({path, "the compatibility level", "PUT", body, false}, stop)
            .and_then([&](const Json&) -> Result<> {
                if (const auto after = readCompatibility(registry, subject, stop); after && after->level != level) {
                    return fail(ErrorKind::OutcomeUnknown,
                                QString("The registry accepted the change, but still reports %1.").arg(after->level));
                }
                return {};
            });
    });
}

Result<QList<int>> deleteSchemas(Gate& gate, const RegistryClient& registry, const QString& subject,
                                 std::optional<int> version, const std::stop_token& stop)
{
    const QString what =
        (version ? QString("version %1 of ").arg(*version) : "") + QString("subject '%1'").arg(subject);
    Intent intent{"Delete " + what};
    auto versions = gate.checkWritable(intent.action).and_then([&] { return listVersions(registry, subject, stop); });
    if (!versions) {
        return versions;
    }
    versions->removeIf([&](int each) { return version.value_or(each) != each; });
    if (versions->isEmpty()) {
        return fail(ErrorKind::NotFound, QString("The schema registry has no %1.").arg(what));
    }
    for (const int each : *versions) {
        // Confluent's registry refuses this itself, and others would leave the referring schemas broken.
        if (const auto ids = referringIds(registry, subject, each, stop); ids && !ids->isEmpty()) {
            return fail(ErrorKind::InvalidConfig,
                        QString("Schema %1 refers to version %2, so nothing was deleted.").arg(ids->front()).arg(each),
                        {}, "Delete the schemas that refer to it first.");
        }
        intent.values.push_back({QString("version %1").arg(each),
                                 readVersion(registry, subject, each, stop).map(loggedSchema).value_or(valueNotRead)});
    }
    return gate.pass(intent, stop, [&](const Permit&) {
        const QString path =
            version ? RegistryClient::versionPath(subject, *version) : RegistryClient::subjectPath(subject);
        return registry.call({path, what, "DELETE", std::nullopt, false}, stop).map([&](const Json&) {
            return *versions;
        });
    });
}

QString deletionEffect(const RegistryClient& registry)
{
    return QString("Producers that look the schema up under this subject fail, or register it again. ") +
           (registry.isApicurio() ? "Apicurio may delete it for good, and its records could then not be decoded."
                                  : "Confluent's registry keeps it by id, so its records can still be decoded.");
}

} // namespace topicscope
