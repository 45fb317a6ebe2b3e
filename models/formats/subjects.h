#pragma once

#include "models/formats/registry_client.h"
#include "models/formats/schema.h"

/// Reading a registry's subjects. Every function blocks.
namespace topicscope {

/// The registry's own names, indexed by Schema::Type.
inline const QStringList registryTypeNames{"AVRO", "PROTOBUF", "JSON"};
inline const QStringList compatibilityLevels{"BACKWARD", "BACKWARD_TRANSITIVE", "FORWARD", "FORWARD_TRANSITIVE",
                                             "FULL",     "FULL_TRANSITIVE",     "NONE"};

struct SchemaReference {
    /// What the schema's text calls it: a type's name, an import's path or an address.
    QString name;
    QString subject;
    int version = 0;

    /// NAME=SUBJECT:VERSION
    [[nodiscard]] QString text() const { return QString("%1=%2:%3").arg(name, subject, QString::number(version)); }
    /// Skips empty entries.
    static Result<std::vector<SchemaReference>> parseAll(const QStringList& entries);
};

struct SubjectVersion {
    QString subject;
    int version = 0;
    int id = 0;
    Schema::Type type = Schema::Type::Avro;
    std::string text;
    std::vector<SchemaReference> references;

    /// From a reply that holds a schema. What the reply lacks stays empty.
    static SubjectVersion fromReply(const Json& reply);
    /// The body of a request that holds this schema.
    [[nodiscard]] Json requestBody() const;
    /// The text, with JSON indented.
    [[nodiscard]] QString readableText() const;
};

struct Compatibility {
    QString level;
    /// True if the subject has no level of its own.
    bool inherited = false;

    [[nodiscard]] QString text() const { return level + (inherited ? " (inherited)" : ""); }
};

struct CompatibilityVerdict {
    bool compatible = false;
    /// The registry's reasons, if it gives any.
    QStringList reasons;
};

/// Sorted.
Result<QStringList> listSubjects(const RegistryClient& registry, const std::stop_token& stop);
/// Ascending.
Result<QList<int>> listVersions(const RegistryClient& registry, const QString& subject, const std::stop_token& stop);
/// A version below 1 means the latest. A numbered version is found even if it was soft-deleted.
Result<SubjectVersion> readVersion(const RegistryClient& registry, const QString& subject, int version,
                                   const std::stop_token& stop);
/// `subject` selects the context in which a numeric id is looked up. The result's own subject may be empty.
Result<SubjectVersion> readSchemaById(const RegistryClient& registry, const SchemaId& id, const QString& subject,
                                      const std::stop_token& stop);
/// The schema's text, with the texts of all that it refers to.
Result<Schema::Source> sourceOf(const RegistryClient& registry, const SubjectVersion& schema,
                                const std::stop_token& stop);
/// The versions that hold a schema, each with only its subject and its number. Those of the `likely` subject come
/// first.
Result<std::vector<SubjectVersion>> versionsWithId(const RegistryClient& registry, const SchemaId& id,
                                                   const QString& likely, const std::stop_token& stop);
/// The ids of the schemas that refer to this version.
Result<QList<int>> referringIds(const RegistryClient& registry, const QString& subject, int version,
                                const std::stop_token& stop);
/// An empty subject means the registry's default.
Result<Compatibility> readCompatibility(const RegistryClient& registry, const QString& subject,
                                        const std::stop_token& stop);
/// Whether the registry would take the schema as its subject's next version. Changes nothing.
Result<CompatibilityVerdict> checkCompatibility(const RegistryClient& registry, const SubjectVersion& schema,
                                                const std::stop_token& stop);

/// Also parses the schema, which a registry that has nothing to compare it with does not.
Result<CompatibilityVerdict> checkNewVersion(const RegistryClient& registry, const SubjectVersion& schema,
                                             const std::stop_token& stop);

/// The topic that the subject's name points to, under TopicNameStrategy or TopicRecordNameStrategy. It need not exist.
QString topicNamedBy(const QString& subject);

} // namespace topicscope
