#include "models/formats/json_schema_index.h"

#include "models/base/bytes.h"

#include <QDir>
#include <QFileInfo>
#include <QRegularExpression>

#include <set>

namespace topicscope {
namespace {

constexpr size_t mostPatterns = 5000;
/// RE2's instructions for all patterns of a schema. Further patterns are left unchecked.
constexpr int mostPatternInstructions = 3'000'000;
constexpr int mostReferenceChain = 2000;

using Keywords = std::set<std::string_view>;
const Keywords schemaMapKeywords{"properties",       "patternProperties", "dependencies",
                                 "dependentSchemas", "definitions",       "$defs"};
const Keywords sameValueKeywords{"allOf", "anyOf", "oneOf", "not", "if", "then", "dependencies", "dependentSchemas",
                                 "else"};
const Keywords childValueKeywords{"additionalProperties", "propertyNames",   "items",
                                  "prefixItems",          "additionalItems", "contains"};
const Keywords jsonTypeNames{"null", "boolean", "integer", "number", "string", "array", "object"};

/// Thrown inside the builder, which recurses.
struct BadSchema {
    QString reason;
};

/// Rewrites what JavaScript spells differently. Lookaround and backreferences stay, and RE2 refuses them.
std::string inRe2Syntax(const std::string& pattern)
{
    static const QRegularExpression part(
        R"(\\u\{(\w+)\}|\\u([[:xdigit:]]{4})|\\([pP])\{(?:Script=|sc=|General_Category=|gc=)|\\.|\(\?<(?=\w))");
    const QString text = toText(pattern);
    QString rewritten;
    qsizetype copied = 0;
    for (const auto& match : part.globalMatch(text)) {
        rewritten += text.sliced(copied, match.capturedStart() - copied);
        copied = match.capturedEnd();
        if (const QString code = match.captured(1) + match.captured(2); !code.isEmpty()) {
            rewritten += "\\x{" + code + '}';
        } else if (match.capturedLength(3) > 0) {
            rewritten += '\\' + match.captured(3) + '{';
        } else {
            rewritten += match.captured().startsWith('(') ? "(?P<" : match.captured();
        }
    }
    return (rewritten + text.sliced(copied)).toStdString();
}

/// Calls `visit` with each schema that lies directly in a keyword's content.
void forEachSubschema(const Json& keyword, const std::function<void(const Json&)>& visit)
{
    const bool holdsSchemas = sameValueKeywords.contains(keyword.name) || childValueKeywords.contains(keyword.name);
    if (schemaMapKeywords.contains(keyword.name) || (holdsSchemas && keyword.kind == Json::Kind::Array)) {
        std::ranges::for_each(keyword.items, visit);
    } else if (holdsSchemas) {
        visit(keyword);
    }
}

} // namespace

class JsonSchemaIndex::Builder {
public:
    Builder(JsonSchemaIndex& index, const Schema::Source& source) : m_index(index), m_source(source) {}

    void run()
    {
        addDocument(m_source.text, QUrl("schema:///"));
        const std::string_view draft = m_index.root().textOf("$schema");
        m_index.m_referencesHideSiblings = draft.find("/draft/20") == std::string_view::npos;
        // Resolving a reference may add more.
        size_t next = 0;
        while (next < m_references.size()) {
            const auto [schema, address] = m_references[next++];
            m_index.m_targets[schema] = &resolve(address, toText(schema->textOf("$ref")));
        }
        for (const auto& [schema, address] : m_references) {
            refuseCycles(*schema, 0);
        }
    }

private:
    const Json& addDocument(const std::string& text, const QUrl& address)
    {
        auto json = Json::parse(text);
        if (!json) {
            throw BadSchema{json.error().summary};
        }
        const Json& document = m_index.m_documents.emplace_back(std::move(*json));
        m_named.emplace(address.toString(), std::pair(&document, address));
        walk(document, address);
        return document;
    }

    void walk(const Json& schema, QUrl base)
    {
        if (schema.kind != Json::Kind::Object || !m_walked.insert(&schema).second) {
            return;
        }
        for (const char* keyword : {"$id", "id", "$anchor", "$dynamicAnchor"}) {
            if (const Json* name = schema.find(keyword); name && name->kind == Json::Kind::String) {
                const bool anchor = name->name == "$anchor" || name->name == "$dynamicAnchor";
                const QUrl address = base.resolved((anchor ? "#" : "") + toText(name->text));
                base = address.adjusted(QUrl::RemoveFragment);
                m_named.emplace((address.fragment().isEmpty() ? base : address).toString(), std::pair(&schema, base));
            }
        }
        for (const Json& keyword : schema.items) {
            note(schema, keyword, base);
            forEachSubschema(keyword, [&](const Json& inner) { walk(inner, base); });
        }
    }

    void note(const Json& schema, const Json& keyword, const QUrl& base)
    {
        if (keyword.name == "$ref") {
            m_references.emplace_back(&schema, base.resolved(toText(keyword.text)));
        } else if (keyword.name == "pattern") {
            addPattern(keyword.text);
        } else if (keyword.name == "patternProperties") {
            std::ranges::for_each(keyword.items, [this](const Json& each) { addPattern(each.name); });
        } else if (keyword.name == "type") {
            for (const Json& name : keyword.kind == Json::Kind::Array ? keyword.items : std::span(&keyword, 1)) {
                if (!jsonTypeNames.contains(name.text)) {
                    throw BadSchema{QString("There is no type '%1'.").arg(toText(name.text).left(60))};
                }
            }
        } else if (isUncheckedKeyword(keyword.name)) {
            leaveUnchecked(toText(keyword.name));
        }
    }

