#include "models/formats/schema_registry.h"

#include "models/base/bytes.h"

namespace topicscope {
namespace {

QString versionPath(const QString& subject, const QString& version)
{
    return "/subjects/" + QUrl::toPercentEncoding(subject) + "/versions/" + QUrl::toPercentEncoding(version);
}

Schema::Type schemaTypeNamed(std::string_view name)
{
    if (name == "PROTOBUF") {
        return Schema::Type::Protobuf;
    }
    return name == "JSON" ? Schema::Type::Json : Schema::Type::Avro;
}

} // namespace

std::optional<SchemaRegistry::Found> SchemaRegistry::cached(int id) const
{
    const std::shared_lock lock(m_mutex);
    if (const auto found = m_schemas.find(id); found != m_schemas.end()) {
        return found->second;
    }
    return m_givenUp ? std::optional<Found>(Failure(*m_givenUp)) : std::nullopt;
}

SchemaRegistry::Found SchemaRegistry::known(int id) const
{
    if (auto found = cached(id)) {
        return std::move(*found);
    }
    return fail(ErrorKind::NotFound, QString("Schema %1 has not been fetched.").arg(id));
}

SchemaRegistry::Found SchemaRegistry::fetch(int id, const std::stop_token& stop)
{
    if (auto found = cached(id)) {
        return std::move(*found);
    }
    const std::scoped_lock alone(m_fetching);
    if (auto found = cached(id)) {
        return std::move(*found);
    }
    Found schema =
        get(QString("/schemas/ids/%1").arg(id), QString("schema %1").arg(id), stop).and_then([&](const Json& reply) {
            Schema::Source source{schemaTypeNamed(reply.textOf("schemaType")), std::string(reply.textOf("schema"))};
            QStringList seen;
            return addReferences(reply, source, seen, stop).and_then([&] { return Schema::compile(source); });
        });
    if (stop.stop_requested()) {
        return schema;
    }
    const std::unique_lock lock(m_mutex);
    m_schemas.emplace(id, schema);
    if (!schema && (schema.error().isSilence() || schema.error().kind == ErrorKind::Untrusted)) {
        m_givenUp = schema.error();
    } else if (!schema && ++m_failures >= limits::unknownSchemaIds) {
        m_givenUp = Error{
            ErrorKind::NotFound,
            QString("The registry lacks %1 of the schemas asked for, so it is asked for no more.").arg(m_failures)};
    }
    return schema;
}

Result<int> SchemaRegistry::latestId(const QString& subject, const std::stop_token& stop) const
{
    return get(versionPath(subject, "latest"), QString("subject '%1'").arg(subject), stop).map([](const Json& reply) {
        return borrowed(reply.textOf("id")).toInt();
    });
}

Result<> SchemaRegistry::check(const std::stop_token& stop) const
{
    return get("/subjects", "list of subjects at that address", stop).map([](const Json&) {});
}

void SchemaRegistry::forgetFailures()
{
    const std::unique_lock lock(m_mutex);
    std::erase_if(m_schemas, [](const auto& entry) { return !entry.second; });
    m_failures = 0;
    m_givenUp.reset();
}

Result<Json> SchemaRegistry::get(const QString& path, const QString& what, const std::stop_token& stop) const
{
    const auto reply = httpGet(QUrl::fromEncoded(m_url.toEncoded() + path.toUtf8()), m_access, stop);
    if (!reply) {
        return fail(reply.error().kind, "The schema registry cannot be read. " + reply.error().summary,
                    reply.error().detail);
    }
    auto json = Json::parse(reply->body);
    if (reply->status == 200 && json) {
        return json;
    }
    const QString detail =
        QString("HTTP %1 %2").arg(reply->status).arg(json ? toText(json->textOf("message")).left(500) : "").trimmed();
    if (reply->status == 404 && json) {
        return fail(ErrorKind::NotFound, QString("The schema registry has no %1.").arg(what), detail);
    }
    if (reply->status == 401 || reply->status == 403) {
        return fail(ErrorKind::NotAuthorized, QString("The schema registry refuses access to %1.").arg(what), detail,
                    "Check its own user and password, or its token.");
    }
    return fail(ErrorKind::Unreachable, QString("%1 does not answer as a schema registry does.").arg(m_url.toString()),
                detail, "Check the address, and its path.");
}

Result<> SchemaRegistry::addReferences(const Json& reply, Schema::Source& source, QStringList& seen,
                                       const std::stop_token& stop) const
{
    const Json* references = reply.find("references");
    for (const Json& reference : references ? references->items : std::vector<Json>()) {
        const std::string name(reference.textOf("name"));
        const QString subject = toText(reference.textOf("subject"));
        if (seen.contains(toText(name))) {
            continue;
        }
        seen.append(toText(name));
        if (seen.size() > limits::schemaReferences) {
            return invalid(QString("The schema refers to more than %1 others.").arg(limits::schemaReferences));
        }
        auto added =
            get(versionPath(subject, toText(reference.textOf("version"))), QString("subject '%1'").arg(subject), stop)
                .and_then([&](const Json& referred) {
                    return addReferences(referred, source, seen, stop).map([&] {
                        source.references.emplace_back(name, referred.textOf("schema"));
                    });
                });
        if (!added) {
            return added;
        }
    }
    return {};
}

} // namespace topicscope
