#include "app/cli/command.h"
#include "models/base/bytes.h"
#include "models/formats/schema_diff.h"
#include "models/formats/schema_registry.h"
#include "models/formats/subject_changes.h"
#include "models/messages/subject_usage.h"

namespace topicscope::cli {
namespace {

struct Arguments {
    ConnectionArguments connection;
    bool list = false;
    bool describe = false;
    bool diff = false;
    bool topics = false;
    bool check = false;
    bool add = false;
    std::optional<int> level;
    bool remove = false;
    QString subject;
    std::optional<int> id;
    std::optional<int> version;
    std::optional<int> fromVersion;
    bool allVersions = false;
    bool wholeRegistry = false;
    QString file;
    std::optional<int> type;
    QStringList references;
    bool json = false;
};

/// Runs one action, and returns its exit code.
class Action {
public:
    Action(const Arguments& given, const RegistryClient& registry, Gate& gate, const std::stop_token& stop)
        : m_given(given), m_registry(registry), m_gate(gate), m_stop(stop)
    {
    }

    Result<int> run()
    {
        if (m_given.list) {
            return list();
        }
        if (m_given.describe) {
            return describe();
        }
        if (m_given.diff) {
            return diff();
        }
        if (m_given.check || m_given.add) {
            return candidate().and_then(
                [this](const SubjectVersion& schema) { return m_given.add ? add(schema) : check(schema); });
        }
        return m_given.remove ? remove() : setLevel(compatibilityLevels[*m_given.level]);
    }

private:
    [[nodiscard]] int print(const QJsonObject& json, const QString& text) const
    {
        m_given.json ? printJson(json) : printLine(text);
        return Success;
    }

    Result<int> list()
    {
        return listSubjects(m_registry, m_stop).map([this](const QStringList& subjects) -> int {
            for (const QString& subject : subjects) {
                std::ignore = print({{"subject", subject}}, subject);
            }
            return Success;
        });
    }

    Result<int> describe()
    {
        const auto wanted = m_given.id ? versionsWithId(m_registry, {.number = *m_given.id}, m_given.subject, m_stop)
                                       : std::vector{SubjectVersion{m_given.subject, m_given.version.value_or(0)}};
        const auto schema = wanted.and_then([this](const std::vector<SubjectVersion>& all) {
            return readVersion(m_registry, all.front().subject, all.front().version, m_stop);
        });
        if (!schema) {
            return Failure(schema.error());
        }
        const QList<int> versions = listVersions(m_registry, schema->subject, m_stop).value_or(QList<int>());
        const auto rule = readCompatibility(m_registry, schema->subject, m_stop);
        const QString& type = registryTypeNames[static_cast<int>(schema->type)];
        if (!m_given.json) {
            // Only the schema goes to stdout, so that it can be saved and registered again.
            printMessage(QString("Subject: %1\nVersion: %2 (of %3)\nId: %4\nType: %5\nCompatibility: %6")
                             .arg(schema->subject, QString::number(schema->version),
                                  format::ranges({versions.begin(), versions.end()}), QString::number(schema->id), type,
                                  rule ? rule->text() : "unknown"));
            for (const SchemaReference& reference : schema->references) {
                printMessage("Reference: " + reference.text());
            }
        }
        const auto referenceJson = [](const SchemaReference& each) {
            return QJsonObject{{"name", each.name}, {"subject", each.subject}, {"version", each.version}};
        };
        return print({{"subject", schema->subject},
                      {"version", schema->version},
                      {"versions", toJson(versions)},
                      {"id", schema->id},
                      {"type", type},
                      {"compatibility", rule ? QJsonValue(rule->level) : QJsonValue()},
                      {"references", toJson(schema->references, referenceJson)},
                      {"schema", toText(schema->text)}},
                     schema->readableText());
    }