    void leaveUnchecked(const QString& what)
    {
        if (m_index.m_unchecked.size() < 10 && !m_index.m_unchecked.contains(what)) {
            m_index.m_unchecked.append(what);
        }
    }

    void addPattern(const std::string& text)
    {
        const auto [entry, added] = m_index.m_patterns.try_emplace(text);
        if (m_index.m_patterns.size() > mostPatterns) {
            throw BadSchema{QString("It has more than %1 patterns.").arg(mostPatterns)};
        }
        if (!added) {
            return;
        }
        if (m_instructions < mostPatternInstructions) {
            const RE2& compiled = *(entry->second = std::make_unique<RE2>(inRe2Syntax(text), RE2::Quiet));
            // RE2 gives up only once it has filled its memory, which is as much work as the largest program.
            constexpr int largestProgram = 700'000;
            m_instructions += compiled.error_code() == RE2::ErrorPatternTooLarge ? largestProgram
                                                                                 : std::max(compiled.ProgramSize(), 0);
        }
        if (!entry->second || !entry->second->ok()) {
            entry->second.reset();
            leaveUnchecked("the pattern " + toText(text).left(60));
        }
    }

    /// Looks among the registry's references, and then beside the schema's file.
    void load(const QUrl& address, const QString& written)
    {
        const std::string* text = nullptr;
        for (const auto& [name, content] : m_source.references) {
            const bool exact = toText(name) == written || toText(name) == address.toString();
            text = exact || (!text && toText(name).section('/', -1) == address.fileName()) ? &content : text;
        }
        const auto local = text || m_source.file.isEmpty()
                               ? cancelled()
                               : readSchemaFile(QFileInfo(m_source.file).dir().filePath(address.fileName()));
        if ((!text && !local) || m_index.m_documents.size() > limits::schemaReferences) {
            throw BadSchema{"The schema that it refers to is missing: " + written};
        }
        addDocument(text ? *text : *local, address);
    }

    const Json& resolve(const QUrl& address, const QString& written)
    {
        const QUrl document = address.adjusted(QUrl::RemoveFragment);
        if (!m_named.contains(document.toString())) {
            load(document, written.section('#', 0, 0));
        }
        const QString fragment = address.fragment(QUrl::FullyDecoded);
        auto [found, base] = m_named.at(document.toString());
        if (!fragment.isEmpty() && !fragment.startsWith('/')) {
            const auto anchor = m_named.find(address.toString());
            found = anchor == m_named.end() ? nullptr : anchor->second.first;
        }
        for (QString step : fragment.startsWith('/') ? fragment.sliced(1).split('/') : QStringList()) {
            found = found ? childOf(*found, step.replace("~1", "/").replace("~0", "~").toStdString()) : nullptr;
        }
        if (!found) {
            throw BadSchema{"A reference cannot be resolved: " + written};
        }
        walk(*found, base);
        return *found;
    }

    /// Keeps a table for each parent, since thousands of references may lead into one list of definitions.
    const Json* childOf(const Json& parent, const std::string& step)
    {
        auto& children = m_children[&parent];
        for (size_t index = children.empty() ? 0 : parent.items.size(); index < parent.items.size(); ++index) {
            const Json& item = parent.items[index];
            children.emplace(parent.kind == Json::Kind::Array ? std::to_string(index) : item.name, &item);
        }
        const auto found = children.find(step);
        return found == children.end() ? nullptr : found->second;
    }

    /// Follows the schemas that apply to the same value, not to a child of it. A cycle among them would never end.
    void refuseCycles(const Json& schema, int depth)
    {
        if (const auto [state, first] = m_cleared.emplace(&schema, false); !first) {
            if (!state->second) {
                throw BadSchema{"The schema's references form a cycle."};
            }
            return;
        }
        if (depth > mostReferenceChain) {
            throw BadSchema{QString("It has a chain of more than %1 references.").arg(mostReferenceChain)};
        }
        if (const Json* target = m_index.target(schema)) {
            refuseCycles(*target, depth + 1);
        }
        for (const Json& keyword : schema.items) {
            if (sameValueKeywords.contains(keyword.name)) {
                forEachSubschema(keyword, [&](const Json& inner) { refuseCycles(inner, depth + 1); });
            }
        }
        m_cleared[&schema] = true;
    }

    JsonSchemaIndex& m_index;
    const Schema::Source& m_source;
    /// Each schema that has an address, and the address against which its own references resolve.
    std::map<QString, std::pair<const Json*, QUrl>> m_named;
    std::vector<std::pair<const Json*, QUrl>> m_references;
    std::set<const Json*> m_walked;
    std::map<const Json*, std::unordered_map<std::string, const Json*>> m_children;
    std::map<const Json*, bool> m_cleared;
    int m_instructions = 0;
};

Result<std::unique_ptr<const JsonSchemaIndex>> JsonSchemaIndex::build(const Schema::Source& source)
{
    auto index = std::make_unique<JsonSchemaIndex>();
    try {
        Builder(*index, source).run();
    } catch (const BadSchema& error) {
        return fail(ErrorKind::InvalidInput, "The JSON Schema is not valid.", error.reason);
    }
    return index;
}

const Json* JsonSchemaIndex::target(const Json& schema) const
{
    const auto found = m_targets.find(&schema);
    return found == m_targets.end() ? nullptr : found->second;
}

const RE2* JsonSchemaIndex::pattern(const std::string& text) const
{
    const auto found = m_patterns.find(text);
    return found == m_patterns.end() ? nullptr : found->second.get();
}

bool JsonSchemaIndex::isUncheckedKeyword(std::string_view keyword)
{
    return keyword.starts_with("unevaluated") || keyword == "$dynamicRef" || keyword == "$recursiveRef";
}

} // namespace topicscope
