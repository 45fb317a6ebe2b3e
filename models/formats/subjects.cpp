#include "models/formats/subjects.h"

#include "models/base/bytes.h"

#include <QRegularExpression>

namespace topicscope {
namespace {

int wholeNumberOf(const Json& json, const char* member)
{
    return borrowed(json.textOf(member)).toInt();
}

QString subjectPhrase(const QString& subject)
{
    return QString("subject '%1'").arg(subject);
}

QList<int> numbersIn(const Json& list)
{
    QList<int> numbers;
    std::ranges::transform(list.items, std::back_inserter(numbers),
                           [](const Json& each) { return borrowed(each.text).toInt(); });
    std::ranges::sort(numbers);
    return numbers;
}

Result<> addReferences(const RegistryClient& registry, const SubjectVersion& schema, Schema::Source& source,
                       QStringList& seen, const std::stop_token& stop)
{
    for (const SchemaReference& reference : schema.references) {
        if (seen.contains(reference.name)) {
            continue;
        }
        seen.append(reference.name);
        if (seen.size() > limits::schemaReferences) {
            return invalid(QString("The schema refers to more than %1 others.").arg(limits::schemaReferences));
        }
        // A reference that names no context lies in the context of the schema that makes it.
        const QString subject =
            (RegistryClient::contextOf(reference.subject).isEmpty() ? RegistryClient::contextOf(schema.subject) : "") +
            reference.subject;
        auto added =
            readVersion(registry, subject, reference.version, stop).and_then([&](const SubjectVersion& referred) {
                return addReferences(registry, referred, source, seen, stop).map([&] {
                    source.references.emplace_back(reference.name.toStdString(), referred.text);
                });
            });
        if (!added) {
            return added;
        }
    }
    return {};
}

Result<CompatibilityVerdict> checkAgainstVersion(const RegistryClient& registry, const SubjectVersion& schema,
                                                 int version, const std::stop_token& stop)
{
    const QString path = "/compatibility" + RegistryClient::versionPath(schema.subject, version) + "?verbose=true";
    return registry.call({path, subjectPhrase(schema.subject), "POST", schema.requestBody()}, stop)
        .map([&](const Json& reply) {
            CompatibilityVerdict verdict{reply.textOf("is_compatible") == "true"};
            if (!verdict.compatible) {
                verdict.reasons.append(QString("It conflicts with version %1.").arg(version));
                for (const Json& message : reply.itemsOf("messages")) {
                    verdict.reasons.append(toText(message.text).left(500));
                }
            }
            return verdict;
        });
}

} // namespace

Result<std::vector<SchemaReference>> SchemaReference::parseAll(const QStringList& entries)
{
    static const QRegularExpression form(R"(\A(.+?)\s*=\s*([^=]+):(\d{1,9})\z)");
    std::vector<SchemaReference> references;
    for (const QString& entry : entries) {
        if (const auto parts = form.match(entry.trimmed()); parts.hasMatch()) {
            references.push_back({parts.captured(1), parts.captured(2), parts.captured(3).toInt()});
        } else if (!entry.trimmed().isEmpty()) {
            return invalid(QString("The reference '%1' is not of the form NAME=SUBJECT:VERSION.").arg(entry.left(100)));
        }
    }
    return references;
}

SubjectVersion SubjectVersion::fromReply(const Json& reply)
{
    const qsizetype type = std::max<qsizetype>(registryTypeNames.indexOf(toText(reply.textOf("schemaType"))), 0);
    const Json* subject = reply.find("subject");
    SubjectVersion schema{subject && subject->kind == Json::Kind::String ? toText(subject->text) : QString(),
                          wholeNumberOf(reply, "version"), wholeNumberOf(reply, "id"), static_cast<Schema::Type>(type),
                          std::string(reply.textOf("schema"))};
    for (const Json& each : reply.itemsOf("references")) {
        schema.references.push_back(
            {toText(each.textOf("name")), toText(each.textOf("subject")), wholeNumberOf(each, "version")});
    }
    return schema;
}

Json SubjectVersion::requestBody() const
{
    Json list = Json::array();
    for (const SchemaReference& each : references) {
        list.items.push_back(Json::object({{"name", Json::string(each.name.toStdString())},
                                           {"subject", Json::string(each.subject.toStdString())},
                                           {"version", Json::number(each.version)}}));
    }
    return Json::object({{"schema", Json::string(text)},
                         {"schemaType", Json::string(registryTypeNames[static_cast<int>(type)].toStdString())},
                         {"references", list}});
}

QString SubjectVersion::readableText() const
{
    if (type == Schema::Type::Protobuf) {
        return toText(protobufSourceText(text));
    }
    return toText(Json::parse(text) ? indented(text) : text);
}

Result<QStringList> listSubjects(const RegistryClient& registry, const std::stop_token& stop)
{
    return registry.call({"/subjects", "list of subjects"}, stop).map([](const Json& list) {
        QStringList subjects;
        std::ranges::transform(list.items, std::back_inserter(subjects),
                               [](const Json& each) { return toText(each.text); });
        subjects.sort();
        return subjects;
    });
}

Result<QList<int>> listVersions(const RegistryClient& registry, const QString& subject, const std::stop_token& stop)
{
    return registry.call({RegistryClient::subjectPath(subject) + "/versions", subjectPhrase(subject)}, stop)
        .map(numbersIn);
}

Result<SubjectVersion> readSchemaById(const RegistryClient& registry, const SchemaId& id, const QString& subject,
                                      const std::stop_token& stop)
{
    const QString what = "schema " + id.text();
    const auto reply = id.kind == SchemaId::Kind::Guid
                           ? registry.call({"/schemas/guids/" + id.guid, what}, stop)
                           : registry.getUnderSubject("/schemas/ids/" + id.text(), subject, what, stop);
    return reply.map([](const Json& json) { return SubjectVersion::fromReply(json); });
}

Result<SubjectVersion> readVersion(const RegistryClient& registry, const QString& subject, int version,
                                   const std::stop_token& stop)
{
    const QString path = RegistryClient::versionPath(subject, version);
    const auto reply =
        version > 0 ? registry.getWithFallback(path + "?deleted=true", path,
                                               QString("version %1 of ").arg(version) + subjectPhrase(subject), stop)
                    : registry.call({path, subjectPhrase(subject)}, stop);
    return reply.map([&](const Json& json) {
        SubjectVersion schema = SubjectVersion::fromReply(json);
        schema.subject = subject;
        return schema;
    });
}

Result<Schema::Source> sourceOf(const RegistryClient& registry, const SubjectVersion& schema,
                                const std::stop_token& stop)
{
    Schema::Source source{schema.type, schema.text};
    QStringList seen;
    return addReferences(registry, schema, source, seen, stop).map([&] { return source; });
}

Result<std::vector<SubjectVersion>> versionsWithId(const RegistryClient& registry, const SchemaId& id,
                                                   const QString& likely, const std::stop_token& stop)
{
    const QString what = "schema " + id.text();
    if (id.kind == SchemaId::Kind::Guid) {
        return registry.call({"/schemas/guids/" + id.guid + "/ids", what}, stop).and_then([&](const Json& ids) {
            return versionsWithId(registry, {.number = ids.items.empty() ? 0 : wholeNumberOf(ids.items.front(), "id")},
                                  likely, stop);
        });
    }
    if (id.kind == SchemaId::Kind::ApicurioGlobal && registry.isApicurio()) {
        return fail(ErrorKind::Unsupported,
                    QString("The subject of Apicurio's global id %1 cannot be looked up.").arg(id.number));
    }
    return registry.getUnderSubject(QString("/schemas/ids/%1/versions").arg(id.number), likely, what, stop)
        .and_then([&](const Json& list) -> Result<std::vector<SubjectVersion>> {
            std::vector<SubjectVersion> versions;
            std::ranges::transform(list.items, std::back_inserter(versions), &SubjectVersion::fromReply);
            std::ranges::stable_partition(versions, [&](const SubjectVersion& each) { return each.subject == likely; });
            if (versions.empty()) {
                return fail(ErrorKind::NotFound,
                            QString("No subject holds %1. Its versions may have been deleted.").arg(what));
            }
            return versions;
        });
}

Result<QList<int>> referringIds(const RegistryClient& registry, const QString& subject, int version,
                                const std::stop_token& stop)
{
    return registry
        .call({RegistryClient::versionPath(subject, version) + "/referencedby", subjectPhrase(subject)}, stop)
        .map(numbersIn);
}

Result<Compatibility> readCompatibility(const RegistryClient& registry, const QString& subject,
                                        const std::stop_token& stop)
{
    const QString path = subject.isEmpty() ? "/config" : "/config/" + QUrl::toPercentEncoding(subject);
    const auto reply = registry.call({path, "compatibility level"}, stop);
    if (!reply && reply.error().kind == ErrorKind::NotFound && !subject.isEmpty()) {
        return readCompatibility(registry, {}, stop).map([](const Compatibility& found) {
            return Compatibility{found.level, true};
        });
    }
    return reply.map([](const Json& json) { return Compatibility{toText(json.textOf("compatibilityLevel"))}; });
}

Result<CompatibilityVerdict> checkCompatibility(const RegistryClient& registry, const SubjectVersion& schema,
                                                const std::stop_token& stop)
{
    const auto versions = listVersions(registry, schema.subject, stop);
    if (!versions && versions.error().kind == ErrorKind::NotFound) {
        // A wrong path in the registry's address gives the same answer.
        return registry.check(stop).map(
            [] { return CompatibilityVerdict{true, {"The subject is new, so there is nothing to conflict with."}}; });
    }
    const auto rule =
        versions.and_then([&](const QList<int>&) { return readCompatibility(registry, schema.subject, stop); });
    if (!rule) {
        return Failure(rule.error());
    }
    if (rule->level == "NONE") {
        return CompatibilityVerdict{true, {"The compatibility level is NONE, so the registry accepts any schema."}};
    }
    // Not every registry can check against all versions in one request.
    Result<CompatibilityVerdict> verdict = CompatibilityVerdict{true};
    const qsizetype oldest = rule->level.endsWith("TRANSITIVE") ? 0 : std::max<qsizetype>(versions->size() - 1, 0);
    for (qsizetype index = versions->size() - 1; index >= oldest && verdict && verdict->compatible; --index) {
        verdict = checkAgainstVersion(registry, schema, versions->at(index), stop);
    }
    return verdict;
}

Result<CompatibilityVerdict> checkNewVersion(const RegistryClient& registry, const SubjectVersion& schema,
                                             const std::stop_token& stop)
{
    return sourceOf(registry, schema, stop).and_then(Schema::compile).and_then([&](const SharedSchema&) {
        return checkCompatibility(registry, schema, stop);
    });
}

QString topicNamedBy(const QString& subject)
{
    // A record's name has no hyphen, so the topic's name ends at the last one.
    return subject.sliced(RegistryClient::contextOf(subject).size()).section('-', 0, -2);
}

} // namespace topicscope