    Result<int> diff()
    {
        const auto after = readVersion(m_registry, m_given.subject, m_given.version.value_or(0), m_stop);
        const auto versions = listVersions(m_registry, m_given.subject, m_stop);
        if (const auto error = firstError(after, versions)) {
            return Failure(*error);
        }
        const int from = m_given.fromVersion.value_or(versions->value(versions->indexOf(after->version) - 1));
        if (from == 0) {
            return fail(ErrorKind::NotFound, QString("The subject has no version before %1.").arg(after->version));
        }
        return readVersion(m_registry, m_given.subject, from, m_stop)
            .and_then([&](const SubjectVersion& before) { return diffSchemas(before, *after); })
            .map([&](const QStringList& lines) {
                return print({{"subject", m_given.subject},
                              {"from_version", from},
                              {"version", after->version},
                              {"lines", toJson(lines)}},
                             QString("--- version %1\n+++ version %2\n").arg(from).arg(after->version) +
                                 lines.join('\n'));
            });
    }

    [[nodiscard]] Result<SubjectVersion> candidate() const
    {
        const auto references = SchemaReference::parseAll(m_given.references);
        const auto text = readSchemaFile(m_given.file);
        if (const auto error = firstError(references, text)) {
            return Failure(*error);
        }
        return SubjectVersion{.subject = m_given.subject,
                              .type = m_given.type ? static_cast<Schema::Type>(*m_given.type) : guessSchemaType(*text),
                              .text = *text,
                              .references = *references};
    }

    Result<int> check(const SubjectVersion& schema)
    {
        return checkNewVersion(m_registry, schema, m_stop).map([&](const CompatibilityVerdict& verdict) {
            const int printed = print(
                {{"subject", schema.subject}, {"compatible", verdict.compatible}, {"reasons", toJson(verdict.reasons)}},
                (QStringList(verdict.compatible ? "Compatible." : "Not compatible.") + verdict.reasons).join('\n'));
            return verdict.compatible ? printed : Failed;
        });
    }

    Result<int> add(const SubjectVersion& schema)
    {
        return registerSchema(m_gate, m_registry, schema, m_stop).map([&](const SubjectVersion& registered) {
            return print({{"subject", schema.subject},
                          {"action", "register"},
                          {"id", registered.id},
                          {"version", registered.version > 0 ? QJsonValue(registered.version) : QJsonValue()}},
                         registeredText(registered));
        });
    }

    Result<int> setLevel(const QString& level)
    {
        return setCompatibility(m_gate, m_registry, m_given.subject, level, m_stop).map([&] {
            return print({{"subject", m_given.wholeRegistry ? QJsonValue() : m_given.subject},
                          {"action", "set-compatibility"},
                          {"compatibility", level}},
                         QString("The compatibility of %1 is now %2.")
                             .arg(m_given.wholeRegistry ? "the registry" : m_given.subject, level));
        });
    }

    Result<int> remove()
    {
        return deleteSchemas(m_gate, m_registry, m_given.subject, m_given.version, m_stop)
            .map([&](const QList<int>& gone) {
                return print({{"subject", m_given.subject}, {"action", "delete"}, {"versions", toJson(gone)}},
                             QString("Deleted version %1 of %2.")
                                 .arg(format::ranges({gone.begin(), gone.end()}), m_given.subject));
            });
    }

    const Arguments& m_given;
    const RegistryClient& m_registry;
    Gate& m_gate;
    const std::stop_token& m_stop;
};

int printTopics(const Arguments& given)
{
    const auto connection = openCluster(given.connection);
    if (!connection) {
        return connection.error();
    }
    if (!connection->registry) {
        return reportWrongUsage("Name a schema registry with --schema-registry, --command-config or --profile.");
    }
    return runInterruptibly([&](const std::stop_token& stop) -> int {
        const auto usage =
            findSubjectUsage(*connection->cluster, connection->registry, given.subject, [](double) {}, stop);
        if (!usage) {
            return reportFailure(usage.error());
        }
        for (const SubjectUse& use : usage->topics) {
            given.json ? printJson({{"topic", use.topic}, {"by_name", use.byName}, {"by_records", use.byRecords}})
                       : printLine(use.topic + '\t' + use.evidence());
        }
        printMessage(usage->summary());
        return Success;
    });
}

int run(const Arguments& given)
{
    if (!given.list && given.subject.isEmpty() && !given.id && !given.wholeRegistry) {
        return reportWrongUsage("Name a subject with --subject.");
    }
    if (given.remove && !given.version && !given.allVersions) {
        return reportWrongUsage("--delete needs --schema-version or --all-versions.");
    }
    if (given.topics) {
        return printTopics(given);
    }
    const auto profile = openProfile(given.connection, ConnectionArguments::Need::Registry);
    if (!profile) {
        return profile.error();
    }
    const auto registry =
        dialerOf(*profile, {}).and_then([&](const SharedDialer& dialer) { return registryOf(*profile, dialer, {}); });
    if (!registry) {
        return reportArgumentError(registry.error());
    }
    const auto gate = gateOf(*profile);
    return runInterruptibly([&](const std::stop_token& stop) {
        const auto exitCode = Action(given, (*registry)->client(), *gate, stop).run();
        return exitCode ? *exitCode : reportFailure(exitCode.error());
    });
}

} // namespace

Run schemas(Options& options)
{
    constexpr int mostInt = std::numeric_limits<int>::max();
    const auto given = std::make_shared<Arguments>();
    Options actions = options.oneOf("Actions");
    auto* list = actions.flag("--list", given->list, "List the subjects.");
    auto* describe = actions.flag("--describe", given->describe, "Print a schema, with its versions and references.");
    auto* diff = actions.flag("--diff", given->diff, "Compare two versions of a subject.");
    auto* topics =
        actions.flag("--topics", given->topics,
                     "List the topics that use a subject, by its name or in their newest records. Needs the brokers.");
    auto* check = actions.flag("--check", given->check, "Ask whether a schema is compatible. Exits 1 if it is not.");
    auto* add = actions.flag("--register", given->add, "Register a schema as the subject's next version.");
    auto* level = actions.choice("--set-compatibility", "level", given->level, compatibilityLevels,
                                 "One of " + compatibilityLevels.join(", ") + '.');
    auto* remove = actions.flag("--delete", given->remove, "Delete a version, or all of a subject's versions.");
    const auto only = [&](const Options::OptionList& allowed, Options::Option option) {
        Options::onlyWith(option, allowed, {list, describe, diff, topics, check, add, level, remove});
        return option;
    };
    given->connection.declare(options);
    auto* subject = Options::once(only({describe, diff, topics, check, add, level, remove},
                                       options.text("--subject", "name", given->subject, "The subject.")));
    auto* version =
        Options::once(only({describe, diff, remove}, options.number("--schema-version", "n", given->version, 1, mostInt,
                                                                    "The version. Default: the latest.")));
    Options::exclusive(
        {version,
         only({describe}, options.number("--id", "n", given->id, 1, mostInt, "Describe the schema with this id.")),
         only({remove}, options.flag("--all-versions", given->allVersions, "Delete the whole subject."))});
    only({diff}, options.number("--from-version", "n", given->fromVersion, 1, mostInt,
                                "The version to compare with. Default: the one before."));
    Options::exclusive(
        {subject, only({level}, options.flag("--global", given->wholeRegistry,
                                             "Set the level of every subject that has none of its own."))});
    auto* file = only({check, add}, options.text("--file", "file", given->file, "The schema to check or register."));
    Options::needs(check, file);
    Options::needs(add, file);
    only({check, add}, options.choice("--type", "name", given->type, registryTypeNames,
                                      "avro, protobuf or json. Default: detected from the file."));
    only({check, add}, options.list("--reference", "name=subject:version", given->references,
                                    "A schema that the file refers to. May be repeated."));
    options.flag("--json", given->json, "Print JSON Lines.");
    return [given] { return run(*given); };
}

} // namespace topicscope::cli
